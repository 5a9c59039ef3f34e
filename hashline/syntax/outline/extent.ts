/**
 * How far a declaration reaches, and whether its lines can be changed without harm to other code.
 *
 * @module
 */
import { COMMENT, type FlatTree } from "../parser/flat_tree.ts";

/** Nodes that belong to the one declaration that they hold: `export`, decorators, `const … ;`. */
const WRAPPER = new RegExp(
  "^(export_statement|decorated_definition|expression_statement|declaration_command|" +
    "linkage_specification|(ambient|template|lexical|variable|type|const|var)_declaration)$",
);
/** Statements that can declare several names: `int a, b;`, `var a, b = 1, 2`. */
const LISTS_NAMES =
  /^((field|constant|const|property|variable)_declaration|declaration|type_definition|\w+_spec)$/;
const CHAIN = /^(assignment|assignment_expression|sequence_expression)$/;
/** What may precede a declaration on its line: comments, decorators, and words such as `private`. */
const LEAD = /\/\*.*?\*\/|@[\w.]+(\(.*\))?|#\[.*\]|\b(?!(else|do|then|begin)\b)\w+\s|\s/g;
/** What may follow one. */
const TRAIL = /^[\s,;]*(\/\*((?!\*\/).)*\*\/[\s,;]*)*((\/\/|#|--).*)?\s*$/;
/** More than this before or after a declaration, on its line, is taken for code. */
const MAX_ASIDE = 300;

/** The outermost node that holds nothing but the declaration at `node`. */
export function widen(tree: FlatTree, parents: Uint32Array, node: number): number {
  while (isWrapped(tree, parents, node) && !hasCommaBeside(tree, parents, node)) {
    node = parents[node];
  }
  return node;
}

/** The offset just past `whole`, a widened declaration. A Ruby heredoc lies outside its node. */
export function endOf(tree: FlatTree, whole: number): number {
  const next = tree.next[whole];
  const isHeredoc = next < tree.size && tree.kind(next) === "heredoc_body" &&
    tree.textOf(whole).includes("<<");
  return tree.trimmedEnd(isHeredoc ? next : whole);
}

/**
 * Whether the declaration at `node` is one of several in a statement, as `a` is in `int a, b;`, or
 * shares a line with other code, as it does in `a = 1; run()`.
 */
export function isEntangled(
  tree: FlatTree,
  parents: Uint32Array,
  node: number,
  whole: number,
): boolean {
  if (isWrapped(tree, parents, whole) || CHAIN.test(tree.kind(parents[whole]))) return true;
  const value = tree.field(node, "right");
  if (value !== undefined && CHAIN.test(tree.kind(value))) return true;
  if (listsNames(tree, node)) return true;

  const { text } = tree;
  const [start, end] = [tree.starts[whole], endOf(tree, whole)];
  const before = text.slice(Math.max(0, start - MAX_ASIDE), start);
  const [after] = text.slice(end, end + MAX_ASIDE).split("\n", 1);
  return before.slice(before.lastIndexOf("\n") + 1).replace(LEAD, "") !== "" ||
    !TRAIL.test(after.trimEnd());
}

function isWrapped(tree: FlatTree, parents: Uint32Array, node: number): boolean {
  const up = parents[node];
  if (!WRAPPER.test(tree.kind(up))) return false;
  // A Go group, `const (…)`, has a comment of its own and many members.
  const second = tree.next[up + 1];
  return second === tree.next[up] || tree.kind(second) !== "(";
}

function hasCommaBeside(tree: FlatTree, parents: Uint32Array, node: number): boolean {
  const past = tree.next[parents[node]];
  let [previous, next] = [node - 1, tree.next[node]];
  while (tree.role(previous) === COMMENT) previous--;
  while (next < past && tree.role(next) === COMMENT) next = tree.next[next];
  return tree.kind(previous) === "," || (next < past && tree.kind(next) === ",");
}

function listsNames(tree: FlatTree, node: number): boolean {
  return LISTS_NAMES.test(tree.kind(node)) &&
    tree.children(node).some((child) => tree.kind(child) === "," || listsNames(tree, child));
}
