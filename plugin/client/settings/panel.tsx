import { type ReactNode, useId, useRef, useState } from "react";
import { icon } from "../host/primitives.ts";
import type { PanelProps, Settings } from "../host/settings.tsx";
import type { MessageKey, Translate } from "../messages.ts";
import { Control } from "./controls.tsx";
import { type Field, ROWS } from "./fields.ts";

/** One row's options, in a card like those of the host's own plugins. */
export function Panel({ row, settings, t }: PanelProps<keyof typeof ROWS>): ReactNode {
  const [isOpen, setOpen] = useState(false);
  const [title, description] = t(row).split("\n");
  const Chevron = icon("ChevronDown");
  const fields = Object.entries(ROWS[row]) as [MessageKey, Field][];
  return (
    <li className="ht-panel" data-handtools-settings={row}>
      <button type="button" aria-expanded={isOpen} onClick={() => setOpen(!isOpen)}>
        <span>
          <b>{title}</b>
          {description}
        </span>
        <Chevron size={14} />
      </button>
      {isOpen && (
        <fieldset disabled={!settings.writable} aria-label={title}>
          {fields.filter(([key]) => key in settings.values).map(([key, field]) => (
            <Option key={key} name={key} field={field} settings={settings} t={t} />
          ))}
          <p>{t(settings.writable ? "appliesAtOnce" : "readOnly")}</p>
        </fieldset>
      )}
    </li>
  );
}

function Option(
  { name, field, settings, t }: {
    name: MessageKey;
    field: Field;
    settings: Settings;
    t: Translate;
  },
) {
  const id = useId();
  const [label, hint] = t(name).split("\n");
  /** The value that is on its way to the host, so that quick changes build on each other. */
  const [pending, setPending] = useState<unknown>();
  const [outcome, setOutcome] = useState<"saved" | "notSaved">();
  const writes = useRef(0);
  async function save(value: unknown) {
    const write = ++writes.current;
    setPending(value);
    setOutcome(undefined);
    const isSaved = await settings.save(name, value);
    if (write === writes.current) {
      setPending(undefined);
      setOutcome(isSaved ? "saved" : "notSaved");
    }
    return isSaved;
  }
  return (
    <div className="ht-option">
      <div>
        <label id={`${id}l`} htmlFor={id}>{label}</label>
        {settings.isOverridden(name) && (
          <button
            type="button"
            aria-describedby={`${id}l`}
            onClick={() => save(undefined)}
          >
            {t("reset")}
          </button>
        )}
        <span role="status" className={outcome === "notSaved" ? "ht-problem" : undefined}>
          {outcome && t(outcome)}
        </span>
        <p id={`${id}h`}>{hint}</p>
      </div>
      <Control id={id} field={field} value={pending ?? settings.values[name]} save={save} t={t} />
    </div>
  );
}
