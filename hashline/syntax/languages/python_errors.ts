/**
 * What Python refuses and its grammar lets through: wrong indentation, a line that ends in the
 * middle of a statement, and arguments in the wrong order.
 *
 * @module
 */
import type { Node } from "web-tree-sitter";
import { beginsLine } from "../offsets.ts";
import type { Report } from "./definition.ts";

const HEADERS = [
  ...["if", "for", "while", "try"].map((keyword) => `${keyword}_statement`),
  ...["elif", "else", "except", "finally"].map((keyword) => `${keyword}_clause`),
  "decorator",
  "function_definition",
  "class_definition",
];
const NAMED_VALUES = ["keyword_argument", "default_parameter", "typed_default_parameter"];

/** Reports each of these errors in the tree of `text`. */
export function findOverlooked(root: Node, text: string, report: Report): void {
  const nodes = root.descendantsOfType(["block", ...HEADERS, ...NAMED_VALUES]);
  const byKind = nodes.map((node) => ({ node, kind: node.type }));
  const ofKinds = (kinds: readonly string[]) =>
    byKind.filter(({ kind }) => kinds.includes(kind)).map(({ node }) => node);

  const headers = ofKinds(HEADERS);
  const starts = new Set(headers.map(({ startIndex }) => startIndex));
  for (const block of [root, ...ofKinds(["block"])]) {
    const statements = block.namedChildren.filter((child) => child.type !== "comment");
    for (const { startIndex } of statements) starts.add(startIndex);
    if (block === root) checkIndentation(statements, "", text, report);
    else if (statements.length === 0) report(block.parent!, "expected an indented block");
    else checkIndentation(statements, undefined, text, report);
  }
  checkClauses(headers, report);
  checkLineBreaks(root, text, starts, report);
  checkOrder(ofKinds(NAMED_VALUES), text, report);
}

/** The statements of a block must all be indented as `expected`, or else as the first is. */
function checkIndentation(
  statements: readonly Node[],
  expected: string | undefined,
  text: string,
  report: Report,
): void {
  for (const statement of statements) {
    const { startIndex, startPosition } = statement;
    const start = startIndex - startPosition.column;
    const isContinued = /\\\r?\n$/.test(text.slice(Math.max(0, start - 3), start));
    if (isContinued || !beginsLine(text, startIndex)) continue;
    const indent = text.slice(start, startIndex);
    expected ??= indent;
    if (indent !== expected) return report(statement, "unexpected indentation");
  }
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

/** A string, comment, bracket or line break, or a backslash with what it escapes. */
const TOKEN = /("""|'''|"|')(?:\\[^]|[^\\])*?(?:\1|$)|#[^\n]*|\\\r?[^]|[()[\]{}\n]/g;
/** All that lies between the code of two lines. */
const GAP = /(?:\s+|#[^\n]*|\\\r?\n)*/y;

/**
 * Outside brackets, a line break ends a statement. The grammar reads on wherever it cannot end one,
 * as after `x = 1 +`. So each line must begin at one of `starts`, where a statement or clause does.
 */
function checkLineBreaks(root: Node, text: string, starts: Set<number>, report: Report): void {
  let depth = 0;
  TOKEN.lastIndex = 0;
  for (let token = TOKEN.exec(text); token; token = TOKEN.exec(text)) {
    const first = text[token.index];
    if ("([{".includes(first)) depth++;
    else if (")]}".includes(first)) depth = Math.max(0, depth - 1);
    if (depth > 0 || (first !== "\n" && first !== "#")) continue;
    GAP.lastIndex = token.index;
    GAP.test(text);
    const next = TOKEN.lastIndex = GAP.lastIndex;
    if (next === text.length || starts.has(next)) continue;
    let last = token.index - 1;
    while (text.charCodeAt(last) <= 32) last--;
    if (last < 0 || isEnclosed(root, last + 1, next)) continue;
    report({ start: last, end: next + 1 }, "the line ends mid-statement; add parentheses");
  }
}

/** Whether a stretch is in a string or in brackets. Quotes within an f-string mislead `TOKEN`. */
function isEnclosed(root: Node, start: number, end: number): boolean {
  let node = root.descendantForIndex(start, end);
  for (; node && !/^(block|module)$/.test(node.type); node = node.parent) {
    if (node.type === "string") return true;
    const { children } = node;
    const opens = children.some((child) => /^[([{]$/.test(child.type) && child.endIndex <= start);
    const closes = children.some((child) => /^[)\]}]$/.test(child.type) && child.startIndex >= end);
    if (opens && closes) return true;
  }
  return false;
}

/** A comma, and after it anything but another `name=`, a `*`, a `/` or the end of the list. */
const MAY_BE_POSITIONAL = /\s*,\s*(?![\s*/):]|\w+\s*=(?!=))/y;

/** Finds the `2` of `f(a=1, 2)`, and the `b` of `def f(a=1, b)` unless a `*` comes before it. */
function checkOrder(namedValues: readonly Node[], text: string, report: Report): void {
  for (const node of namedValues) {
    MAY_BE_POSITIONAL.lastIndex = node.endIndex;
    if (!MAY_BE_POSITIONAL.test(text)) continue;
    let next = node.nextNamedSibling;
    while (next?.isExtra) next = next.nextNamedSibling;
    if (!next || NAMED_VALUES.includes(next.type) || "*/".includes(text[next.startIndex])) continue;
    if (node.type === "keyword_argument") report(next, "positional argument after a keyword one");
    else if (
      !node.parent!.children.some(({ startIndex }) =>
        startIndex < node.startIndex && text[startIndex] === "*"
      )
    ) report(next, "parameter without a default after one that has one");
  }
}
