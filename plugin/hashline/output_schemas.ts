/**
 * The main fields of the tools' values, so that a program in code mode knows where anchors are.
 *
 * @module
 */
import type { ParameterSchemaSpec, ValueSchemaSpec } from "@deepseek-ai/dsh-tools";

function object(properties: ParameterSchemaSpec): ValueSchemaSpec {
  return { type: "object", additionalProperties: true, properties };
}

const FILE_ROWS: ParameterSchemaSpec = {
  path: { type: "string", required: true },
  rows: {
    type: "array",
    required: true,
    items: object({
      anchor: { type: "string" },
      line: { type: "integer", required: true },
      text: { type: "string", required: true },
    }),
  },
};
const FILES: ParameterSchemaSpec = {
  files: { type: "array", required: true, items: object(FILE_ROWS) },
};

/** The value of `read`. */
export const READ_OUTPUT: ValueSchemaSpec = object({
  ...FILE_ROWS,
  totalLines: { type: "integer", required: true },
  nextOffset: { type: "integer" },
});

/** The value of a search. */
export const SEARCH_OUTPUT: ValueSchemaSpec = object({ ...FILES, nextSkip: { type: "integer" } });

/** The value of a change. */
export const CHANGE_OUTPUT: ValueSchemaSpec = object(FILES);
