import type { ToolDefinition } from "@deepseek-ai/dsh-tools";
import type { Toolkit } from "./extension.ts";
import { CHANGE_OUTPUT } from "./output_schemas.ts";
import { formatWrite } from "./text.ts";
import { hashlineTool } from "./tool.ts";

/** The `write` tool. */
export function writeTool(kit: Toolkit): ToolDefinition {
  return hashlineTool(kit, {
    name: "write",
    description: "Create a UTF-8 text file, or replace one that you have read. " +
      "Prefer edit for changes; it needs no read after a write.",
    parameters: {
      file_path: { type: "string", required: true },
      content: { type: "string", required: true },
    },
    writes: true,
    output: CHANGE_OUTPUT,
    paths: (args) => [args.file_path],
    run: (workspace, { file_path, content }) => workspace.write(file_path, content),
    format: formatWrite,
  });
}
