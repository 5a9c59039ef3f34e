import { BOOLEAN, INTEGER, STRING } from "../schema.ts";
import { SEARCH_OUTPUT } from "./output_schemas.ts";
import { formatGrep } from "./text.ts";
import { type HashlineTool, hashlineTool } from "./tool.ts";

/** `grep`. */
export const grepTool: HashlineTool = hashlineTool({
  name: "grep",
  description: "Search file contents with a ripgrep regex. Rows can be edited without a read.",
  parameters: {
    type: "object",
    properties: {
      pattern: STRING,
      path: { type: "string", description: "File or folder" },
      include: { type: "string", description: "One glob, e.g. *.{js,ts}" },
      literal: BOOLEAN,
      ignore_case: BOOLEAN,
      context: { type: "integer", description: "Lines around each match" },
      skip: INTEGER,
    },
    required: ["pattern"],
  },
  output: SEARCH_OUTPUT,
  writes: false,
  run: ({ pattern, ignore_case, ...options }, { workspace }) =>
    workspace.grep(pattern, { ...options, ignoreCase: ignore_case }),
  format: formatGrep,
});
