/**
 * A control for each kind of option. Each saves as soon as it holds a valid value.
 *
 * @module
 */
import { type ReactNode, useEffect, useRef, useState } from "react";
import { type ControlProps, TextInput } from "./parts.tsx";
import { Records } from "./records.tsx";

/** The control that `field` calls for. */
export function Control(props: ControlProps): ReactNode {
  const Each = CONTROLS[props.field.type] as (props: ControlProps) => ReactNode;
  return <Each {...props} />;
}

const CONTROLS = {
  switch: ({ id, value, save }: ControlProps<"switch", boolean>) => (
    <input
      id={id}
      type="checkbox"
      role="switch"
      aria-describedby={`${id}h`}
      checked={value}
      onChange={() => save(() => !value)}
    />
  ),
  choice: ({ id, field, value, save, t }: ControlProps<"choice", string>) => (
    <select
      id={id}
      aria-describedby={`${id}h`}
      value={value}
      onChange={({ target: { value } }) => save(() => value)}
    >
      {field.options.map((option) => <option key={option} value={option}>{t(option)}</option>)}
    </select>
  ),
  text: TextControl,
  except: Exceptions,
  records: Records,
};

function Exceptions({ id, field, value: off, settings, save }: ControlProps<"except", string[]>) {
  const toggle = (name: string, isOn: boolean) =>
    save(({ inForce }) => {
      const others = (inForce as string[]).filter((other) => other !== name);
      return isOn ? others : [...others, name];
    });
  return (
    <div className="ht-names" role="group" aria-labelledby={`${id}l`}>
      {[...new Set([...field.names(settings.values), ...off])].map((name) => (
        <label key={name}>
          <input
            type="checkbox"
            checked={!off.includes(name)}
            onChange={({ target }) => toggle(name, target.checked)}
          />
          {name}
        </label>
      ))}
    </div>
  );
}

/** Saves on Enter, on leaving, and when the dialog closes over it. Unsaved text stays. */
function TextControl({ id, field: { codec }, value, resets, save, t }: ControlProps<"text">) {
  const [draft, setDraft] = useState<string>();
  const parsed = draft === undefined ? undefined : codec.parse(draft);
  const commit = useRef(() => {});
  commit.current = async () => {
    if (parsed === undefined) return;
    setDraft(undefined);
    if (!await save(() => parsed)) setDraft((newer) => newer ?? draft);
  };
  useEffect(() => () => commit.current(), []);
  useEffect(() => setDraft(undefined), [resets]);
  return (
    <TextInput
      id={id}
      aria-describedby={`${id}h ${id}e`}
      value={draft ?? codec.format(value)}
      problem={draft !== undefined && parsed === undefined && codec.explain(t)}
      onChange={(event) => setDraft(event.target.value)}
      onBlur={() => commit.current()}
      onKeyDown={({ key, nativeEvent }) => {
        if (key === "Enter" && !nativeEvent.isComposing) commit.current();
      }}
    />
  );
}
