import { CodedError } from "../../support/coded_error.ts";
import { BOOLEAN, INTEGER, STRING, STRINGS } from "../schema.ts";
import { READ_OUTPUT } from "./output_schemas.ts";
import { formatRead } from "./read_text.ts";
import { type HashlineTool, hashlineTool } from "./tool.ts";
import type { ReadManyResult, ReadResult } from "./values.ts";

const PAGES = {
  file_path: STRING,
  paths: STRINGS,
  offset: INTEGER,
  limit: INTEGER,
  encoding: STRING,
} as const;
const DECLARATIONS = { outline: BOOLEAN, symbol: STRING } as const;

/** `read`. */
export const readTool: HashlineTool = hashlineTool({
  name: "read",
  description: "Read text files or folders. Parts cost far less: " +
    "a.ts:10-40, a.ts:120 (the function there), a.ts#Cart.total, or #total in whichever file.",
  parameters: { type: "object", properties: { ...PAGES, ...DECLARATIONS } },
  alsoAccepts: { file_path: { oneOf: [STRING, STRINGS] }, end_line: INTEGER },
  output: READ_OUTPUT,
  writes: false,
  paths: listPlaces,
  async run(args, { workspace, settings, forProgram }): Promise<ReadResult | ReadManyResult> {
    const { offset, end_line, outline, symbol, encoding } = args;
    const limit = args.limit || (end_line && end_line - (offset || 1) + 1);
    const places = listPlaces(args);
    if (places.length === 0 && !symbol) {
      throw new CodedError("E_BAD_REQUEST", "There is nothing to read. Send paths.");
    }
    const value = await workspace.readMany(places.length ? places : ["."], {
      offset: offset || undefined,
      limit: limit || undefined,
      outline,
      symbol,
      encoding,
      foldOverBytes: forProgram ? 0 : settings.foldOverBytes,
    });
    const [file, ...others] = value.files;
    // The model knows which file it named, but not which one a symbol was found in.
    const isPlain = !args.paths && places.length === 1 && others.length === 0 && !file.foundIn;
    return isPlain ? { ...file, notices: [...value.notices, ...file.notices] } : value;
  },
  format: formatRead,
});

/** `read` while nothing is parsed, and so without `outline` and `symbol`. */
export const readPagesTool: HashlineTool = {
  ...readTool,
  description: "Read text files or folders. Parts cost less: a.ts:10-40.",
  parameters: { type: "object", properties: PAGES },
};

function listPlaces(args: { file_path?: string | string[]; paths?: string[] }): string[] {
  return [args.file_path ?? [], args.paths ?? []].flat();
}
