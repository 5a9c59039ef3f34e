/**
 * Joins the messages to the web UI's choice of language.
 *
 * @module
 */
import { MESSAGES } from "../messages.ts";
import { type ClientContext, PACKAGE } from "./context.ts";

/** What the host gives each of our slots' components. */
export interface LocaleProps {
  /** A message's template in the current language. */
  t(key: string): string;
}

/** Registers the messages in both languages. */
export function addMessages(ctx: ClientContext): void {
  const [en, zh] = [0, 1].map((column) =>
    Object.fromEntries(Object.entries(MESSAGES).map(([key, texts]) => [key, texts[column]]))
  );
  ctx.effect(() => ctx.locale.register(PACKAGE, { en, zh }));
}
