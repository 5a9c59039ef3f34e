import { STRING } from "../schema.ts";
import { CHANGE_OUTPUT } from "./output_schemas.ts";
import { formatChange } from "./text.ts";
import { type HashlineTool, hashlineTool } from "./tool.ts";

/** `undo_last_edit`. */
export const undoTool: HashlineTool = hashlineTool({
  name: "undo_last_edit",
  description: "Undo your last edit or write call (the last to touch file_path, if given). " +
    "Repeatable. Restored lines get new anchors; a created file is left empty.",
  parameters: { type: "object", properties: { file_path: STRING } },
  output: CHANGE_OUTPUT,
  writes: true,
  paths: ({ file_path }) => [file_path],
  run: ({ file_path }, { workspace }) => workspace.undo(file_path),
  format: formatChange,
});
