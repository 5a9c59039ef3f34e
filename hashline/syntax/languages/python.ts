import type { Node } from "web-tree-sitter";
import { beginsLine } from "../offsets.ts";
import { binding, by } from "./declarations.ts";
import type { Definition, Report } from "./definition.ts";
import { HEADER } from "./dialect.ts";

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
