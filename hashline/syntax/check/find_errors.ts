import type { Node, Tree } from "web-tree-sitter";
import { definitionOf } from "../languages/built_in.ts";
import type { Definition } from "../languages/definition.ts";
import { lineFinder } from "../offsets.ts";
import type { LoadedGrammar } from "../parser/load_grammar.ts";
import { errorNodes } from "../parser/nodes.ts";
import type { ErrorSpan } from "../readers/reader.ts";

/** The syntax errors in `tree`, which was parsed from `text`, in the order of their lines. */
export function findErrors(tree: Tree, text: string, definition: Definition): ErrorSpan[] {
  const errors = errorNodes(tree).map((node) => describeError(node, text));
  return errors.length > 0 ? errors : findOverlooked(tree, text, definition);
}

/** The errors that the grammar let through, in the order of their lines. */
export function findOverlooked(tree: Tree, text: string, definition: Definition): ErrorSpan[] {
  const errors: ErrorSpan[] = [];
  const lineAt = lineFinder(text);
  definition.findOverlooked?.(tree.rootNode, text, (place, message) => {
    const stretch = "start" in place
      ? place
      : { start: place.startIndex, end: place.startIndex + 1 };
    const line = lineAt(stretch.start);
    errors.push({ line, endLine: line, message, stretch });
  });
  return errors.sort((a, b) => a.line - b.line);
}

/** What the language's reader makes of a grammar's `errors`. Without a reader, they all stand. */
export async function askReader(
  grammar: LoadedGrammar,
  path: string,
  text: string,
  errors: ErrorSpan[],
): Promise<ErrorSpan[]> {
  const definition = definitionOf(grammar.name);
  const reader = await definition.reader?.();
  function errorsIn(other: string): ErrorSpan[] {
    const tree = grammar.parse(other);
    const found = findErrors(tree, other, definition);
    tree.delete();
    return found;
  }
  return await reader?.confirm?.({ path, text, language: grammar.name, errors, errorsIn }) ??
    errors;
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
