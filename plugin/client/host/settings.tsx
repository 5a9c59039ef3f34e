/**
 * Puts the rows' settings where each version of the host keeps a plugin's, and stores them.
 *
 * @module
 */
import { type FC, useSyncExternalStore } from "react";
import { PROBLEMS_KEY, type SettingProblem } from "../../setting_problem.ts";
import { isSame } from "../is_same.ts";
import { type Translate, translator } from "../messages.ts";
import type { Layers } from "../settings/entries.ts";
import { type ClientContext, fillSlot, PACKAGE } from "./context.ts";
import type { LocaleProps } from "./locale.ts";

/** Gives the value to store, or `undefined` to clear the user's. It may throw to store nothing. */
export type Change = (now: Layers) => unknown;

/** One row's settings, as they are now. */
export interface Settings {
  values: Record<string, unknown>;
  /** False where the host keeps the settings from being changed. */
  writable: boolean;
  /** What the row found wrong with them. Hosts from DSH 0.1.7 on give it no way to say. */
  problems: SettingProblem[];
  layersOf(key: string): Layers;
  /** Applies a change to an option's latest value. Resolves to nothing if it was not stored. */
  save(key: string, change: Change): Promise<{ before: Layers; after: Layers } | undefined>;
}

/** What a row's panel is given. */
export interface PanelProps<Row> {
  row: Row;
  settings: Settings;
  t: Translate;
}

/** A namespace's `settingsScope` or, from DSH 0.1.7 on, its `configForms` entry. */
interface Store {
  subscribe(listener: () => void): () => void;
  getSnapshot(): {
    status: string;
    value?: object;
    user?: object;
    revision?: unknown;
    writable: boolean;
  };
  /** Later versions say whether the write was accepted. Earlier ones must be read back. */
  set(key: string, value: unknown): Promise<boolean | void>;
  unset(key: string): Promise<boolean | void>;
}

/** Tries of one change, while other writers keep coming first. */
const MAX_TRIES = 4;

/** Shows a `Panel` for each of `rows` that is running. A row's id is its namespace. */
export function mountSettings<Row extends string>(
  ctx: ClientContext,
  rows: Row[],
  Panel: FC<PanelProps<Row>>,
): void {
  function mount(ctx: ClientContext, open: (row: Row) => Store) {
    const panels = rows.map((row) => {
      const store = open(row);
      const save = saver(store);
      const subscribe = (listener: () => void) => store.subscribe(listener);
      function RowPanel({ t }: LocaleProps) {
        const { status } = useSyncExternalStore(subscribe, () => store.getSnapshot());
        return status === "ready" && (
          <Panel row={row} settings={{ ...read(store), save }} t={translator(t)} />
        );
      }
      fillSlot(ctx, "settings.plugin.item", row, RowPanel);
      return RowPanel;
    });
    // From DSH 0.1.6 on, the Plugin Manager has one slot for the whole package instead.
    fillSlot(
      ctx,
      "plugins.bundle.config",
      PACKAGE,
      ({ t }: LocaleProps) => (
        <ul className="ht-panels">
          {panels.map((RowPanel, index) => <RowPanel key={index} t={t} />)}
        </ul>
      ),
    );
  }
  ctx.inject<{ settingsScope: { bind(options: { namespace: string }): Store } }>(
    ["settingsScope"],
    (ctx) => mount(ctx, (namespace) => ctx.settingsScope.bind({ namespace })),
  );
  ctx.inject<{ configForms: { get(namespace: string): Store } }>(
    ["configForms"],
    (ctx) => mount(ctx, (namespace) => ctx.configForms.get(namespace)),
  );
}

function read(store: Store): Omit<Settings, "save"> {
  const { value = {}, user, writable } = store.getSnapshot();
  // Later versions may hold a live reference in place of a value.
  const { [PROBLEMS_KEY]: problems = [], ...values } = Object.fromEntries(
    Object.entries(value)
      .map(([key, field]) => [key, typeof field?.get === "function" ? field.get() : field]),
  );
  const layersOf = (key: string) => ({ stored: Object(user)[key], inForce: values[key] });
  return { values, writable, problems, layersOf };
}

/**
 * Saves one change at a time. The host refuses a write that is based on an old revision, and then
 * loads the new one, to which the change is applied afresh.
 */
function saver(store: Store): Settings["save"] {
  async function save(key: string, change: Change) {
    for (let tries = 0; tries < MAX_TRIES; tries++) {
      const { revision } = store.getSnapshot();
      const before = read(store).layersOf(key);
      const value = change(before);
      const isAccepted = await (value === undefined ? store.unset(key) : store.set(key, value));
      const after = read(store).layersOf(key);
      if (isAccepted ?? isSame(after.stored, value)) return { before, after };
      if (store.getSnapshot().revision === revision) break;
    }
  }
  let last: ReturnType<typeof save> = Promise.resolve(undefined);
  return (key, change) => last = last.then(() => save(key, change)).catch(() => undefined);
}
