import { BOOLEAN, INTEGER, STRING } from "../schema.ts";
import { SEARCH_OUTPUT } from "./output_schemas.ts";
import { formatGrep } from "./text.ts";
import { type HashlineTool, hashlineTool } from "./tool.ts";

/** `grep`. */
export const grepTool: HashlineTool = hashlineTool({
  name: "grep",
  description: "Search files with a ripgrep regex. Rows can be edited without a read. " +
    "expand shows each hit's whole function; before, after and context count lines.",
  parameters: {
    type: "object",
    properties: {
      pattern: STRING,
      path: STRING,
      include: { type: "string", description: "Glob" },
      expand: BOOLEAN,
      before: INTEGER,
      after: INTEGER,
      context: INTEGER,
      files_only: BOOLEAN,
      literal: BOOLEAN,
      ignore_case: BOOLEAN,
      encoding: STRING,
      skip: INTEGER,
    },
    required: ["pattern"],
  },
  output: SEARCH_OUTPUT,
  writes: false,
  run: ({ pattern, ignore_case, files_only, ...options }, { workspace, forProgram }) =>
    workspace.grep(pattern, {
      ...options,
      ignoreCase: ignore_case,
      filesOnly: files_only,
      explain: !forProgram,
    }),
  format: formatGrep,
});
