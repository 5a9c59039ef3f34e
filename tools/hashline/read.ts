import { INTEGER, STRING } from "../schema.ts";
import { READ_OUTPUT } from "./output_schemas.ts";
import { formatRead } from "./text.ts";
import { type HashlineTool, hashlineTool } from "./tool.ts";

const PAGE = {
  file_path: STRING,
  offset: { type: "integer", description: "First line, from 1" },
  limit: INTEGER,
} as const;

const DECLARATIONS = {
  outline: { type: "boolean", description: "Only declarations or headings" },
  symbol: { type: "string", description: "Only these declarations, e.g. main, Class.method" },
} as const;

/** `read`. */
export const readTool: HashlineTool = hashlineTool({
  name: "read",
  description: "Read a UTF-8 text file as anchored rows.",
  parameters: { type: "object", properties: { ...PAGE, ...DECLARATIONS }, required: ["file_path"] },
  output: READ_OUTPUT,
  writes: false,
  paths: ({ file_path }) => [file_path],
  run: ({ file_path, offset, limit, outline, symbol }, { workspace }) =>
    workspace.read(file_path, {
      offset: offset || undefined,
      limit: limit || undefined,
      outline,
      symbol,
    }),
  format: (page, settings) => formatRead(page, settings, settings.ast),
});

/** `read` while nothing is parsed, and so without `outline` and `symbol`. */
export const readPagesTool: HashlineTool = {
  ...readTool,
  parameters: { ...readTool.parameters, properties: PAGE },
};
