/**
 * The browser half: a card for every tool, and the entries' settings.
 *
 * Only `host/` knows the host's slots, services and versions. `messages.ts` holds every text in both
 * languages; the package's `locale/*.json` and `icon.svg` are what the Plugin Manager shows.
 *
 * Tests find a card by `data-handtools-card` (its tool) and `data-state`, its toggle by
 * `aria-expanded`, and a panel by `data-handtools-settings` (its entry).
 * `tests/web/screenshots.ts` pictures every card.
 *
 * @module
 */
/// <reference lib="dom" />
import cardStyles from "./cards/cards.css" with { type: "text" };
import { Card } from "./cards/card.tsx";
import { TOOLS } from "./cards/tools.ts";
import codeStyles from "./code/code.css" with { type: "text" };
import { mountCards } from "./host/cards.tsx";
import { addStyles, type ClientContext } from "./host/context.ts";
import { addMessages } from "./host/locale.ts";
import { mountSettings } from "./host/settings.tsx";
import { listChangedFiles } from "./host/turn_files.ts";
import { ROWS } from "./settings/fields.ts";
import { Panel } from "./settings/panel.tsx";
import settingsStyles from "./settings/settings.css" with { type: "text" };

/** The services that every version of the web UI has. */
export const inject: string[] = ["slots", "locale"];

/** Adds everything to the web UI. The host takes it all away again on unload. */
export function apply(ctx: ClientContext): void {
  addStyles(ctx, cardStyles + codeStyles + settingsStyles);
  addMessages(ctx);
  mountCards(ctx, Object.keys(TOOLS), Card);
  listChangedFiles(ctx);
  mountSettings(ctx, Object.keys(ROWS) as (keyof typeof ROWS)[], Panel);
}
