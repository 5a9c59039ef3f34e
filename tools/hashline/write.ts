import { STRING } from "../schema.ts";
import { CHANGE_OUTPUT } from "./output_schemas.ts";
import { formatWrite } from "./edit_text.ts";
import { type HashlineTool, hashlineTool } from "./tool.ts";

/** `write`. */
export const writeTool: HashlineTool = hashlineTool({
  name: "write",
  description: "Create a file, or replace all of one that you have read.",
  parameters: {
    type: "object",
    properties: { file_path: STRING, content: STRING },
    required: ["file_path", "content"],
  },
  verbatim: ["content"],
  output: CHANGE_OUTPUT,
  writes: true,
  paths: ({ file_path }) => [file_path],
  run: ({ file_path, content }, { workspace }) => workspace.write(file_path, content),
  format: formatWrite,
});
