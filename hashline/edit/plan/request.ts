/**
 * The forms in which edits arrive, and their checking. Callers are often models, so nothing about
 * the input's shape is trusted, and an unused field may be empty or null.
 *
 * @module
 */

import { HTML_TAG, type Marker, parseMarker } from "../../anchors/marker.ts";
import { Objection } from "../../anchors/resolve.ts";

/** An edit with its parts named. */
export interface EditObject {
  /** The file, when it is not the batch's. With `old_string` and `replace_all`, also a folder. */
  file_path?: string;
  /** What to do; by default, replace. */
  op?:
    | "replace"
    | "insert_after"
    | "insert_before"
    | "delete"
    | "move"
    | "indent"
    | "append"
    | "move_file"
    | "delete_file";
  /** The line, or the first of a range: `zoom`, `zoom:2` or `<zoom:2>`. */
  anchor?: string;
  /** The last line of a range. */
  end?: string;
  /** A declaration such as `Cart.total`, with its comment, in place of `anchor` and `end`. */
  symbol?: string;
  /** The new lines. Line breaks split a string. */
  lines?: string | readonly string[];
  /** What moved lines go below: an anchor in any file, or a symbol of their file or of `to`. */
  after?: string;
  /** What they go above. */
  before?: string;
  /** The file to whose end they go, which is created if missing; or a moved file's new path. */
  to?: string;
  /** Levels by which to indent the lines, or with a minus sign to dedent them. */
  indent?: number;
  /** Text to replace, within the anchored lines if there are any. */
  old_string?: string;
  /** What replaces it. */
  new_string?: string;
  /** Whether to replace every occurrence; otherwise there must be exactly one. */
  replace_all?: boolean;
  /** Whether `old_string` counts only where it is not part of a longer word. */
  word?: boolean;
  /** A glob that the files of a folder must match. */
  include?: string;
}

/**
 * One edit. A string is shorthand: `<zoom:2>text` replaces a line, `<zoom-liga>text` a range, and
 * `<zoom+>text` inserts after a line.
 */
export type Edit = EditObject | string;

/** Several edits of one file, in a batch that spans files. */
export interface EditGroup {
  /** The file of those that name none. */
  file_path: string;
  /** The edits. */
  edits: readonly Edit[];
}

/** An edit, with its file and the name by which a refusal calls it. */
export interface Item {
  edit: Edit;
  path: string | undefined;
  label: string;
}

/** The lines that an edit is about: from `anchor` through `end`, or a declaration's. */
export interface Selection {
  anchor?: Marker;
  end?: Marker;
  symbol?: string;
  /** Whether `anchor` came as a word alone, which may have been meant as a name. */
  isBare?: boolean;
}

/** Writes or deletes whole lines. */
export interface LineEdit extends Selection {
  op: "replace" | "insert_after" | "insert_before" | "delete" | "append";
  lines: string[];
  /** Whether it came as a string such as `<zoom>text`. */
  isShorthand?: boolean;
}

/** Replaces literal text. */
export interface TextEdit extends Selection {
  op: "text";
  oldString: string;
  newString: string;
  replaceAll: boolean;
  word: boolean;
  include?: string;
}

/** Moves lines, indents them, or both. */
export interface MoveEdit extends Selection {
  op: "move" | "indent";
  /** The anchor or symbol that the lines go next to; `marker` is set if it can be an anchor. */
  beside?: { side: "after" | "before"; text: string; marker?: Marker; isBare: boolean };
  to?: string;
  indent: number;
}

/** Moves a file, or without `to` deletes it. */
export interface FileEdit extends Selection {
  op: "file";
  to?: string;
}

/** An edit that has been checked. */
export type ParsedEdit = LineEdit | TextEdit | MoveEdit | FileEdit;

const SELECTION = ["anchor", "end", "symbol"];

