import { Edit, type Point, type Tree } from "web-tree-sitter";
import { definitionOf } from "../languages/built_in.ts";
import { lineFinder, lineStart, sharedEnds } from "../offsets.ts";
import type { LoadedGrammar } from "../parser/load_grammar.ts";
import type { ErrorSpan } from "../readers/reader.ts";
import { askReader, findErrors } from "./find_errors.ts";
import { judgeChange, type Verdict } from "./introduced_errors.ts";

interface Version {
  readonly grammar: LoadedGrammar;
  readonly text: string;
  readonly tree: Tree;
  readonly errors: readonly ErrorSpan[];
  readonly dismissed: readonly ErrorSpan[];
}

/** The characters whose trees are kept. A tree takes about thirty times its text. */
const KEPT_LENGTH = 1_000_000;
const KEPT_FILES = 8;

/** Checks changes. It keeps the last few trees, so that another edit reparses only its own part. */
export class Checker {
  readonly #kept = new Map<string, Version>();

  /** The syntax errors in `after` that were not in `before`. */
  async check(
    grammar: LoadedGrammar,
    path: string,
    before: string,
    after: string,
  ): Promise<Verdict> {
    // Some grammars insist on a final line break, which their languages do not.
    [before, after] = [before, after].map((text) => text.endsWith("\n") ? text : `${text}\n`);
    const kept = this.#kept.get(path);
    this.#kept.delete(path);
    const previous = kept?.grammar === grammar ? kept : undefined;
    // Before the parse, so that it reuses the memory of the dropped trees, which is never given back.
    this.#makeRoom(after.length);
    let current: Version;
    try {
      current = await parseVersion(grammar, path, after, previous);
    } finally {
      kept?.tree.delete();
    }
    this.#kept.set(path, current);
    if (current.errors.length === 0) return { problems: [] };
    if (previous?.text === before) return judgeChange(previous, current);
    const old = await parseVersion(grammar, path, before);
    old.tree.delete();
    return judgeChange(old, current);
  }

  #makeRoom(needed: number): void {
    let length = needed;
    for (const { text } of this.#kept.values()) length += text.length;
    for (const [oldest, { text, tree }] of this.#kept) {
      if (length <= KEPT_LENGTH && this.#kept.size < KEPT_FILES) break;
      this.#kept.delete(oldest);
      tree.delete();
      length -= text.length;
    }
  }
}

async function parseVersion(
  grammar: LoadedGrammar,
  path: string,
  text: string,
  old?: Version,
): Promise<Version> {
  old?.tree.edit(describeEdit(old.text, text));
  const tree = grammar.parse(text, old?.tree);
  try {
    const found = findErrors(tree, text, definitionOf(grammar.name));
    const errors = tree.rootNode.hasError ? await askReader(grammar, path, text, found) : found;
    return { grammar, text, tree, errors, dismissed: errors.length === 0 ? found : [] };
  } catch (error) {
    tree.delete();
    throw error;
  }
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
