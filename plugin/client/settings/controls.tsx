/**
 * A control for each kind of option. Each saves as soon as it holds a valid value.
 *
 * @module
 */
import { type ReactNode, useEffect, useId, useRef, useState } from "react";
import { Button } from "../host/primitives.ts";
import type { MessageKey, Translate } from "../messages.ts";
import type { Codec } from "./codecs.ts";
import type { Field } from "./fields.ts";

/** What a control is given. The ids `${id}l` and `${id}h` are its label's and its hint's. */
export interface ControlProps<Type = Field["type"], Value = unknown> {
  id: string;
  field: Field & { type: Type };
  value: Value;
  /** Resolves to whether the value was stored. */
  save(value: unknown): Promise<boolean>;
  t: Translate;
}

type Entry = Record<string, unknown>;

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
      onChange={() => save(!value)}
    />
  ),
  choice: ({ id, field, value, save, t }: ControlProps<"choice", string>) => (
    <select
      id={id}
      aria-describedby={`${id}h`}
      value={value}
      onChange={(event) => save(event.target.value)}
    >
      {field.options.map((option) => <option key={option} value={option}>{t(option)}</option>)}
    </select>
  ),
  text: TextControl,
  except: ({ id, field, value: off, save }: ControlProps<"except", string[]>) => (
    <div className="ht-names" role="group" aria-labelledby={`${id}l`}>
      {[...new Set([...field.names, ...off])].map((name) => (
        <label key={name}>
          <input
            type="checkbox"
            checked={!off.includes(name)}
            onChange={({ target }) =>
              save(
                target.checked
                  ? off.filter((other) => other !== name)
                  : [...off, name],
              )}
          />
          {name}
        </label>
      ))}
    </div>
  ),
  records: Records,
};

/** Saves on Enter, on leaving, and when the dialog closes over it. */
function TextControl({ id, field: { codec }, value, save, t }: ControlProps<"text">) {
  const [draft, setDraft] = useState<string>();
  const parsed = draft === undefined ? undefined : codec.parse(draft);
  const commit = useRef(() => {});
  commit.current = () => {
    if (parsed === undefined) return;
    save(parsed);
    setDraft(undefined);
  };
  useEffect(() => () => commit.current(), []);
  useEffect(() => setDraft(undefined), [JSON.stringify(value)]);
  return (
    <TextInput
      id={id}
      aria-describedby={`${id}h ${id}e`}
      value={draft ?? codec.format(value as never)}
      problem={draft !== undefined && parsed === undefined && codec.explain(t)}
      onChange={(event) => setDraft(event.target.value)}
      onBlur={() => commit.current()}
      onKeyDown={(event) => event.key === "Enter" && commit.current()}
    />
  );
}

function TextInput(
  { problem, ...props }: { problem: string | false } & React.InputHTMLAttributes<HTMLInputElement>,
) {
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

/** Named entries. Editing one keeps the keys that the form does not show. */
function Records({ id, field, value, save, t }: ControlProps<"records", object>) {
  const [editing, setEditing] = useState<number>();
  const addButton = useRef<HTMLSpanElement>(null);
  const entries: Entry[] = Object.entries(value)
    .map(([name, entry]) => field.isKeyed ? { ...entry, name } : entry);
  const columns = Object.entries(field.columns) as [MessageKey, Codec][];
  function close() {
    setEditing(undefined);
    addButton.current?.querySelector("button")?.focus();
  }
  async function store(next: Entry[]) {
    const byName = Object.fromEntries(next.map(({ name, ...rest }) => [name, rest]));
    if (await save(field.isKeyed ? byName : next)) close();
  }
  return (
    <div className="ht-records" role="group" aria-labelledby={`${id}l`}>
      {entries.map((entry, index) => (
        <div key={index} role="group" aria-label={String(entry.name)}>
          <code>
            {columns.map(([key, codec]) => codec.format(entry[key] as never)).join(" · ")}
          </code>
          <button type="button" onClick={() => setEditing(index)}>{t("edit")}</button>
          <button type="button" onClick={() => store(entries.toSpliced(index, 1))}>
            {t("remove")}
          </button>
        </div>
      ))}
      {editing !== undefined && (
        <EntryForm
          key={editing}
          columns={columns}
          entry={entries[editing]}
          taken={entries.toSpliced(editing, 1).map(({ name }) => name)}
          submit={(entry) => store(entries.toSpliced(editing, 1, entry))}
          cancel={close}
          t={t}
        />
      )}
      <span ref={addButton}>
        <Button variant="outline" size="sm" onClick={() => setEditing(entries.length)}>
          {t("add")}
        </Button>
      </span>
    </div>
  );
}

function EntryForm({ columns, entry, taken, submit, cancel, t }: {
  columns: [MessageKey, Codec][];
  entry?: Entry;
  taken: unknown[];
  submit(entry: Entry): void;
  cancel(): void;
  t: Translate;
}) {
  const id = useId();
  const [isSubmitted, setSubmitted] = useState(false);
  const [texts, setTexts] = useState(
    columns.map(([key, codec]) => entry ? codec.format(entry[key] as never) : ""),
  );
  const values = columns.map(([, codec], index) => codec.parse(texts[index]));
  const problems = columns.map(([key, codec], index) =>
    values[index] === undefined
      ? codec.explain(t)
      : key === "name" && taken.includes(values[index]) && t("nameTaken")
  );
  return (
    <form
      onSubmit={(event) => {
        event.preventDefault();
        setSubmitted(true);
        if (problems.some(Boolean)) return;
        submit({ ...entry, ...Object.fromEntries(columns.map(([key], at) => [key, values[at]])) });
      }}
    >
      {columns.flatMap(([key], index) => [
        <label key={key} htmlFor={id + key}>{t(key)}</label>,
        <TextInput
          key={index}
          id={id + key}
          autoFocus={index === 0}
          value={texts[index]}
          problem={isSubmitted && problems[index]}
          onChange={(event) => setTexts(texts.with(index, event.target.value))}
        />,
      ])}
      <span>
        <Button variant="outline" size="sm" type="submit">{t("save")}</Button>
        <button type="button" onClick={cancel}>{t("cancel")}</button>
      </span>
    </form>
  );
}
