/**
 * Judges code in the places where a grammar gives it no tree: strings, comments, words and the
 * arguments of Rust's macros.
 *
 * @module
 */
import { ANONYMOUS, COMMENT } from "../parser/flat_tree.ts";
import type { Shape } from "./shape.ts";
import type { PlacedPart, PlacedReplacement } from "./writer.ts";

/**
 * Whether a capture lies wholly in a string, comment or word that the rewrite itself wrote, as in
 * `"$A"`, `// $A` and `get$A`.
 */
export function liesInText(shape: Shape, part: PlacedPart, owner: PlacedReplacement): boolean {
  const { tree, parents } = shape;
  const { text } = tree;
  const smallest = shape.covering(part);
  let node = smallest;
  const isText = (each: number) => tree.isVerbatim(each) || tree.role(each) === COMMENT;
  while (node > 0 && isText(parents[node])) node = parents[node];
  const [start, end] = [tree.starts[node], tree.trimmedEnd(node)];
  if (!part.part.binding || (start >= part.start && end <= part.end)) return false;
  if (!isText(node)) {
    const isWord = /^[\p{L}\p{N}_$-]+$/u.test(tree.textOf(node)) || tree.kind(node) === "jsx_text";
    return tree.isLeaf(node) && isWord && start >= owner.start && end <= owner.end;
  }
  // A string that was open before the match holds text that the pattern captured as text.
  const isOpenedByCapture = owner.parts.some((other) => other.start <= start && start < other.end);
  if (isOpenedByCapture || start < owner.start) return false;
  // `a/$P` with `*p` opens a comment that nobody wrote.
  if (tree.role(node) === COMMENT) return part.start - start > 1 || text[start] === "#";
  // In a template string, `${a}` is no longer text.
  return tree.children(smallest).every((child) =>
    tree.isLeaf(child) || tree.isVerbatim(child) ||
    tree.ends[child] <= part.start || tree.starts[child] >= part.end
  );
}

/** Whether code such as `*p` now follows a slash. A grammar overlooks a comment that never ends. */
export function opensComment(shape: Shape, { start }: { start: number }): boolean {
  const { text } = shape.tree;
  const slash = shape.spanOf({ start: start - 1, end: start });
  return text[start - 1] === "/" && /[/*]/.test(text[start] ?? "") && slash.start < slash.end;
}

/** Whether `tokens` in a macro hold together: they are a whole argument, or have no operator. */
export function standsAmongTokens(shape: Shape, tokens: readonly number[]): boolean {
  const { tree } = shape;
  const { previous, gap: gapBefore } = shape.around(shape.start(tokens[0]));
  const { next, gap: gapAfter } = shape.around(shape.end(tokens.at(-1)!));
  const opens = "([{,".includes(previous) || gapBefore.includes(";");
  const closes = ")]},".includes(next) || gapAfter.includes(";");
  const isOperator = (node: number, at: number) =>
    tree.role(node) === ANONYMOUS && !/^(\.|::|\?|await|')$/.test(tree.kind(node)) &&
    (at === 0 || tree.kind(node) !== "!");
  return tokens.length === 1 || (opens && closes) || !tokens.some(isOperator);
}
