import { Edit, type Point, type Tree } from "web-tree-sitter";
import { definitionOf } from "../languages/built_in.ts";
import { disguise } from "../languages/disguise.ts";
import { lineFinder, lineStart, sharedEnds } from "../offsets.ts";
import type { LoadedGrammar } from "../parser/load_grammar.ts";
import { type ErrorSpan, findErrors, type SyntaxProblem } from "./find_errors.ts";
import { introducedErrors } from "./introduced_errors.ts";

interface Version {
  readonly grammar: LoadedGrammar;
  readonly text: string;
  /** The text as it was given to the parser. */
  readonly parsed: string;
  readonly tree: Tree;
  readonly errors: readonly ErrorSpan[];
}

/** The characters whose trees are kept. A tree takes about thirty times its text. */
const KEPT_LENGTH = 1_000_000;
const KEPT_FILES = 8;

/** Checks changes. It keeps the last few trees, so that another edit reparses only its own part. */
export class Checker {
  readonly #kept = new Map<string, Version>();

  /** The syntax errors in `after` that were not in `before`. */
  check(grammar: LoadedGrammar, path: string, before: string, after: string): SyntaxProblem[] {
    // Some grammars insist on a final line break, which their languages do not.
    [before, after] = [before, after].map((text) => text.endsWith("\n") ? text : `${text}\n`);
    const kept = this.#kept.get(path);
    this.#kept.delete(path);
    const previous = kept?.grammar === grammar ? kept : undefined;
    let current: Version;
    try {
      current = parseVersion(grammar, path, after, previous);
    } finally {
      kept?.tree.delete();
    }
    this.#keep(path, current);
    if (current.errors.length === 0) return [];
    if (previous?.text === before) return introducedErrors(previous, current);
    const old = parseVersion(grammar, path, before);
    old.tree.delete();
    return introducedErrors(old, current);
  }

  #keep(path: string, version: Version): void {
    let length = version.text.length;
    for (const { text } of this.#kept.values()) length += text.length;
    for (const [oldest, { text, tree }] of this.#kept) {
      if (length <= KEPT_LENGTH && this.#kept.size < KEPT_FILES) break;
      this.#kept.delete(oldest);
      tree.delete();
      length -= text.length;
    }
    this.#kept.set(path, version);
  }
}

function parseVersion(grammar: LoadedGrammar, path: string, text: string, old?: Version): Version {
  const definition = definitionOf(grammar.name);
  const parsed = disguise(definition.disguises ?? [], path, text);
  old?.tree.edit(describeEdit(old.parsed, parsed));
  const tree = grammar.parse(parsed, old?.tree);
  return { grammar, text, parsed, tree, errors: findErrors(tree, text, definition) };
}

function describeEdit(before: string, after: string): Edit {
  const { head, tail } = sharedEnds(before, after);
  const point = (text: string, offset: number): Point => ({
    row: lineFinder(text)(offset) - 1,
    column: offset - lineStart(text, offset),
  });
  return new Edit({
    startIndex: head,
    oldEndIndex: before.length - tail,
    newEndIndex: after.length - tail,
    startPosition: point(before, head),
    oldEndPosition: point(before, before.length - tail),
    newEndPosition: point(after, after.length - tail),
  });
}
