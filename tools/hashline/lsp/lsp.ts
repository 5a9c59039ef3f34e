import { isChange, LSP_OPERATIONS } from "../../../hashline/lsp/results.ts";
import { CodedError } from "../../../support/coded_error.ts";
import { INTEGER, STRING } from "../../schema.ts";
import { SEARCH_OUTPUT } from "../output_schemas.ts";
import { type HashlineTool, hashlineTool } from "../tool.ts";
import { formatLsp } from "./text.ts";

/** `lsp`. */
export const lspTool: HashlineTool = hashlineTool({
  name: "lsp",
  description: "Ask the language server about symbol, as written on the anchored line. " +
    "symbols lists a file or searches. " +
    "code_actions lists; action applies one. rename_file fixes JS/TS imports.",
  parameters: {
    type: "object",
    properties: {
      operation: { type: "string", enum: LSP_OPERATIONS },
      file_path: STRING,
      anchor: STRING,
      symbol: STRING,
      new_name: STRING,
      action: STRING,
      skip: INTEGER,
    },
    required: ["operation"],
  },
  output: SEARCH_OUTPUT,
  writes: true,
  onlyReads: (args) => !isChange(args),
  paths: ({ file_path }) => [file_path],
  reach: ({ file_path }) => [file_path, undefined],
  async run({ file_path, new_name, ...args }, { workspace, lsp, mayEdit }) {
    const request = { ...args, path: file_path, newName: new_name };
    if (isChange(request) && !mayEdit) {
      throw new CodedError(
        "E_LSP_DENIED",
        "This agent may not edit files, so nothing was changed. Report what should change.",
      );
    }
    const client = await lsp.connect();
    return await client.request(workspace, request, lsp.confinement);
  },
  format: formatLsp,
});
