/**
 * The main fields of the tools' values, so that a program in code mode knows where anchors are.
 * None is declared as required, because outside code mode a value may be packed into one string.
 *
 * @module
 */
import type { ParameterSchemaSpec, ValueSchemaSpec } from "@deepseek-ai/dsh-tools";

function object(properties: ParameterSchemaSpec): ValueSchemaSpec {
  return { type: "object", additionalProperties: true, properties };
}

const FILE_ROWS: ParameterSchemaSpec = {
  path: { type: "string" },
  rows: {
    type: "array",
    items: object({
      anchor: { type: "string" },
      line: { type: "integer", required: true },
      text: { type: "string", required: true },
    }),
  },
};
const FILES: ParameterSchemaSpec = {
  files: { type: "array", items: object(FILE_ROWS) },
};

/** The value of `read`. */
export const READ_OUTPUT: ValueSchemaSpec = object({
  ...FILE_ROWS,
  totalLines: { type: "integer" },
  nextOffset: { type: "integer" },
});

/** The value of a search. */
export const SEARCH_OUTPUT: ValueSchemaSpec = object({ ...FILES, nextSkip: { type: "integer" } });

/** The value of a change. */
export const CHANGE_OUTPUT: ValueSchemaSpec = object(FILES);
