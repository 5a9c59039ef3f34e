/**
 * A conversation's supply of anchors: their scheme, their prefix, and how many are handed out.
 *
 * @module
 */

import type { RowSettings } from "../settings.ts";
import { DistinctScheme } from "./distinct_scheme.ts";
import type { Scheme } from "./scheme.ts";
import { ShortScheme } from "./short_scheme.ts";

/** Longer than any anchor with its prefix. */
const MAX_ANCHOR_LENGTH = 32;

const SCHEMES = { distinct: new DistinctScheme(), short: new ShortScheme() };

/** What the ledgers of one conversation share. It is stored. */
export interface AnchorSource {
  /** Fixed once the first anchor is handed out. Format 1 has none, and means `short`. */
  scheme?: RowSettings["anchors"];
  /** Leads every anchor; empty until the conversation's state has been lost. */
  readonly prefix: string;
  /** Counts the anchors handed out. */
  cursor: number;
}

/** The scheme that a conversation uses. */
export function schemeOf({ scheme = "short" }: AnchorSource): Scheme {
  return SCHEMES[scheme];
}

/** An id as the agent sees it. */
export function spellAnchor(source: AnchorSource, id: number): string {
  return source.prefix + schemeOf(source).spell(id);
}

/** The id that a string spells in this conversation, or -1. */
export function readAnchor(source: AnchorSource, anchor: string): number {
  const { prefix } = source;
  return anchor.startsWith(prefix) ? schemeOf(source).read(anchor.slice(prefix.length)) ?? -1 : -1;
}

/** The anchors that have been handed out, and that a string is one typo from. */
export function anchorsNear(source: AnchorSource, typed: string): string[] {
  if (!typed.startsWith(source.prefix) || typed.length > MAX_ANCHOR_LENGTH) return [];
  return schemeOf(source).near(typed.slice(source.prefix.length))
    .filter((id) => id < source.cursor).map((id) => spellAnchor(source, id));
}

/**
 * The digits that lead every anchor once a conversation's state has been lost. No such prefix
 * begins another, and no ordinary anchor of that length begins with a digit, so anchors of
 * different epochs cannot collide.
 */
export function epochPrefix(epoch: number): string {
  return epoch < 900 ? String(100 + epoch) : `0${String(epoch % 1e9).padStart(9, "0")}`;
}
