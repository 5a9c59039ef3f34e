import type { Edit, EditGroup, EditObject } from "../../hashline/mod.ts";
import { CodedError } from "../../support/coded_error.ts";
import { BOOLEAN, type Properties, type Schema, STRING, STRINGS } from "../schema.ts";
import { CHANGE_OUTPUT } from "./output_schemas.ts";
import { formatChange } from "./text.ts";
import { type HashlineTool, hashlineTool } from "./tool.ts";

/** The call may carry the fields of one edit itself, as the `old_string` form does. */
type EditArguments = EditObject & { edits?: (Edit | EditGroup)[] };

/** The fields of one edit, as the model is offered them. */
const OFFERED_FIELDS = {
  anchor: STRING,
  end: STRING,
  lines: { oneOf: [STRING, STRINGS] },
  op: { type: "string", enum: ["insert_after", "insert_before", "delete"] },
  old_string: STRING,
  new_string: STRING,
  file_path: STRING,
} as const;

/** The fields of one edit, as they are read. */
const ACCEPTED_FIELDS: Properties = {
  ...OFFERED_FIELDS,
  op: { type: "string", enum: ["replace", ...OFFERED_FIELDS.op.enum] },
  replace_all: BOOLEAN,
};

/** A list of edits. The library refuses an unknown field, along with the batch's other faults. */
function listOfEdits(properties: Properties): Schema {
  return {
    type: "array",
    items: { oneOf: [STRING, { type: "object", additionalProperties: true, properties }] },
  };
}

/** `edit`. */
export const editTool: HashlineTool = hashlineTool({
  name: "edit",
  description: "Edit files by anchor. All edits apply to the rows as shown, or none does. " +
    'An item replaces anchor (through end) with lines; short forms: "<ur:2>new text", ' +
    '"<ur-k9>new text", "<ur+>inserted after". Or it inserts or deletes (op), or replaces ' +
    "old_string within its lines. Without edits: replace the one occurrence of old_string.",
  parameters: {
    type: "object",
    properties: {
      file_path: { type: "string", description: "For items that name none" },
      edits: listOfEdits({
        ...OFFERED_FIELDS,
        edits: { type: "array", description: "Items for this file_path" },
      }),
      old_string: STRING,
      new_string: STRING,
      replace_all: BOOLEAN,
    },
  },
  alsoAccepts: {
    ...ACCEPTED_FIELDS,
    edits: listOfEdits({ ...ACCEPTED_FIELDS, edits: listOfEdits(ACCEPTED_FIELDS) }),
  },
  verbatim: ["lines", "old_string", "new_string"],
  output: CHANGE_OUTPUT,
  writes: true,
  paths: (args) =>
    gatherEdits(args as EditArguments)
      .map((item) => (typeof item === "string" ? undefined : item.file_path) ?? args.file_path),
  run(args, { workspace }) {
    assertNoStrayField(args as EditArguments);
    return workspace.edit(args.file_path, gatherEdits(args as EditArguments));
  },
  format: formatChange,
});

/** Whether the call carries an edit of its own, and not just fields that were filled in. */
function hasOwnEdit({ anchor, old_string, new_string, lines }: EditArguments): boolean {
  return !!(anchor || old_string || new_string || lines?.toString());
}

/** Dropping an `op` or `end` that stands beside the items would make other edits of them. */
function assertNoStrayField(args: EditArguments): void {
  const { edits = [], op = "replace", end } = args;
  if (hasOwnEdit(args)) return;
  const isRepeated = edits.every((item) => (item as EditObject).op === op);
  const field = end ? "end" : op !== "replace" && !isRepeated ? "op" : undefined;
  if (!field) return;
  const message = `${field} stands beside edits. Put it in the item that it is for. ` +
    "Nothing was written.";
  throw new CodedError("E_BAD_REQUEST", message);
}

/** The items of `edits`, and the edit that the call itself carries, if it does. */
function gatherEdits({ file_path: _, edits = [], ...own }: EditArguments): (Edit | EditGroup)[] {
  if (hasOwnEdit(own)) return [...edits, own];
  // The schema offers replace_all only on the call, so there it goes for the items.
  return edits.map((item) =>
    own.replace_all && typeof item === "object" && "old_string" in item && item.old_string
      ? { ...item, replace_all: true }
      : item
  );
}
