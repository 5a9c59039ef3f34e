/**
 * The forms in which edits arrive, and their checking. Callers are often models, so nothing about
 * the input's shape is trusted, and an unused field may be empty or null.
 *
 * @module
 */

import { HTML_TAG, type Marker, parseMarker } from "../anchors/marker.ts";
import { Objection } from "../anchors/resolve.ts";

/** An edit with its parts named. */
export interface EditObject {
  /** The file, when it is not the batch's. */
  file_path?: string;
  /** What to do; by default, replace. */
  op?: "replace" | "insert_after" | "insert_before" | "delete";
  /** The line, or the first of a range: `ur`, `ur:2` or `<ur:2>`. */
  anchor?: string;
  /** The last line of a range. */
  end?: string;
  /** The new lines. Line breaks split a string. */
  lines?: string | readonly string[];
  /** Text to replace, within the anchored lines if there are any. */
  old_string?: string;
  /** What replaces it. */
  new_string?: string;
  /** Whether to replace every occurrence; otherwise there must be exactly one. */
  replace_all?: boolean;
}

/**
 * One edit. A string is shorthand: `<ur:2>text` replaces a line, `<D0-k9>text` a range, and
 * `<ur+>text` inserts after a line.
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

/** Replaces, inserts or deletes whole lines. Only an empty file takes one without an anchor. */
export interface LineEdit {
  op: NonNullable<EditObject["op"]>;
  anchor?: Marker;
  end?: Marker;
  lines: string[];
  /** Whether it came as a string such as `<ur>text`. */
  isShorthand?: boolean;
}

/** Replaces literal text. */
export interface TextEdit {
  op: "text";
  anchor?: Marker;
  end?: Marker;
  oldString: string;
  newString: string;
  replaceAll: boolean;
}

const FIELDS = [
  "file_path",
  "op",
  "anchor",
  "end",
  "lines",
  "old_string",
  "new_string",
  "replace_all",
];
const OPERATIONS = ["replace", "insert_after", "insert_before", "delete"];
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
export function parseEdit(item: Edit, separator: string): LineEdit | TextEdit {
  const fields = typeof item === "string" ? expandShorthand(item) : item;
  if (typeof fields !== "object" || fields === null || Array.isArray(fields)) {
    throw malformed(
      'An edit is "<ur>new text", "<ur-k9>new text", "<ur+>inserted after", or an object such as ' +
        '{"op":"insert_before","anchor":"ur","lines":"text"}.',
    );
  }
  const used = Object.entries(fields).filter(([, value]) => !isUnused(value)).map(([key]) => key);
  const unknown = used.find((key) => !FIELDS.includes(key));
  if (unknown) throw malformed(`Unknown field "${unknown}". Use ${FIELDS.join(", ")}.`);
  if (used.includes("file_path")) toText(fields.file_path, "file_path");

  const op = fields.op || "replace";
  if (!OPERATIONS.includes(op)) {
    throw malformed(`Unknown op ${JSON.stringify(op)}. Use ${OPERATIONS.join(", ")}.`);
  }
  const anchor = toMarker(fields.anchor, separator);
  const end = toMarker(fields.end, separator);
  if (end && !anchor) throw malformed("end needs an anchor. Name the range's first line too.");

  if (used.includes("old_string") || used.includes("new_string")) {
    if (op !== "replace" || used.includes("lines")) {
      throw malformed("old_string and new_string go with neither op nor lines. Send one form.");
    }
    if (!used.includes("old_string")) {
      throw malformed("new_string needs old_string. To replace whole lines, send lines.");
    }
    const oldString = toText(fields.old_string, "old_string");
    const newString = toText(fields.new_string, "new_string");
    return {
      op: "text",
      anchor,
      end,
      oldString,
      newString,
      replaceAll: fields.replace_all === true,
    };
  }

  if (op === "delete") {
    if (used.includes("lines")) throw malformed("delete takes no lines. To replace, leave out op.");
    return { op, anchor, end, lines: [] };
  }
  if (op !== "replace" && end && end.anchor !== anchor?.anchor) {
    throw malformed(`${op} takes one anchor. Leave out end.`);
  }
  if (!used.includes("lines") && fields.lines !== "") {
    throw malformed('lines is missing. Send the new text, or op "delete" to remove lines.');
  }
  const lines = [fields.lines].flat().flatMap((line) => toText(line, "lines").split(/\r?\n/));
  return { op, anchor, end, lines, isShorthand: typeof item === "string" };
}

function expandShorthand(item: string): EditObject | undefined {
  const [head, anchor, end, plus] = SHORTHAND.exec(item) ?? [];
  if (!head) return undefined;
  const lines = item.slice(head.length);
  // Indentation follows an anchor, never a tag.
  if (!end && !plus && HTML_TAG.test(anchor.toLowerCase()) && !/^(\t| {2})/.test(lines)) {
    throw malformed(
      `${head} may be an HTML tag or an anchor. Begin the item with the row's whole marker, ` +
        `as in "<ur:2>${head}…".`,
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
      `Copy the letters that begin a row: ur in ur:2${separator}text.`,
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
