import type { ToolDefinition } from "@deepseek-ai/dsh-tools";
import type { Toolkit } from "./extension.ts";
import { READ_OUTPUT } from "./output_schemas.ts";
import { formatRead } from "./text.ts";
import { hashlineTool } from "./tool.ts";

const PAGE = {
  file_path: { type: "string", required: true },
  offset: { type: "integer", description: "First line, from 1" },
  limit: { type: "integer" },
} as const;

const DECLARATIONS = {
  outline: { type: "boolean", description: "Only declarations or headings" },
  symbol: { type: "string", description: "Only these declarations, e.g. main, Class.method" },
} as const;

/** The `read` tool. It offers `outline` and `symbol` only while they can be served. */
export function readTool(kit: Toolkit, canOutline: boolean): ToolDefinition {
  return hashlineTool(kit, {
    name: "read",
    description: "Read a UTF-8 text file as anchored rows.",
    parameters: { ...PAGE, ...canOutline && DECLARATIONS } as typeof PAGE & typeof DECLARATIONS,
    output: READ_OUTPUT,
    paths: (args) => [args.file_path],
    run: (workspace, { file_path, offset, limit, outline, symbol }) =>
      workspace.read(file_path, {
        offset: offset || undefined,
        limit: limit || undefined,
        outline,
        symbol,
      }),
    format: (page, settings) => formatRead(page, settings, canOutline),
  });
}