/** The fields that go with each op, apart from `file_path`. */
const FIELDS_OF: Record<NonNullable<EditObject["op"]>, string[]> = {
  replace: [...SELECTION, "lines"],
  insert_after: [...SELECTION, "lines"],
  insert_before: [...SELECTION, "lines"],
  delete: SELECTION,
  move: [...SELECTION, "after", "before", "to", "indent"],
  indent: [...SELECTION, "indent"],
  append: ["lines"],
  move_file: ["to"],
  delete_file: [],
};
const TEXT_FIELDS = [...SELECTION, "old_string", "new_string", "word", "include"];
/** These never contradict another field. */
const COMMON_FIELDS = ["file_path", "op", "replace_all"];
const FIELDS = [...new Set([COMMON_FIELDS, ...Object.values(FIELDS_OF), TEXT_FIELDS].flat())];

const MAX_LEVELS = 16;
const BARE_WORD = /^\s*\w+\s*$/;
const SHORTHAND = /^<(\w+(?::\d+)?)(?:-(\w+(?::\d+)?)|(\+))?>/;

/** Whether a field was left out, or filled in without being meant. */
export function isUnused(value: unknown): boolean {
  return value === undefined || value === null || value === "" || value === false ||
    (Array.isArray(value) && value.length === 0);
}

/** Spreads out the groups of a batch. */
export function listItems(path: string | undefined, edits: readonly (Edit | EditGroup)[]): Item[] {
  return edits.flatMap((each, index) => {
    const own = pathOf(each) ?? path;
    const { edits: group, file_path: _, ...rest } = Object(each);
    const isGroup = Array.isArray(group) && group.length > 0 && Object.values(rest).every(isUnused);
    if (!isGroup) return { edit: each as Edit, path: own, label: `edits[${index}]` };
    return group.map((edit, inner) => (
      { edit, path: pathOf(edit) ?? own, label: `edits[${index}][${inner}]` }
    ));
  });
}

function pathOf(item: Edit | EditGroup): string | undefined {
  const path = typeof item === "object" ? item?.file_path : undefined;
  return typeof path === "string" && path !== "" ? path : undefined;
}

/** @throws {Objection} If the item is malformed or contradicts itself. */
export function parseEdit(item: Edit, separator: string): ParsedEdit {
  const fields = typeof item === "string" ? expandShorthand(item) : item;
  if (typeof fields !== "object" || fields === null || Array.isArray(fields)) {
    throw malformed(
      'An edit is "<zoom>new text", "<zoom-liga>new text", "<zoom+>inserted after", or an object ' +
        'such as {"op":"insert_before","anchor":"zoom","lines":"text"}.',
    );
  }
  const used = Object.entries(fields)
    .filter(([key, value]) => !isUnused(value) && !(key === "indent" && value === 0))
    .map(([key]) => key);
  const op = fields.op || "replace";
  const isText = op === "replace" && (used.includes("old_string") || used.includes("new_string"));
  assertFieldsFit(op, isText, used);
  const optional = (field: "file_path" | "symbol" | "to" | "include" | "after" | "before") =>
    used.includes(field) ? toText(fields[field], field) : undefined;
  optional("file_path");

  const [anchor, end] = [toMarker(fields.anchor, separator), toMarker(fields.end, separator)];
  const isBare = typeof item !== "string" && BARE_WORD.test(fields.anchor ?? "");
  const selection = { anchor, end, symbol: optional("symbol"), isBare };
  if (end && !anchor) throw malformed("end needs an anchor. Name the range's first line too.");
  if (anchor && selection.symbol) throw malformed("symbol stands for anchor and end. Send one.");

  if (isText) {
    if (!used.includes("old_string")) {
      throw malformed("new_string needs old_string. To replace whole lines, send lines.");
    }
    return {
      op: "text",
      ...selection,
      oldString: toText(fields.old_string, "old_string"),
      newString: toText(fields.new_string, "new_string"),
      replaceAll: fields.replace_all === true,
      word: used.includes("word"),
      include: optional("include"),
    };
  }
  if (op === "move_file" && !used.includes("to")) {
    throw malformed("to is missing. Name the new path.");
  }
  if (op === "move_file" || op === "delete_file") return { op: "file", to: optional("to") };
  if (op === "move" || op === "indent") {
    const [after, before] = (["after", "before"] as const).map((side) =>
      typeof fields[side] === "number" ? String(fields[side]) : optional(side)
    );
    const to = optional("to");
    if (op === "move" && (after ? before : !before && !to)) {
      throw malformed(
        "move needs one destination: the anchor or symbol to go after or before, or to, a file.",
      );
    }
    const move = { op, ...selection, to, indent: toLevels(fields.indent, op) };
    const text = after ?? before;
    if (!text) return move;
    // A line number is refused as a marker, with its row.
    const marker = /^\d+$/.test(text) ? toMarker(text, separator) : parseMarker(text, separator);
    const side = after ? "after" : "before";
    return { ...move, beside: { side, text, marker, isBare: BARE_WORD.test(text) } };
  }
  if (op === "delete") return { op, ...selection, lines: [] };
  if (op !== "replace" && end && end.anchor !== anchor?.anchor) {
    throw malformed(`${op} takes one anchor. Leave out end.`);
  }
  if (!used.includes("lines") && fields.lines !== "") {
    throw malformed('lines is missing. Send the new text, or op "delete" to remove lines.');
  }
  const lines = [fields.lines].flat().flatMap((line) => toText(line, "lines").split(/\r?\n/));
  return { op, ...selection, lines, isShorthand: typeof item === "string" };
}

