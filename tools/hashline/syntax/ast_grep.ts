import { INTEGER, STRING } from "../../schema.ts";
import { SEARCH_OUTPUT } from "../output_schemas.ts";
import { type HashlineTool, hashlineTool } from "../tool.ts";
import { formatMatches } from "./text.ts";

/** `ast_grep`. */
export const astGrepTool: HashlineTool = hashlineTool({
  name: "ast_grep",
  description: "Search code by syntax. pattern is code; $A or $_ stands for one node, $$$A for " +
    "any number, e.g. log($$$ARGS).",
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
