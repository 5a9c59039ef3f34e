import type { FlatTree } from "../parser/flat_tree.ts";

/** A node, with the means to look around it. */
export interface NodeInTree {
  readonly tree: FlatTree;
  readonly parents: Uint32Array;
  readonly node: number;
}

/** Where a grammar's tree is not the whole truth about the meaning of rewritten code. */
export interface Quirks {
  /** Groups of kinds that are the same code in different places, as a value and as a type. */
  readonly synonyms?: readonly (readonly string[])[];
  /** Kinds that only one of two synonyms has among its children. Their own children count instead. */
  readonly transparent?: readonly string[];
  /** The characters with which a line carries on the statement above, if that has no semicolon. */
  readonly continuesStatement?: RegExp;
  /**
   * Whether the language refuses, or groups otherwise, what the grammar took for one node.
   *
   * @param now A capture or a whole replacement, in the new tree.
   * @param was The same capture, or the match, in the old tree.
   */
  readonly isMisread?: (now: NodeInTree, was: NodeInTree, isCapture: boolean) => boolean;
}

/** The operator of `node`; empty unless it is a binary operation. */
export function operatorOf(tree: FlatTree, node: number): string {
  if (!tree.kind(node).startsWith("binary_")) return "";
  const operator = tree.field(node, "operator");
  return operator === undefined ? "" : tree.textOf(operator);
}
