import type { ReactNode } from "react";
import type { Translate } from "../messages.ts";
import type { Arguments } from "./arguments.ts";

/** Line counts of a change. Git has none for a binary file. */
export interface Counts {
  added: number | null;
  removed: number | null;
}

/** Short statements. Empty ones are dropped. */
export type Facts = (string | false | null | undefined | 0)[];

/** What a card says of a tool's value. Only `path` and `excerpt` give way where room is short. */
export interface View {
  /** The file that the call is about, where that is not the one in its arguments; "" for none. */
  path?: string;
  facts: Facts;
  /** The start of a text. */
  excerpt?: string;
  counts?: Counts;
  /** What in the outcome needs attention, or keeps it from being what it seems. Each is a badge. */
  states?: Facts;
  /** Sentences under the body. */
  notices?: string[];
  /** Draws the body, once the card is opened. Without one, it shows the model's text. */
  body?: false | (() => ReactNode);
}

/** Describes a tool's value. It may throw on malformed data; the card then shows the text. */
export type Describe<Value> = (value: Value, t: Translate, args: Arguments) => View;

/** Says in the summary that there are notices, any of which may qualify the rest. */
export function countNotices(notices: string[], t: Translate): string | false {
  return notices.length > 0 && t("notes", notices.length);
}
