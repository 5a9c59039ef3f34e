/**
 * Tells where a statement can be removed, or become several, without changing its neighbours.
 *
 * @module
 */
import { beginsLine } from "../offsets.ts";
import { ANONYMOUS, type FlatTree } from "../parser/flat_tree.ts";
import type { TreeMatch } from "../pattern/match.ts";

/** Nodes that hold any number of statements, members or attributes. */
const CONTAINER = new RegExp(
  "block|body|program|module|file|unit|(statement|declaration)_list|compound|case|default|" +
    "section|^(then|else|do|begin|jsx_\\w*element)$",
);

/** The outermost node that holds nothing but `match`, and whether it lies in a container. */
export function statementOf(
  tree: FlatTree,
  parents: Uint32Array,
  match: TreeMatch,
): { node: number; isListed: boolean } {
  const isContainer = (node: number) => node === 0 || CONTAINER.test(tree.kind(node));
  let node = match.node;
  for (let up = parents[node]; !isContainer(up); up = parents[node = up]) {
    if (tree.starts[up] !== match.start) break;
    if (/[^\s;]/.test(tree.text.slice(match.end, tree.ends[up]))) break;
  }
  return { node, isListed: isContainer(parents[node]) };
}

/** Whether `code` has a second statement outside all brackets. */
export function isSeveral(code: string): boolean {
  let flat = code.replace(/"(\\.|[^"\\\n])*"|'(\\.|[^'\\\n])*'|`[^`]*`/g, "_");
  const innermost = /\([^()]*\)|\{[^{}]*\}|\[[^[\]]*\]/g;
  while (flat.search(innermost) !== -1) flat = flat.replace(innermost, "~");
  return /(;\s*|\n)(?!(else|elif|catch|except|finally|end|then|do|fi|done)\b)[\w$*]/.test(flat);
}

/** Whether `match` can be removed, or else replaced by several statements. */
export function hasRoom(
  tree: FlatTree,
  parents: Uint32Array,
  match: TreeMatch,
  isRemoval: boolean,
): boolean {
  const { node, isListed } = statementOf(tree, parents, match);
  if (isRemoval) return isListed || /statement$/.test(tree.kind(node));
  const block = parents[node];
  // In Python's `if a: b()`, a second line would lie outside the block.
  const isInline = tree.kind(block) === "block" && tree.role(block + 1) !== ANONYMOUS &&
    !beginsLine(tree.text, tree.starts[block]);
  const isInShell = /^(command|pipeline)$/.test(tree.kind(node)) &&
    beginsLine(tree.text, match.start);
  return isListed ? !isInline : isInShell && !/^(list|pipeline)$/.test(tree.kind(block));
}
