/**
 * The part of the web UI's Cordis context that every version has.
 *
 * @module
 */

/** The package's name, which is also its namespace for messages and styles. */
export const PACKAGE = "dsh-handtools";

/** A component in a slot, with what it was registered with. */
export interface SlotEntry {
  component: unknown;
  locale?: string;
  inject?(): object;
  select?(owner: never): unknown;
}

/** The browser-side context. */
export interface ClientContext {
  effect(start: () => () => void): void;
  /** Runs `start` while the services exist, which on some versions is never. */
  inject<Services>(names: string[], start: (ctx: ClientContext & Services) => void): void;
  locale: { register(namespace: string, byLanguage: object): () => void };
  slots: {
    /** Runs `fill` while the slot exists, which on some versions is never. */
    inject(slot: string, fill: () => () => void): void;
    register(
      options: Omit<SlotEntry, "component"> & { name: string; key?: string; priority?: number },
      component: unknown,
    ): () => void;
    entries(slot: string): readonly SlotEntry[];
  };
}

/** Puts a component under `key` in a keyed slot. A negative priority replaces the host's own. */
export function fillSlot(
  ctx: ClientContext,
  name: string,
  key: string,
  component: unknown,
  priority = 0,
): void {
  ctx.slots.inject(
    name,
    () => ctx.slots.register({ name, key, priority, locale: PACKAGE }, component),
  );
}

/** Adds a style sheet to the page. */
export function addStyles(ctx: ClientContext, css: string): void {
  ctx.effect(() => {
    const style = document.createElement("style");
    style.dataset.plugin = PACKAGE;
    style.textContent = css;
    document.head.append(style);
    return () => style.remove();
  });
}
