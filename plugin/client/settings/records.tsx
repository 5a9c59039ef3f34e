/**
 * The control for a list of named entries.
 *
 * @module
 */
import { type ReactNode, useId, useRef, useState } from "react";
import { Button } from "../host/primitives.ts";
import type { MessageKey, Translate } from "../messages.ts";
import { type Codec, readField } from "./codecs.ts";
import { type Entry, listEntries, ownEntries, putEntry, removeEntry } from "./entries.ts";
import { Action, type ControlProps, TextInput } from "./parts.tsx";

/** Named entries. Editing one keeps the keys that the form does not show. */
export function Records({ id, field, layers, save, t }: ControlProps<"records">): ReactNode {
  const { storage } = field;
  /** The open form, with its entry as it was when the form opened. */
  const [form, setForm] = useState<{ original?: Entry }>();
  const addButton = useRef<HTMLSpanElement>(null);
  const entries = listEntries(storage, layers);
  const ownNames = ownEntries(storage, layers).map(({ name }) => name);
  const columns = Object.entries(field.columns) as [MessageKey, Codec][];
  const original = form?.original;
  function close() {
    setForm(undefined);
    addButton.current?.querySelector("button")?.focus();
  }
  async function submit(entry: Entry) {
    if (await save((now) => putEntry(storage, now, entry, original))) close();
  }
  const remove = (entry: Entry) =>
    save((now) => removeEntry(storage, now, entry), { discards: true });
  return (
    <div className="ht-records" role="group" aria-labelledby={`${id}l`}>
      {entries.map((entry, index) => (
        <div key={index} role="group" aria-label={String(entry.name)}>
          <code>{columns.map(([key, codec]) => codec.format(entry[key])).join(" · ")}</code>
          <Action act={() => setForm({ original: entry })}>{t("edit")}</Action>
          {ownNames.includes(entry.name)
            ? <Action act={() => remove(entry)}>{t("remove")}</Action>
            : <span>{t("inProfile")}</span>}
        </div>
      ))}
      {original && !entries.some(({ name }) => name === original.name) && (
        <p role="status">{t("removedMeanwhile")}</p>
      )}
      {form && (
        <EntryForm
          key={JSON.stringify(original)}
          columns={columns}
          original={original}
          taken={entries.map(({ name }) => name).filter((name) => name !== original?.name)}
          submit={submit}
          cancel={close}
          t={t}
        />
      )}
      <span ref={addButton}>
        <Button variant="outline" size="sm" onClick={() => setForm({})}>{t("add")}</Button>
      </span>
    </div>
  );
}

function EntryForm({ columns, original, taken, submit, cancel, t }: {
  columns: [MessageKey, Codec][];
  original?: Entry;
  taken: unknown[];
  submit(entry: Entry): Promise<void>;
  cancel(): void;
  t: Translate;
}) {
  const id = useId();
  const [stage, setStage] = useState<"new" | "saving" | "tried">("new");
  const [texts, setTexts] = useState(columns.map(([key, codec]) => codec.format(original?.[key])));
  const values = columns.map(([key, codec], index) =>
    readField(codec, texts[index], original?.[key])
  );
  const problems = columns.map(([key, codec], index) =>
    values[index] === undefined
      ? codec.explain(t)
      : key === "name" && taken.includes(values[index]) && t("nameTaken")
  );
  return (
    <form
      onSubmit={async (event) => {
        event.preventDefault();
        if (stage === "saving") return;
        if (!problems.some(Boolean)) {
          setStage("saving");
          await submit(Object.fromEntries(columns.map(([key], index) => [key, values[index]])));
        }
        setStage("tried");
      }}
      onKeyDown={(event) => {
        if (event.key !== "Escape") return;
        // The host would close its whole dialog.
        event.stopPropagation();
        if (!event.nativeEvent.isComposing) cancel();
      }}
    >
      {columns.map(([key], index) => (
        <div key={key}>
          <label htmlFor={id + key}>{t(key)}</label>
          <TextInput
            id={id + key}
            autoFocus={index === 0}
            value={texts[index]}
            problem={stage === "tried" && problems[index]}
            onChange={(event) => setTexts(texts.with(index, event.target.value))}
          />
        </div>
      ))}
      <span>
        <Button variant="outline" size="sm" type="submit">{t("save")}</Button>
        <Action act={cancel}>{t("cancel")}</Action>
      </span>
    </form>
  );
}
