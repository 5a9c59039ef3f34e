import { type ReactNode, useId, useRef, useState } from "react";
import type { Change, Settings } from "../host/settings.tsx";
import type { MessageKey, Translate } from "../messages.ts";
import { Control } from "./controls.tsx";
import { restoreEntries } from "./entries.ts";
import { type Field, findMisfit } from "./fields.ts";
import { Action, Problems } from "./parts.tsx";

/** One option: its label, its control, and what became of the last change. */
export function Option(
  { name, field, settings, t }: {
    name: MessageKey;
    field: Field;
    settings: Settings;
    t: Translate;
  },
): ReactNode {
  const id = useId();
  const [label, hint] = t(name).split("\n");
  const layers = settings.layersOf(name);
  const problems = settings.problems.filter(({ key }) => key === name);
  /** The value that is on its way to the host, so that a control answers at once. */
  const [pending, setPending] = useState<unknown>();
  const [outcome, setOutcome] = useState<"saved" | "notSaved">();
  /** What takes each removal and reset back, the latest last. */
  const [undos, setUndos] = useState<Change[]>([]);
  const [resets, setResets] = useState(0);
  const writes = useRef(0);
  const value = pending ?? layers.inForce;
  const misfit = findMisfit(field, layers);

  async function save(change: Change, { discards = false } = {}) {
    const write = ++writes.current;
    if (field.type !== "records") {
      // An undo may bring back an invalid value, which no control can show.
      setPending(undos.includes(change) ? undefined : change({ ...layers, inForce: value }));
      setUndos([]);
    }
    setOutcome(undefined);
    const saved = await settings.save(name, change);
    if (saved && discards) {
      const undo: Change = (now) =>
        field.type === "records"
          ? restoreEntries(field.storage, now, saved.before, saved.after)
          : saved.before.stored;
      setUndos((undos) => [...undos, undo]);
    }
    if (write === writes.current) {
      setPending(undefined);
      setOutcome(saved ? "saved" : "notSaved");
    }
    return saved !== undefined;
  }
  function reset() {
    setResets(resets + 1);
    save(() => undefined, { discards: true });
  }
  async function undo() {
    setResets(resets + 1);
    const change = undos.at(-1)!;
    if (await save(change)) setUndos((undos) => undos.filter((other) => other !== change));
  }

  const forgetOutcome = () => setOutcome(undefined);
  const isShown = outcome === "notSaved" || problems.length === 0;
  return (
    <div className="ht-option" onInput={forgetOutcome} onSubmitCapture={forgetOutcome}>
      <div>
        <label id={`${id}l`} htmlFor={id}>{label}</label>
        {layers.stored !== undefined && <Action about={`${id}l`} act={reset}>{t("reset")}</Action>}
        {undos.length > 0 && <Action about={`${id}l`} act={undo}>{t("undo")}</Action>}
        <span role="status" className={outcome === "notSaved" ? "ht-problem" : undefined}>
          {outcome && isShown && t(outcome)}
        </span>
        <p id={`${id}h`}>{hint}</p>
      </div>
      {misfit
        ? <p className="ht-problem" role="alert">{t("leftAsWritten", name, t(misfit))}</p>
        : <Control {...{ id, field, value, layers, settings, resets, save, t }} />}
      <Problems of={problems} t={t} />
    </div>
  );
}
