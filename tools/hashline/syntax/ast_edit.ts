import { BOOLEAN, STRING } from "../../schema.ts";
import { CHANGE_OUTPUT } from "../output_schemas.ts";
import { type HashlineTool, hashlineTool } from "../tool.ts";
import { formatRewrite } from "./text.ts";

/** `ast_edit`. */
export const astEditTool: HashlineTool = hashlineTool({
  name: "ast_edit",
  description: "Replace all ast_grep matches, unread, with rewrite, which can use $A.",
  parameters: {
    type: "object",
    properties: {
      pattern: STRING,
      rewrite: STRING,
      path: STRING,
      include: STRING,
      language: STRING,
      dry_run: BOOLEAN,
    },
    required: ["pattern", "rewrite"],
  },
  verbatim: ["pattern", "rewrite"],
  output: CHANGE_OUTPUT,
  writes: true,
  reach: ({ path = "." }) => [path],
  onlyReads: ({ dry_run }) => dry_run === true,
  async run({ pattern, rewrite, dry_run: dryRun, ...options }, context) {
    const { astEdit, syntax } = await context.syntax.load();
    return await astEdit(syntax, context.workspace, pattern, rewrite, { ...options, dryRun });
  },
  format: formatRewrite,
});
