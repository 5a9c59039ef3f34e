import { beginsLine, lineFinder } from "../offsets.ts";
import type { FlatTree } from "../parser/flat_tree.ts";

/** The lines that begin inside a string, in order. Indenting one would change the string. */
export function linesInStrings(tree: FlatTree): number[] {
  const lineAt = lineFinder(tree.text);
  const lines: number[] = [];
  for (let node = 0; node < tree.size; node++) {
    const kind = tree.kind(node);
    if (!tree.isVerbatim(node) && kind !== "heredoc_end") continue;
    const start = tree.starts[node];
    // A here-document has no quote before its first line, and its last must not move either.
    const startsInside = kind.startsWith("heredoc_") && beginsLine(tree.text, start);
    const first = Math.max(lineAt(start) + (startsInside ? 0 : 1), (lines.at(-1) ?? 0) + 1);
    for (let line = first; line <= lineAt(tree.ends[node] - 1); line++) lines.push(line);
    node = tree.next[node] - 1;
  }
  return lines;
}
