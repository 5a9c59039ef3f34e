import { Lines } from "../../text/lines.ts";
import { definitionOf } from "../languages/built_in.ts";
import type { Stretch } from "../offsets.ts";
import type { LoadedGrammar } from "../parser/load_grammar.ts";
import { askReader, findOverlooked } from "./find_errors.ts";

/**
 * The places in `text` that its language refuses even if its grammar accepts them, in order: those
 * that the language's definition finds, and those that its reader does.
 */
export async function findObjections(
  grammar: LoadedGrammar,
  path: string,
  text: string,
): Promise<Stretch[]> {
  const definition = definitionOf(grammar.name);
  const errors = await askReader(grammar, path, text, []);
  if (definition.findOverlooked) {
    const tree = grammar.parse(text);
    errors.push(...findOverlooked(tree, text, definition));
    tree.delete();
  }
  const lines = new Lines(text);
  return errors
    .map(({ line, stretch }) => stretch ?? { start: lines.start(line), end: lines.end(line) })
    .sort((a, b) => a.start - b.start);
}
