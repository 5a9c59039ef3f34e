/**
 * Where the grammars of JavaScript and TypeScript accept or group code as the languages do not.
 * They read `a && b!` as `(a && b)!` and `readonly A[] | B` as `readonly (A[] | B)`, and they let
 * `() => a` be an operand. Such a tree gives itself away: a node hangs from one of a higher rank.
 *
 * @module
 */
import { beginsLine } from "../offsets.ts";
import type { FlatTree } from "../parser/flat_tree.ts";
import { type NodeInTree, operatorOf, type Quirks } from "./quirks.ts";

/** The quirks of JavaScript, TypeScript and TSX. */
export const QUIRKS: Quirks = {
  synonyms: [
    ["object", "object_pattern"],
    ["array", "array_pattern", "tuple_type"],
    ["spread_element", "rest_pattern"],
    ["assignment_expression", "assignment_pattern", "required_parameter"],
    ["member_expression", "nested_identifier", "nested_type_identifier"],
  ],
  continuesStatement: /[([`+\-/*<]/,
  isMisread,
};

/** Kinds of value and of type, from those that hold together least. Any other is an atom. */
const RANKS = new Map(
  [
    "arrow_function assignment_expression augmented_assignment_expression yield_expression " +
    "ternary_expression function_type constructor_type conditional_type",
    "binary_expression as_expression satisfies_expression union_type",
    "intersection_type",
    "unary_expression await_expression type_assertion index_type_query readonly_type infer_type",
    "new_expression",
    "member_expression subscript_expression call_expression non_null_expression " +
    "array_type lookup_type optional_type",
  ].flatMap((kinds, rank) => kinds.split(" ").map((kind) => [kind, rank])),
);
const [LOOSEST, ATOM] = [0, 6];
const CAST = /^(as|satisfies)_expression$/;
const LINK = /^(member|subscript|call|non_null)_expression$/;

function isMisread(now: NodeInTree, was: NodeInTree, isCapture: boolean): boolean {
  if (isRefused(now)) return true;
  // A capture that was misread before is safe only where it stays so, as it has not moved.
  if (isCapture) {
    return isLoose(now) !== isLoose(was) || isShortCircuited(now) !== isShortCircuited(was);
  }
  // Whoever turns `a.b` into `a?.b` wants the rest of the chain skipped too.
  const isSameKind = now.tree.kind(now.node) === was.tree.kind(was.node);
  return (isLoose(now) && !(isSameKind && isLoose(was))) ||
    (isShortCircuited(now) && !isShortCircuited(was) && !isSameKind);
}

function rankOf(tree: FlatTree, node: number): number {
  const kind = tree.kind(node);
  const hasArguments = kind === "new_expression" && tree.field(node, "arguments") !== undefined;
  return hasArguments ? ATOM : RANKS.get(kind) ?? ATOM;
}

/** The lowest rank that `child` may have without parentheses. */
function demandOn(tree: FlatTree, child: number, parent: number): number {
  const kind = tree.kind(parent);
  const isFirst = child === parent + 1;
  const isTested = (kind === "ternary_expression" && isFirst) ||
    (kind === "conditional_type" && (isFirst || child === tree.field(parent, "right")));
  if (isTested) return LOOSEST + 1;
  // The grammar ranks `as` and comparisons otherwise than TypeScript, so they are not mixed with others.
  const kinds = [tree.kind(child), kind];
  const isCastMix = kinds.includes("binary_expression") && kinds.some((each) => CAST.test(each));
  const isAngleMix = [child, parent].every((each) =>
    /^([<>]=?|in|instanceof)$/.test(operatorOf(tree, each))
  );
  if (isCastMix || isAngleMix) return rankOf(tree, parent) + 1;
  const isBracketed = !isFirst &&
    /^(subscript_expression|lookup_type|(as|satisfies)_\w+)$/.test(kind);
  return isBracketed ? LOOSEST : RANKS.get(kind) ?? LOOSEST;
}

/** Whether the node would come apart where it stands, in the language's own reading. */
function isLoose({ tree, parents, node }: NodeInTree): boolean {
  const rank = hasMisreadEdge(tree, node) ? LOOSEST : rankOf(tree, node);
  // An operator can reach the node through any others that start or end where it does.
  for (let operand = node; RANKS.has(tree.kind(parents[operand])); operand = parents[operand]) {
    const parent = parents[operand];
    const demand = demandOn(tree, operand, parent);
    const isDirect = operand === node || rankOf(tree, operand) < demand;
    if (isDirect && rank < demand) return true;
    if (tree.starts[parent] < tree.starts[node] && tree.ends[parent] > tree.ends[node]) break;
  }
  return false;
}

/** Whether an operand along either edge of the node hangs from an operator of a higher rank. */
function hasMisreadEdge(tree: FlatTree, node: number): boolean {
  const edges = [
    (parent: number) => tree.field(parent, "constructor") ?? parent + 1,
    (parent: number) => tree.children(parent).at(-1)!,
  ];
  return edges.some((childOf) => {
    for (let parent = node; RANKS.has(tree.kind(parent)); parent = childOf(parent)) {
      if (rankOf(tree, childOf(parent)) < demandOn(tree, childOf(parent), parent)) return true;
    }
    return false;
  });
}

/** Whether the language refuses the node there, or takes it for something else. */
function isRefused(place: NodeInTree): boolean {
  const { tree, node } = place;
  const parent = place.parents[node];
  const [kind, isFirst] = [tree.kind(node), node === parent + 1];
  const operators = [operatorOf(tree, node), operatorOf(tree, parent)];
  if (operators.includes("??") && operators.some((it) => it === "||" || it === "&&")) return true;
  if (operators[1] === "**" && isFirst && /^(unary|await)_expression$/.test(kind)) return true;
  // At the start of a line, it would become the argument of a tag on the line above.
  const isTagged = kind === "template_string" && tree.kind(parent) === "call_expression" &&
    !isFirst;
  return (isTagged && beginsLine(tree.text, tree.starts[node])) || opensStatement(place);
}

/** Whether the node starts with a `{`, `function` or `class` that JavaScript takes for a statement. */
function opensStatement({ tree, parents, node }: NodeInTree): boolean {
  let outer = node;
  while (outer > 0 && outer === parents[outer] + 1 && tree.kind(outer) !== "expression_statement") {
    outer = parents[outer];
  }
  const opening = /^(\{|(async\s+)?function\b|class\b)/
    .exec(tree.text.slice(tree.starts[node], tree.starts[node] + 20))?.[0];
  if (!opening || /statement|declaration/.test(tree.kind(node))) return false;
  return tree.kind(outer) === "expression_statement" ||
    (opening === "{" && tree.kind(parents[outer]) === "arrow_function");
}

/** Whether a `?.` in the node can skip what follows the node, as the `.c` of `a?.b.c`. */
function isShortCircuited({ tree, parents, node }: NodeInTree): boolean {
  const isOptional = (link: number) =>
    tree.children(link).some((child) => /^(optional_chain|\?\.)$/.test(tree.kind(child)));
  let object = node;
  while (tree.kind(parents[object]) === "non_null_expression") object = parents[object];
  const next = parents[object];
  if (object !== next + 1 || !LINK.test(tree.kind(next)) || isOptional(next)) return false;
  for (let link = node; LINK.test(tree.kind(link)); link++) if (isOptional(link)) return true;
  return false;
}
