/**
 * What the controls share.
 *
 * @module
 */
import type { InputHTMLAttributes, ReactNode } from "react";
import type { SettingProblem } from "../../setting_problem.ts";
import type { Change, Settings } from "../host/settings.tsx";
import type { Translate } from "../messages.ts";
import type { Layers } from "./entries.ts";
import type { Field } from "./fields.ts";

/** What a control is given. The ids `${id}l` and `${id}h` are its label's and its hint's. */
export interface ControlProps<Type = Field["type"], Value = unknown> {
  id: string;
  field: Field & { type: Type };
  /** The value in force, or the one that is on its way to the host. */
  value: Value;
  layers: Layers;
  /** The whole row's settings. */
  settings: Settings;
  /** How often the option has been reset, or a reset undone. */
  resets: number;
  /** Resolves to whether the change was stored. One that `discards` something can be undone. */
  save(change: Change, options?: { discards: boolean }): Promise<boolean>;
  t: Translate;
}

/** A text field, with what is wrong with its text. */
export function TextInput(
  { problem, ...props }: { problem: string | false } & InputHTMLAttributes<HTMLInputElement>,
): ReactNode {
  return (
    <>
      <input
        type="text"
        spellCheck={false}
        aria-invalid={Boolean(problem)}
        aria-describedby={`${props.id}e`}
        {...props}
      />
      {problem && <p id={`${props.id}e`} className="ht-problem" role="alert">{problem}</p>}
    </>
  );
}

/** A button that ignores the second click of a double click: by then another may be in its place. */
export function Action(
  { act, about, children }: { act(): void; about?: string; children: ReactNode },
): ReactNode {
  return (
    <button
      type="button"
      aria-describedby={about}
      onClick={({ detail }) => detail < 2 && act()}
    >
      {children}
    </button>
  );
}

/** What the row found wrong with the stored settings. */
export function Problems({ of, t }: { of: SettingProblem[]; t: Translate }): ReactNode {
  return of.map(({ key, kind, entry, detail }, index) => (
    <p key={index} className="ht-problem" role="alert">
      {t(`${kind}Setting`, entry ? `${key}.${entry}` : key, detail)}
    </p>
  ));
}
