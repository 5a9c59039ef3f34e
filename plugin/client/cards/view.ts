import type { ReactNode } from "react";
import type { Translate } from "../messages.ts";

/** Line counts of a change. Git has none for a binary file. */
export interface Counts {
  added: number | null;
  removed: number | null;
}

/** What a card says of a tool's value. */
export interface View {
  /** The file that the call is about, where that is not the one in its arguments. */
  path?: string;
  /** Short statements for the summary. Empty ones are dropped. */
  facts: (string | false | null | undefined | 0)[];
  counts?: Counts;
  /** What in the outcome needs attention. */
  warning?: string | false | 0;
  /** Sentences under the body. */
  notices?: string[];
  /** Draws the body, once the card is opened. Without one, it shows the model's text. */
  body?: false | (() => ReactNode);
}

/** Describes a tool's value. It may throw on malformed data; the card then shows the text. */
export type Describe<Value> = (value: Value, t: Translate) => View;
