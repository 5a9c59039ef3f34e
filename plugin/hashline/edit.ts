import type { ToolDefinition } from "@deepseek-ai/dsh-tools";
import type { Edit, EditObject } from "../../hashline/mod.ts";
import { CodedError } from "../../support/coded_error.ts";
import type { Toolkit } from "./extension.ts";
import { CHANGE_OUTPUT } from "./output_schemas.ts";
import { formatChange } from "./text.ts";
import { hashlineTool } from "./tool.ts";

const STRING = { type: "string" } as const;

/** The fields of one edit. The call itself may carry them, as the built-in's form does. */
const EDIT_FIELDS = ["op", "anchor", "end", "lines", "old_string", "new_string", "replace_all"];

/** The `edit` tool. */
export function editTool(kit: Toolkit): ToolDefinition {
  return hashlineTool(kit, {
    name: "edit",
    description: "Edit files by anchor. All edits apply to the rows as shown, or none does. " +
      'An item replaces anchor (through end) with lines; short forms: "<ur:2>new text", ' +
      '"<ur-k9>new text", "<ur+>inserted after". Or it inserts or deletes (op), or replaces old_string within its lines. ' +
      "Without edits: replace the one occurrence of old_string.",
    parameters: {
      file_path: { type: "string", description: "For items that name none" },
      edits: {
        type: "array",
        items: {
          oneOf: [STRING, {
            type: "object",
            additionalProperties: true,
            properties: {
              anchor: STRING,
              end: STRING,
              lines: { oneOf: [STRING, { type: "array", items: STRING }] },
              op: { type: "string", enum: ["insert_after", "insert_before", "delete"] },
              old_string: STRING,
              new_string: STRING,
              file_path: STRING,
              edits: { type: "array", description: "Items for this file_path" },
            },
          }],
        },
      },
      old_string: STRING,
      new_string: STRING,
      replace_all: { type: "boolean" },
    },
    unchecked: ["edits", ...EDIT_FIELDS],
    writes: true,
    output: CHANGE_OUTPUT,
    paths: ({ file_path, edits }) =>
      Array.isArray(edits) && edits.length
        ? edits.map((item) => (item as EditObject | null)?.file_path || file_path)
        : [file_path],
    run: (workspace, args) => workspace.edit(args.file_path, gatherEdits(args)),
    format: formatChange,
  });
}

function gatherEdits(args: Record<string, unknown>): Edit[] {
  const edits = args.edits || [];
  if (!Array.isArray(edits)) {
    throw new CodedError("E_BAD_REQUEST", "edits must be an array, even of one. Resend it so.");
  }
  const own = Object.fromEntries(Object.entries(args).filter(([key]) => EDIT_FIELDS.includes(key)));
  const isMeant = own.anchor || own.old_string || own.new_string || own.lines?.toString();
  if (isMeant) return [...edits, own];
  // The schema declares replace_all only on the call, so there it goes for the items.
  return edits.map((item) =>
    own.replace_all && item?.old_string ? { ...item, replace_all: true } : item
  );
}
