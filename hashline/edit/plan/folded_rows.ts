/**
 * A row such as `zoom:12-40|function total() {` stands for a declaration, but its anchor names one
 * line. While the agent has not seen the lines beside it, an edit that may mean either is refused.
 * The refusal shows those lines, so the same edit then works on the one line.
 *
 * @module
 */

import { firstMissing, includes } from "../../anchors/ranges.ts";
import { Objection, type Resolver } from "../../anchors/resolve.ts";
import { lineRange } from "../../anchors/show.ts";
import type { Declaration } from "../../hooks.ts";
import { nameOf } from "../../read/declarations.ts";
import { depthOf } from "./blank_lines.ts";
import type { Outlines } from "./outlines.ts";
import type { LineRange } from "./plan.ts";
import type { LineEdit, MoveEdit, TextEdit } from "./request.ts";

/** An agent that has seen this many lines below a row did not see it folded. */
const UNFOLDED_LINES = 20;
/** How a comment or decorator begins, and no declaration does. */
export const PREAMBLE = /^\s*[^\w\s]/;
/** The end of a line that the next must continue, perhaps with a comment. */
const OPENS = /(?:[{([:,=]|=>|\b(?:do|then|where))\s*(?:(?:#|\/\/).*)?$/;

/** A declaration of which the agent has seen the header and not the body. */
export interface Folded extends Declaration {
  /** The first line of its body that no outline shows. */
  inside: number;
}

/** The declaration that a line is the header of, if the agent has not seen into it. */
export async function findFolded(
  outlines: Outlines,
  resolver: Resolver,
  line: number,
): Promise<Folded | undefined> {
  const { document, seen } = resolver;
  const unseen = firstMissing(seen.known, line + 1);
  if (unseen > Math.min(document.lines.count, line + UNFOLDED_LINES)) return undefined;
  const all = await outlines.orNone(document);
  const declaration = all.find((each) => each.line === line && each.endLine > line);
  if (!declaration) return undefined;
  const headers = new Set(all.filter(({ local }) => !local).map((each) => each.line));
  let inside = line + 1;
  while (inside < declaration.endLine && headers.has(inside)) inside++;
  return wasSeen(resolver, inside) ? undefined : { ...declaration, inside };
}

/** @throws {Objection} If an edit by anchors may mean a declaration where it names one line. */
export async function assertNotFolded(
  outlines: Outlines,
  resolver: Resolver,
  edit: LineEdit | MoveEdit | TextEdit,
  [first, last]: LineRange,
): Promise<void> {
  // This is asked first, as an outline costs a parse of the whole file.
  const isClear = meansOneLine(edit, resolver.document.lines.at(last));
  const folded = isClear ? undefined : await findFolded(outlines, resolver, last);
  if (folded) {
    const forAll = first === last
      ? `"symbol":"${nameOf(folded)}" in place of anchor, and file_path`
      : `the anchor of line ${folded.endLine} as end`;
    throw foldedRow(folded, forAll);
  }

  const partsPreamble = edit.op === "move" ||
    (edit.op === "insert_before" && !edit.lines.every((line) => PREAMBLE.test(line)));
  if (!partsPreamble || first === 1 || wasSeen(resolver, first - 1)) return;
  const all = await outlines.orNone(resolver.document);
  const below = all.find(({ commentLine, line }) => line === first && commentLine < line);
  if (!below) return;
  throw new Objection(
    "E_AMBIGUOUS",
    `This would part ${nameOf(below)} from its comment or decorators. Send the anchor of line ` +
      `${below.commentLine}, or resend if that is meant.`,
    [below.commentLine, first - 1, first],
  );
}

/** @param forAll What to send for the whole declaration. */
export function foldedRow(folded: Folded, forAll: string): Objection {
  const { commentLine, line, inside, endLine } = folded;
  return new Objection(
    "E_AMBIGUOUS",
    `Line ${line} only begins ${nameOf(folded)} (${line}-${endLine}). For all of it, send ` +
      `${forAll}. For that one line, resend.`,
    [commentLine, line - 1, ...lineRange(line, inside), endLine].filter((at) => at >= commentLine),
  );
}

/** Whether an edit makes sense of a header, and none of its whole declaration. */
function meansOneLine(edit: LineEdit | MoveEdit | TextEdit, header: string): boolean {
  if (edit.op === "text") return !edit.replaceAll;
  if (edit.op === "insert_before") return true;
  const written = "lines" in edit ? edit.lines.filter((line) => line.trim()) : [];
  if (written.length === 0) return false;
  if (edit.op === "insert_after") return depthOf(written[0]) > depthOf(header);
  if (OPENS.test(header)) return OPENS.test(written.at(-1)!);
  return written.slice(0, -1).every((line) => PREAMBLE.test(line));
}

function wasSeen({ seen }: Resolver, line: number): boolean {
  return includes(seen.known, line) || includes(seen.anchored, line);
}
