/**
 * Puts the rows' settings where each version of the host keeps a plugin's, and stores them.
 *
 * @module
 */
import { type FC, useSyncExternalStore } from "react";
import { type Translate, translator } from "../messages.ts";
import { type ClientContext, fillSlot, PACKAGE } from "./context.ts";
import type { LocaleProps } from "./locale.ts";

/** One row's settings, as they are now. */
export interface Settings {
  values: Record<string, unknown>;
  /** False where the host keeps the settings from being changed. */
  writable: boolean;
  /** Whether the user has given this key a value of their own. */
  isOverridden(key: string): boolean;
  /** Stores a value, or with `undefined` clears the user's. Resolves to whether the host did. */
  save(key: string, value: unknown): Promise<boolean>;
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
  getSnapshot(): { status: string; value?: object; user?: object; writable: boolean };
  /** Later versions say whether the write was accepted. Earlier ones must be read back. */
  set(key: string, value: unknown): Promise<boolean | void>;
  unset(key: string): Promise<boolean | void>;
}

/** Shows a `Panel` for each of `rows` that is running. A row's id is its namespace. */
export function mountSettings<Row extends string>(
  ctx: ClientContext,
  rows: Row[],
  Panel: FC<PanelProps<Row>>,
): void {
  function mount(ctx: ClientContext, open: (row: Row) => Store) {
    const panels = rows.map((row) => {
      const store = open(row);
      const subscribe = (listener: () => void) => store.subscribe(listener);
      function RowPanel({ t }: LocaleProps) {
        const { status } = useSyncExternalStore(subscribe, () => store.getSnapshot());
        return status === "ready" && <Panel row={row} settings={read(store)} t={translator(t)} />;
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

function read(store: Store): Settings {
  const { value = {}, writable } = store.getSnapshot();
  const stored = (key: string): unknown => Object(store.getSnapshot().user)[key];
  return {
    // Later versions may hold a live reference in place of a value.
    values: Object.fromEntries(
      Object.entries(value)
        .map(([key, field]) => [key, typeof field?.get === "function" ? field.get() : field]),
    ),
    writable,
    isOverridden: (key) => stored(key) !== undefined,
    async save(key, value) {
      const write = value === undefined ? store.unset(key) : store.set(key, value);
      return await write.catch(() => false) ??
        JSON.stringify(stored(key)) === JSON.stringify(value);
    },
  };
}
