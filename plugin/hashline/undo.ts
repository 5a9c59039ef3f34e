import type { ToolDefinition } from "@deepseek-ai/dsh-tools";
import type { Toolkit } from "./extension.ts";
import { CHANGE_OUTPUT } from "./output_schemas.ts";
import { formatChange } from "./text.ts";
import { hashlineTool } from "./tool.ts";

/** The `undo_last_edit` tool. */
export function undoTool(kit: Toolkit): ToolDefinition {
  return hashlineTool(kit, {
    name: "undo_last_edit",
    description: "Undo your last edit or write call (the last to touch file_path, if given). " +
      "Repeatable. Restored lines get new anchors; a created file is left empty.",
    parameters: { file_path: { type: "string" } },
    writes: true,
    output: CHANGE_OUTPUT,
    paths: (args) => [args.file_path],
    run: (workspace, { file_path }) => workspace.undo(file_path),
    format: formatChange,
  });
}