/** A field that would be ignored shows that another edit was meant. */
function assertFieldsFit(op: keyof typeof FIELDS_OF, isText: boolean, used: string[]): void {
  const unknown = used.find((key) => !FIELDS.includes(key));
  if (unknown) throw malformed(`Unknown field "${unknown}". Use ${FIELDS.join(", ")}.`);
  if (!Object.hasOwn(FIELDS_OF, op)) {
    throw malformed(`Unknown op ${JSON.stringify(op)}. Use ${Object.keys(FIELDS_OF).join(", ")}.`);
  }
  const allowed = isText ? TEXT_FIELDS : FIELDS_OF[op];
  const stray = used.find((key) => !allowed.includes(key) && !COMMON_FIELDS.includes(key));
  if (!stray) return;
  const owners = Object.entries(FIELDS_OF).filter(([, fields]) => fields.includes(stray));
  const owner = owners.length
    ? `op ${owners.map(([name]) => name).join(", ")}`
    : "old_string alone";
  throw malformed(`${isText ? "old_string" : op} takes no ${stray}, which goes with ${owner}.`);
}

function toLevels(value: unknown, op: MoveEdit["op"]): number {
  const levels = isUnused(value) ? (op === "indent" ? 1 : 0) : value;
  const isSound = typeof levels === "number" && Number.isInteger(levels) &&
    Math.abs(levels) <= MAX_LEVELS;
  if (isSound) return levels;
  throw malformed(
    `indent counts levels, not spaces: a whole number from -${MAX_LEVELS} to ${MAX_LEVELS}.`,
  );
}

function expandShorthand(item: string): EditObject | undefined {
  const [head, anchor, end, plus] = SHORTHAND.exec(item) ?? [];
  if (!head) return undefined;
  const lines = item.slice(head.length);
  // Indentation follows an anchor, never a tag.
  if (!end && !plus && HTML_TAG.test(anchor.toLowerCase()) && !/^(\t| {2})/.test(lines)) {
    throw malformed(
      `${head} may be an HTML tag or an anchor. Begin the item with the row's whole marker, ` +
        `as in "<zoom:2>${head}…".`,
    );
  }
  return { op: plus ? "insert_after" : "replace", anchor, end, lines };
}

/** @throws {Objection} If the value is present and no marker. */
export function toMarker(value: unknown, separator: string): Marker | undefined {
  if (isUnused(value)) return undefined;
  const marker = typeof value === "string" ? parseMarker(value, separator) : undefined;
  if (marker) return marker;
  throw new Objection(
    "E_BAD_ANCHOR",
    `${JSON.stringify(value).slice(0, 60)} is not an anchor. ` +
      `Copy the letters that begin a row: zoom in zoom:2${separator}text.`,
    /^\d+$/.test(String(value)) ? [Number(value)] : [],
  );
}

/** @throws {Objection} Unless the value is a string that UTF-8 can hold. */
export function toText(value: unknown, field: string): string {
  if (typeof value !== "string") throw malformed(`${field} must be text. Send it as a string.`);
  if (value.isWellFormed()) return value;
  throw malformed(`${field} holds half of a surrogate pair. Send the whole character.`);
}

function malformed(message: string): Objection {
  return new Objection("E_BAD_REQUEST", message);
}
