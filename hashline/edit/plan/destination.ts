/**
 * Decides where moved lines go, with regard to the declarations there.
 *
 * @module
 */

import { Objection } from "../../anchors/resolve.ts";
import type { Declaration } from "../../hooks.ts";
import { findSymbol, nameOf } from "../../read/declarations.ts";
import { depthOf } from "./blank_lines.ts";
import { findFolded, foldedRow, PREAMBLE } from "./folded_rows.ts";
import type { Outlines } from "./outlines.ts";
import type { FilePlan, LineRange } from "./plan.ts";
import type { MoveEdit } from "./request.ts";

/** A file whose code stands in `<script>`. */
const COMPONENT = /\.(vue|svelte)$/;

/** Where moved lines go: beside a line, or without one to the file's end. */
export interface Destination {
  plan: FilePlan;
  beside?: { side: "after" | "before"; line: number };
  /** The lines of the declaration that they go next to, if they do. */
  neighbour?: LineRange;
}

/** The lines that an edit moves. */
export interface Moving {
  source: FilePlan;
  range: LineRange;
  edit: MoveEdit;
}

/** The place above a declaration's comment and decorators, or below its last line. */
export function besideDeclaration(
  plan: FilePlan,
  side: "after" | "before",
  neighbour: LineRange,
): Destination {
  return { plan, beside: { side, line: neighbour[side === "after" ? 1 : 0] }, neighbour };
}

/** The end of a file's code, next to its last declaration. In a component, markup may follow. */
export async function atEnd(outlines: Outlines, plan: FilePlan): Promise<Destination> {
  const last = (await outlines.orNone(plan.document)).findLast(({ depth }) => depth === 0);
  const neighbour = last && linesOf(last);
  const { path, lines } = plan.document;
  const scriptEnd = COMPONENT.test(path) ? lines.text.lastIndexOf("\n</script>") : -1;
  if (scriptEnd < 0) return { plan, neighbour };
  return { plan, beside: { side: "after", line: lines.lineAt(scriptEnd) }, neighbour };
}

/**
 * The place that an anchor means. A declaration's header stands for all of it, unless the lines
 * are meant to go inside.
 *
 * @throws {Objection} If that is in doubt, or the lines would land among its comment or decorators.
 */
export async function besideLine(
  outlines: Outlines,
  { plan, side, line }: { plan: FilePlan; side: "after" | "before"; line: number },
  moving: Moving,
): Promise<Destination> {
  const { source, range, edit } = moving;
  const all = await outlines.orNone(plan.document);
  const listed = all.filter(({ local }) => !local);
  const exactly: Destination = { plan, beside: { side, line } };
  const beside = (declaration: Declaration) => besideDeclaration(plan, side, linesOf(declaration));
  const moved = source.document.lines.slice(range[0], range[1] - range[0] + 1);
  const depth = depthOf(moved.find((text) => text.trim()) ?? "");
  const depthAt = (at: number) => depthOf(plan.document.lines.at(at));

  const next = side === "after" ? line + 1 : line;
  const parted = all.find((each) => each.commentLine < next && next <= each.line);
  if (parted) {
    if (!edit.symbol && await isPreamble(outlines, moving, moved)) return exactly;
    if (side === "before") return beside(parted);
    throw new Objection(
      "E_AMBIGUOUS",
      `That would part ${nameOf(parted)} from its comment or decorators. Send before with the ` +
        `anchor of line ${parted.commentLine}, or after with that of line ${parted.endLine}.`,
      [parted.commentLine, parted.line, parted.endLine],
    );
  }
  if (side === "before") {
    const below = listed.find(({ commentLine }) => commentLine === line);
    return below ? beside(below) : exactly;
  }

  const couldBeSibling = !edit.indent && depth <= depthAt(line);
  const folded = await findFolded(outlines, plan.resolver, line);
  if (folded) {
    if (couldBeSibling) return beside(folded);
    throw foldedRow(folded, `the anchor of line ${folded.endLine} as after`);
  }
  const opened = listed.find((each) => each.line === line && each.endLine > line);
  if (opened) {
    const members = listed.filter((each) => each.line > line && each.line <= opened.endLine);
    if (members.length) return { ...exactly, neighbour: linesOf(members[0]) };
    return edit.symbol && couldBeSibling ? beside(opened) : exactly;
  }
  // Without braces, a class and its last method end on one line. The lines keep their depth if they can.
  // A symbol is indented anew, so there it is the nesting that counts, whatever each file's style.
  const [own] = edit.symbol ? findSymbol(await outlines.orNone(source.document), edit.symbol) : [];
  const distance = (each: Declaration) =>
    Math.abs(own ? each.depth - own.depth : depthAt(each.line) - depth);
  const [above] = listed.filter(({ endLine }) => endLine === line)
    .sort((a, b) => distance(a) - distance(b));
  return above ? beside(above) : exactly;
}

/** Whether moved lines are themselves comments or decorators, which may join others. */
async function isPreamble(
  outlines: Outlines,
  { source, range: [first, last] }: Moving,
  moved: readonly string[],
): Promise<boolean> {
  if (moved.every((text) => PREAMBLE.test(text))) return true;
  const all = await outlines.orNone(source.document);
  return all.some(({ commentLine, line }) => commentLine <= first && last < line);
}

function linesOf({ commentLine, endLine }: Declaration): LineRange {
  return [commentLine, endLine];
}
