import { type ReactNode, useState } from "react";
import { icon } from "../host/primitives.ts";
import type { PanelProps } from "../host/settings.tsx";
import type { MessageKey } from "../messages.ts";
import { type Field, ROWS } from "./fields.ts";
import { Option } from "./option.tsx";
import { Problems } from "./parts.tsx";

/** One row's options, in a card like those of the host's own plugins. */
export function Panel({ row, settings, t }: PanelProps<keyof typeof ROWS>): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const [title, description] = t(row).split("\n");
  const Chevron = icon("ChevronDown");
  const fields = Object.entries(ROWS[row]) as [MessageKey, Field][];
  const { problems } = settings;
  const faultyKeys = [...new Set(problems.map(({ key }) => key))];
  return (
    <li className="ht-panel" data-handtools-settings={row}>
      <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <span>
          <b>{title}</b>
          {description}
          {faultyKeys.length > 0 && (
            <span className="ht-problem">{t("needsAttention", faultyKeys.join(", "))}</span>
          )}
        </span>
        <Chevron size={14} />
      </button>
      {isOpen && (
        <fieldset disabled={!settings.writable} aria-label={title}>
          <Problems of={problems.filter(({ key }) => !Object.hasOwn(ROWS[row], key))} t={t} />
          {fields.filter(([key]) => key in settings.values).map(([key, field]) => (
            <Option key={key} name={key} field={field} settings={settings} t={t} />
          ))}
          <p>{t(settings.writable ? "appliesAtOnce" : "readOnly")}</p>
        </fieldset>
      )}
    </li>
  );
}
