/**
 * Reads tree-sitter's own trees, which exist only in workers.
 *
 * @module
 */
import type { Node, Tree } from "web-tree-sitter";

/** The nodes that the parser skipped or supplied, in document order. */
export function errorNodes(tree: Tree): Node[] {
  const found: Node[] = [];
  const pending = tree.rootNode.hasError ? [tree.rootNode] : [];
  for (let node = pending.pop(); node; node = pending.pop()) {
    const faulty = node.children.filter((child) => child.hasError);
    // With no faulty child, what is missing is a token that the grammar hides.
    if (node.isError || faulty.length === 0) found.push(node);
    for (const child of faulty.reverse()) pending.push(child);
  }
  return found;
}

/** The children of `node`, less its comments. */
export function codeIn(node: Node): Node[] {
  return node.children.filter((child) => child.type !== "comment");
}
