import type { Declaration } from "../../hooks.ts";
import { lineFinder } from "../offsets.ts";
import type { FlatTree } from "../parser/flat_tree.ts";

/** Pieces parsed again for one outline. */
const MAX_PIECES = 300;

/** A line that closes something at the left margin. */
const CLOSER = /^(\}\)?;?|end)[ \t]*\r?\n/gm;

/**
 * Adds to `declarations` those that a syntax error hid. One construct that the grammar cannot read
 * may cost the rest of the file, so the top-level pieces there are outlined one by one.
 */
export async function salvage(
  tree: FlatTree,
  declarations: Declaration[],
  outlineOf: (text: string) => Promise<Declaration[]>,
): Promise<Declaration[]> {
  if (tree.errors.length === 0) return declarations;
  const { text } = tree;
  const errors: number[] = [];
  for (let node = 0; node < tree.size; node++) {
    if (tree.kind(node) !== "ERROR") continue;
    errors.push(node);
    node = tree.next[node] - 1;
  }
  if (errors.length === 0) return declarations;

  const lineAt = lineFinder(text);
  const known = new Set(declarations.map(({ line }) => line));
  const edges = [0, ...[...text.matchAll(CLOSER)].map((match) => match.index + match[0].length)];
  const pieces = edges.map((start, at) => ({ start, end: edges[at + 1] ?? text.length }));
  let next = 0;
  const lost = pieces.filter(({ end }) => {
    while (next < errors.length && tree.ends[errors[next]] < end - 1) next++;
    return next < errors.length && tree.starts[errors[next]] < end;
  });
  const found = await Promise.all(
    lost.slice(0, MAX_PIECES).map(async ({ start, end }) => {
      const above = lineAt(start) - 1;
      return (await outlineOf(text.slice(start, end))).map((each) => ({
        ...each,
        commentLine: each.commentLine + above,
        line: each.line + above,
        endLine: each.endLine + above,
      }));
    }),
  );
  return [...declarations, ...found.flat().filter(({ line }) => !known.has(line))]
    .sort((a, b) => a.line - b.line);
}
