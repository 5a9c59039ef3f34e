import type { Edit, EditGroup, EditObject } from "../../hashline/mod.ts";
import { CodedError } from "../../support/coded_error.ts";
import { BOOLEAN, INTEGER, type Properties, type Schema, STRING, STRINGS } from "../schema.ts";
import { CHANGE_OUTPUT } from "./output_schemas.ts";
import { formatEdit } from "./edit_text.ts";
import { type HashlineTool, hashlineTool } from "./tool.ts";

/** The call may carry the fields of one edit itself, as the `old_string` form does. */
type EditArguments = EditObject & { edits?: (Edit | EditGroup)[] };

const OPS = [
  "insert_after",
  "insert_before",
  "delete",
  "move",
  "indent",
  "append",
  "move_file",
  "delete_file",
] as const;

/** The fields of one edit, as the model is offered them. */
const OFFERED_FIELDS = {
  op: { type: "string", enum: OPS },
  file_path: STRING,
  anchor: STRING,
  end: STRING,
  symbol: STRING,
  lines: STRING,
  after: STRING,
  before: STRING,
  to: STRING,
  indent: INTEGER,
  old_string: STRING,
  new_string: STRING,
  replace_all: BOOLEAN,
  word: BOOLEAN,
  include: STRING,
} as const;

/** The fields of one edit, as they are read. */
const ACCEPTED_FIELDS: Properties = {
  ...OFFERED_FIELDS,
  op: { type: "string", enum: ["replace", ...OPS] },
  lines: { oneOf: [STRING, STRINGS] },
};

/** These may stand beside items that have `old_string`, and then go for each. */
const SHARED_FIELDS = ["replace_all", "word", "include"];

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
  description: "All items apply to the rows as shown, or none does. " +
    '"<zoom>new text" replaces a line, "<zoom-liga>…" a range, "<zoom+>…" inserts after. ' +
    "A trailing \\n adds a blank line. Anchors need no file_path; symbol (Cart.total) stands for " +
    "anchor and end. Never retype: move lines after/before a symbol or any file's anchor, or to a (new) " +
    "file's end; indent counts ± levels. A unique old_string needs no read; with replace_all, file_path " +
    "may be a folder.",
  parameters: {
    type: "object",
    properties: {
      file_path: STRING,
      edits: {
        type: "array",
        items: { oneOf: [STRING, { type: "object", properties: OFFERED_FIELDS }] },
      },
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
    gatherEdits(args as EditArguments).flatMap((item) => pathsOfItem(item, args.file_path)),
  run(args, { workspace }) {
    assertNoStrayField(args as EditArguments);
    return workspace.edit(args.file_path, gatherEdits(args as EditArguments));
  },
  format: formatEdit,
});

function pathsOfItem(item: Edit | EditGroup, fallback?: string): (string | undefined)[] {
  if (typeof item === "string") return [fallback];
  const path = item.file_path ?? fallback;
  return "edits" in item ? item.edits.flatMap((each) => pathsOfItem(each, path)) : [path, item.to];
}

/** Whether the call carries an edit of its own, and not just fields that were filled in. */
function hasOwnEdit(
  { edits, op, anchor, symbol, old_string, new_string, lines }: EditArguments,
): boolean {
  return !!(anchor || symbol || old_string || new_string || lines?.toString() || (op && !edits));
}

/** Dropping a field that stands beside the items, such as `op`, would make other edits of them. */
function assertNoStrayField(args: EditArguments): void {
  if (hasOwnEdit(args)) return;
  const { file_path: _, edits = [], ...own } = args;
  const [field] =
    Object.entries(own).find(([name, value]) =>
      value && value !== "replace" && !SHARED_FIELDS.includes(name) &&
      edits.some((item) => Object(item)[name] !== value)
    ) ?? [];
  if (!field) return;
  const message = `${field} stands beside edits. Put it in the item that it is for. ` +
    "Nothing was written.";
  throw new CodedError("E_BAD_REQUEST", message);
}

/** The items of `edits`, and the edit that the call itself carries, if it does. */
function gatherEdits(args: EditArguments): (Edit | EditGroup)[] {
  const { file_path: _, edits = [], ...own } = args;
  if (hasOwnEdit(args)) return [...edits, own];
  const shared = Object.entries(own).filter(([name, value]) =>
    value && SHARED_FIELDS.includes(name)
  );
  return edits.map((item) =>
    typeof item === "object" && "old_string" in item && item.old_string
      ? { ...Object.fromEntries(shared), ...item }
      : item
  );
}
