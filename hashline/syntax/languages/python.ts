import { binding, by } from "./declarations.ts";
import type { Definition } from "./definition.ts";
import { HEADER } from "./dialect.ts";
import { findOverlooked } from "./python_errors.ts";
import { type NodeInTree, operatorOf } from "./quirks.ts";

/** Python. */
export const PYTHON: Definition = {
  name: "python",
  aliases: ["py"],
  extensions: [".py", ".pyi", ".pyw"],
  dialect: {
    contexts: [
      { code: "try:\n  pass\n…", only: /^(except|finally)\b/ },
      { code: "if _:\n  pass\n…", only: /^(elif|else)\b/ },
      { code: "…" },
      { code: "_: …", only: /[\]|.]/, also: /[\]|.]/ },
      { code: "_(…)", also: /^[\w$]+=[^\s=]/ },
      { code: "{…}", also: /^["'].*:/ },
      { code: "…\ndef _(): pass", only: /^@/ },
      { code: "…: pass", only: HEADER },
      { code: "…(): pass", only: HEADER },
      { code: "try:\n  pass\n…: pass", only: /^except\b/ },
      { code: "match _:\n …", only: /^case\b/ },
    ],
    spellings: ["…: _"],
  },
  quirks: {
    synonyms: [
      ["subscript", "generic_type"],
      ["attribute", "member_type", "dotted_name"],
      ["binary_operator", "union_type"],
      ["tuple", "tuple_pattern", "expression_list", "pattern_list"],
      ["list", "list_pattern"],
      ["list_splat", "list_splat_pattern", "splat_type"],
      ["dictionary_splat", "dictionary_splat_pattern"],
      ["keyword_argument", "default_parameter"],
    ],
    transparent: ["type_parameter"],
    isMisread,
  },
  declarations: {
    function_definition: "function",
    class_definition: "class",
    assignment: binding("left", "right", "variable"),
    type_alias_statement: by("type", "left"),
  },
  findOverlooked,
  isDivisible: true,
  reader: () => import("../readers/python.ts"),
};

/** What may hold a `*a`. The grammar lets it stand wherever a value can. */
const UNPACKS = /^(argument_list|list|set|tuple|expression_list|subscript|pattern_list)$/;
const OPERATION = /_operator$|^(await|attribute|call|subscript|conditional_expression)$/;

/** Whether the node is in an f-string and holds its quote, a backslash or a break: new in 3.12. */
function strainsString({ tree, parents, node }: NodeInTree): boolean {
  for (let outer = parents[node]; outer > 0; outer = parents[outer]) {
    if (tree.kind(outer) !== "interpolation") continue;
    const quote = tree.textOf(parents[outer] + 1).replace(/^\w*/, "");
    const banned = [quote, "\\", ...quote.length === 1 ? ["\n"] : []];
    if (banned.some((text) => tree.textOf(node).includes(text))) return true;
  }
  return false;
}

function isMisread(now: NodeInTree, was: NodeInTree): boolean {
  if (strainsString(now) && !strainsString(was)) return true;
  const { tree, parents, node } = now;
  const parent = parents[node];
  const [kind, parentKind] = [tree.kind(node), tree.kind(parent)];
  if (kind === "list_splat") return !UNPACKS.test(parentKind);
  if (kind === "named_expression") {
    return !/^(parenthesized_expression|argument_list|list|set|tuple|(if|while)_statement|elif_clause)$/
      .test(parentKind);
  }
  // The grammar ranks `^` above `&`, and Python below.
  const operators = [operatorOf(tree, node), operatorOf(tree, parent)];
  if (operators.includes("^") && operators.includes("&")) return true;
  const isLast = tree.next[node] === tree.next[parent];
  if (parentKind === "conditional_expression" && isLast) return false;
  const isOperand = OPERATION.test(parentKind) &&
    (parentKind !== "subscript" || node === parent + 1);
  return isOperand && /^(lambda|conditional_expression)$/.test(kind);
}
