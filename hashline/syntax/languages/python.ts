import type { Node } from "web-tree-sitter";
import { beginsLine } from "../offsets.ts";
import { binding, by } from "./declarations.ts";
import type { Definition, Report } from "./definition.ts";
import { HEADER } from "./dialect.ts";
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
};

const HEADERS = [
  ...["if", "for", "while", "try"].map((keyword) => `${keyword}_statement`),
  ...["elif", "else", "except", "finally"].map((keyword) => `${keyword}_clause`),
  "decorator",
  "function_definition",
  "class_definition",
];

function findOverlooked(root: Node, text: string, report: Report): void {
  const nodes = root.descendantsOfType(["block", ...HEADERS]);
  for (const block of [root, ...nodes.filter(({ type }) => type === "block")]) {
    const statements = block.namedChildren.filter((child) => child.type !== "comment");
    if (block.type === "block" && statements.length === 0) {
      report(block.parent!, "expected an indented block");
    }
    let expected = block.type === "block" ? undefined : "";
    for (const statement of statements) {
      const { startIndex, startPosition } = statement;
      const start = startIndex - startPosition.column;
      const isContinued = /\\\r?\n$/.test(text.slice(Math.max(0, start - 3), start));
      if (isContinued || !beginsLine(text, startIndex)) continue;
      const indent = text.slice(start, startIndex);
      expected ??= indent;
      if (indent !== expected) {
        report(statement, "unexpected indentation");
        break;
      }
    }
  }
  checkClauses(nodes.filter(({ type }) => type !== "block"), report);
}

/** It goes by columns alone, as asking each statement for its children takes several times longer. */
function checkClauses(headers: readonly Node[], report: Report): void {
  /** The latest statement or clause at each depth. */
  const open: Node[] = [];
  const closeFrom = (column: number) => {
    while (open.length > 0 && open.at(-1)!.startPosition.column >= column) {
      const last = open.pop()!;
      if (last.type === "try_statement") report(last, 'missing "except" or "finally"');
    }
  };
  let decorator: number | undefined;
  for (const node of headers) {
    const { type, startPosition: { column } } = node;
    if (type.endsWith("_clause")) {
      closeFrom(column + 1);
      const owner = open.pop();
      if (owner?.startPosition.column !== column) report(node, "unexpected indentation");
    } else closeFrom(column);
    if ((decorator ?? column) !== column) report(node, "unexpected indentation");
    decorator = type === "decorator" ? column : undefined;
    open.push(node);
  }
  closeFrom(0);
}

/** What may hold a `*a`. The grammar lets it stand wherever a value can. */
const UNPACKS = /^(argument_list|list|set|tuple|expression_list|subscript|pattern_list)$/;
const OPERATION = /_operator$|^(await|attribute|call|subscript|conditional_expression)$/;

function isMisread({ tree, parents, node }: NodeInTree): boolean {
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
