import type { Node, Tree } from "web-tree-sitter";
import type { Definition } from "../languages/definition.ts";
import { errorNodes } from "../parser/nodes.ts";
import type { ErrorSpan } from "../readers/reader.ts";

/** The syntax errors in `tree`, which was parsed from `text`, in the order of their lines. */
export function findErrors(tree: Tree, text: string, definition: Definition): ErrorSpan[] {
  const errors = errorNodes(tree).map((node) => describeError(node, text));
  if (errors.length > 0) return errors;
  definition.findOverlooked?.(tree.rootNode, text, ({ startPosition: { row } }, message) => {
    errors.push({ line: row + 1, endLine: row + 1, message });
  });
  return errors.sort((a, b) => a.line - b.line);
}

function describeError(node: Node, text: string): ErrorSpan {
  const line = node.startPosition.row + 1;
  const endLine = node.endPosition.row + 1;
  if (node.isMissing) {
    return { line, endLine, message: `missing ${node.isNamed ? node.type : `"${node.type}"`}` };
  }
  const skipped = text.slice(node.startIndex, node.endIndex);
  const isQuotable = node.isError && line === endLine && skipped.length <= 30 && skipped !== "";
  return { line, endLine, message: isQuotable ? `unexpected \`${skipped}\`` : "invalid syntax" };
}
