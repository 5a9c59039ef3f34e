/**
 * Finds the usual results of a bad edit that a grammar lets through.
 *
 * @module
 */
import type { Node, Tree } from "web-tree-sitter";
import { beginsLine } from "./_lines.ts";
import type { ErrorSpan } from "./_syntax_errors.ts";

type Report = (node: Node, message: string) => void;

const PYTHON_HEADERS = [
  ...["if", "for", "while", "try"].map((keyword) => `${keyword}_statement`),
  ...["elif", "else", "except", "finally"].map((keyword) => `${keyword}_clause`),
  "decorator",
  "function_definition",
  "class_definition",
];

const RULES = new Map(Object.entries({ python, bash, go, ruby, json }));

/** The errors in `tree`, in which the grammar of `language` found none. */
export function findOverlooked(tree: Tree, text: string, language: string): ErrorSpan[] {
  const errors: ErrorSpan[] = [];
  RULES.get(language)?.(tree.rootNode, text, ({ startPosition: { row } }, message) => {
    errors.push({ line: row + 1, endLine: row + 1, message });
  });
  return errors.sort((a, b) => a.line - b.line);
}

function codeIn(node: Node): Node[] {
  return node.children.filter((child) => child.type !== "comment");
}

function python(root: Node, text: string, report: Report): void {
  const nodes = root.descendantsOfType(["block", ...PYTHON_HEADERS]);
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
      if (indent !== (expected ??= indent)) {
        report(statement, "unexpected indentation");
        break;
      }
    }
  }
  pythonClauses(nodes.filter(({ type }) => type !== "block"), report);
}

/** It goes by columns alone, as asking each statement for its children takes several times longer. */
function pythonClauses(headers: readonly Node[], report: Report): void {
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
      if (open.pop()?.startPosition.column !== column) report(node, "unexpected indentation");
    } else closeFrom(column);
    if ((decorator ?? column) !== column) report(node, "unexpected indentation");
    decorator = type === "decorator" ? column : undefined;
    open.push(node);
  }
  closeFrom(0);
}

function bash(root: Node, text: string, report: Report): void {
  const keyword = /(then|elif|else|fi|do|done|esac|\})(?![^\s;])/y;
  for (const name of root.descendantsOfType("command_name")) {
    keyword.lastIndex = name.startIndex;
    const word = keyword.exec(text)?.[0];
    if (word) report(name, `unexpected \`${word}\``);
  }
  const empty = /(?<![^\s;])(then|else|do|\{)\s(?:\s|#.*\n)*(?=(fi|done|else|elif)\b|\})/g;
  for (const { 1: opener, index } of text.matchAll(empty)) {
    const node = root.descendantForIndex(index, index + opener.length);
    if (node?.type === opener) report(node, "expected a command");
  }
}

function go(root: Node, text: string, report: Report): void {
  for (const list of root.descendantsOfType(["argument_list", "parameter_list", "literal_value"])) {
    if (!beginsLine(text, list.endIndex - 1)) continue;
    const last = codeIn(list).at(-2);
    if (last?.isNamed) report(last, 'missing ","');
  }
}

function ruby(root: Node, text: string, report: Report): void {
  for (const node of root.namedChildren) {
    if (text.slice(node.startIndex, node.endIndex) === "end") report(node, "unexpected `end`");
  }
}

function json(root: Node, _text: string, report: Report): void {
  const [, second] = codeIn(root);
  if (second) report(second, "unexpected second value");
}
