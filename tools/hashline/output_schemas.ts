/**
 * The main fields of the tools' values, so that a program which calls them knows where anchors are.
 * None is declared as required, because a host may pack a value into one string.
 *
 * @module
 */
import { INTEGER, type Properties, type Schema, STRING } from "../schema.ts";

function object(properties: Properties): Schema {
  return { type: "object", additionalProperties: true, properties };
}

const ROW: Schema = {
  ...object({ anchor: STRING, line: INTEGER, text: STRING }),
  required: ["line", "text"],
};
const FILE_ROWS: Properties = { path: STRING, rows: { type: "array", items: ROW } };
const FILES: Properties = { files: { type: "array", items: object(FILE_ROWS) } };

/** The value of `read`. */
export const READ_OUTPUT: Schema = object({
  ...FILE_ROWS,
  ...FILES,
  totalLines: INTEGER,
  nextOffset: INTEGER,
});

/** The value of a search. */
export const SEARCH_OUTPUT: Schema = object({ ...FILES, nextSkip: INTEGER });

/** The value of a change. */
export const CHANGE_OUTPUT: Schema = object(FILES);
