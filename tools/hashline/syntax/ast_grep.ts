import { INTEGER, STRING } from "../../schema.ts";
import { SEARCH_OUTPUT } from "../output_schemas.ts";
import { type HashlineTool, hashlineTool } from "../tool.ts";
import { formatMatches } from "./text.ts";

/** `ast_grep`. */
export const astGrepTool: HashlineTool = hashlineTool({
  name: "ast_grep",
  description: "Search by syntax: pattern is code, with $A for one node and $$$A for any number.",
  parameters: {
    type: "object",
    properties: { pattern: STRING, path: STRING, include: STRING, language: STRING, skip: INTEGER },
    required: ["pattern"],
  },
  output: SEARCH_OUTPUT,
  writes: false,
  async run({ pattern, ...options }, context) {
    const { astGrep, syntax } = await context.syntax.load();
    return await astGrep(syntax, context.workspace, pattern, options);
  },
  format: formatMatches,
});
