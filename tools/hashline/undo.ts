import type { RowSettings } from "../../hashline/settings.ts";
import { BOOLEAN, INTEGER, STRING } from "../schema.ts";
import { count, joinLines } from "../text.ts";
import { CHANGE_OUTPUT } from "./output_schemas.ts";
import { formatChange } from "./change_text.ts";
import { type HashlineTool, hashlineTool } from "./tool.ts";
import type { ChangeResult, ReversedCall } from "./values.ts";

/** `undo_last_edit`. */
export const undoTool: HashlineTool = hashlineTool({
  name: "undo_last_edit",
  description: "Undo your last call that changed files (or file_path).",
  parameters: { type: "object", properties: { file_path: STRING, steps: INTEGER, redo: BOOLEAN } },
  output: CHANGE_OUTPUT,
  writes: true,
  paths: ({ file_path }) => [file_path],
  reach: ({ file_path }) => [file_path, undefined],
  run: ({ file_path, steps, redo }, { workspace }) =>
    workspace.undo(file_path, { steps: steps || undefined, redo }),
  format: formatUndo,
});

/** Which calls were taken back and how large they were, and then what that did to each file. */
function formatUndo(result: ChangeResult, settings: RowSettings): string {
  const calls = result.undone ?? result.redone ?? [];
  return joinLines(
    `${result.undone ? "Undid" : "Redid"} ${calls.map(describeCall).join(", ")}.`,
    formatChange(result, settings),
  );
}

function describeCall({ call, files, added, removed }: ReversedCall): string {
  const lines = added + removed > 0 ? `, +${added} -${removed} lines` : "";
  return `${call} (${count(files, "file")}${lines})`;
}
