/**
 * Tells which matches are statements.
 *
 * @module
 */
import { COMMENT, type FlatTree } from "../parser/flat_tree.ts";
import type { TreeMatch } from "../pattern/match.ts";

/** Nodes that hold any number of statements, members or attributes. */
const CONTAINER = new RegExp(
  "block|body|program|module|file|unit|(statement|declaration)_list|compound|case|default|" +
    "section|^(then|else|do|begin|jsx_\\w*element)$",
);

/** Whether `node` holds any number of statements, members or attributes. */
export function isContainer(tree: FlatTree, node: number): boolean {
  return node === 0 || CONTAINER.test(tree.kind(node));
}

/** The outermost node that holds nothing but `match`, and whether it lies in a container. */
export function statementOf(
  tree: FlatTree,
  parents: Uint32Array,
  match: TreeMatch,
): { node: number; isListed: boolean } {
  let node = match.node;
  for (; !isContainer(tree, parents[node]); node = parents[node]) {
    const up = parents[node];
    if (tree.starts[up] !== match.start) break;
    // Where a semicolon is left out, a grammar may count a comment on the same line in.
    const goesOn = tree.children(up).some((child) =>
      tree.ends[child] > match.end && child !== node && tree.role(child) !== COMMENT &&
      /[^\s;]/.test(tree.textOf(child))
    );
    if (goesOn) break;
  }
  return { node, isListed: isContainer(tree, parents[node]) };
}

/** Whether `match` is a whole statement or member, so that removing it leaves no hole. */
export function canRemove(tree: FlatTree, parents: Uint32Array, match: TreeMatch): boolean {
  const { node, isListed } = statementOf(tree, parents, match);
  return isListed || tree.kind(node).endsWith("statement");
}

/** Whether `code` seems to have a second statement outside all brackets. It only names a cause. */
export function isSeveral(code: string): boolean {
  let depth = 0;
  let outermost = "";
  for (const character of code) {
    if (")]}".includes(character)) depth--;
    if (depth <= 0) outermost += character;
    if ("([{".includes(character)) depth++;
  }
  return /(; *|\n)(?!(else|elif|catch|except|finally|end|then|do|fi|done)\b)[\w$*]/.test(outermost);
}
