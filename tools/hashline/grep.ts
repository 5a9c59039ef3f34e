import { BOOLEAN, INTEGER, STRING, STRINGS } from "../schema.ts";
import { SEARCH_OUTPUT } from "./output_schemas.ts";
import { formatGrep } from "./text.ts";
import { type HashlineTool, hashlineTool } from "./tool.ts";

/** `grep`. */
export const grepTool: HashlineTool = hashlineTool({
  name: "grep",
  description: "Search files by ripgrep regex. Edit hits without a read. " +
    "expand shows each hit's whole function, so start here, not with whole files.",
  parameters: {
    type: "object",
    properties: {
      pattern: STRING,
      path: STRING,
      include: STRING,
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
  // What models have learnt from other agents' search tools. Hits always have their numbers (`-n`).
  alsoAccepts: {
    include: { oneOf: [STRING, STRINGS] },
    limit: INTEGER,
    output_mode: { type: "string", enum: ["content", "files_with_matches", "count"] },
    n: BOOLEAN,
  },
  output: SEARCH_OUTPUT,
  writes: false,
  run: ({ pattern, ignore_case, files_only, output_mode, ...options }, { workspace, forProgram }) =>
    workspace.grep(pattern, {
      ...options,
      include: [options.include ?? []].flat().join(","),
      ignoreCase: ignore_case,
      filesOnly: files_only || (output_mode ?? "content") !== "content",
      explain: !forProgram,
    }),
  format: formatGrep,
});
