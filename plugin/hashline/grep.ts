import type { ToolDefinition } from "@deepseek-ai/dsh-tools";
import type { Toolkit } from "./extension.ts";
import { SEARCH_OUTPUT } from "./output_schemas.ts";
import { formatGrep } from "./text.ts";
import { hashlineTool } from "./tool.ts";

/** The `grep` tool. */
export function grepTool(kit: Toolkit): ToolDefinition {
  return hashlineTool(kit, {
    name: "grep",
    description: "Search file contents with a ripgrep regex. Rows can be edited without a read.",
    parameters: {
      pattern: { type: "string", required: true },
      path: { type: "string", description: "File or folder" },
      include: { type: "string", description: "One glob, e.g. *.{js,ts}" },
      literal: { type: "boolean" },
      ignore_case: { type: "boolean" },
      context: { type: "integer", description: "Lines around each match" },
      skip: { type: "integer" },
    },
    output: SEARCH_OUTPUT,
    run: (workspace, { pattern, ignore_case, ...options }) =>
      workspace.grep(pattern, { ...options, ignoreCase: ignore_case }),
    format: formatGrep,
  });
}
