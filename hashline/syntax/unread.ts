/**
 * The places where a pattern could stand unseen, as no parser made sense of the text there.
 *
 * @module
 */
import { lineFinder, type Stretch } from "./offsets.ts";
import type { FlatTree } from "./parser/flat_tree.ts";

/** A line that holds a pattern's names and was not searched. */
export interface UnreadLine {
  /** The line, counted from 1. */
  readonly line: number;
  /** It is in a component's markup, in a macro, or in code that the grammar could not read. */
  readonly reason: "template" | "macro" | "error";
}

/** The body of a C macro, and the arguments of a Rust one. */
const MACRO_TEXT = ["preproc_arg", "token_tree"];

/** Where `word` stands in `text`, other than inside a longer name. */
export function* placesOf(word: string, text: string): Generator<number> {
  const isInName = (character = "") => /[\p{L}\p{N}_]/u.test(character);
  for (let at = text.indexOf(word); at >= 0; at = text.indexOf(word, at + word.length)) {
    if (!isInName(text[at - 1]) && !isInName(text[at + word.length])) yield at;
  }
}

/** Whether `text` holds each of `words` as a name of its own. */
export function holdsAll(text: string, words: readonly string[]): boolean {
  return words.every((word) => !placesOf(word, text).next().done);
}

/** The lines of the markup between `scripts` that hold the first of `words`, if it holds all. */
export function unreadInMarkup(
  text: string,
  scripts: readonly Stretch[],
  words: readonly string[],
): UnreadLine[] {
  const starts = [0, ...scripts.map(({ end }) => end)];
  const lineAt = lineFinder(text);
  return starts.flatMap((start, index) => {
    const markup = text.slice(start, scripts[index]?.start);
    if (words.length === 0 || !holdsAll(markup, words)) return [];
    return [...placesOf(words[0], markup)]
      .map((at): UnreadLine => ({ line: lineAt(start + at), reason: "template" }));
  });
}

/**
 * The lines on which the first of `words` stands in a macro or an error that holds them all.
 *
 * @param findMatches Lists the matches by their starts. A word inside one has been seen.
 */
export function unreadInTree(
  tree: FlatTree,
  words: readonly string[],
  findMatches: () => readonly Stretch[],
): UnreadLine[] {
  if (words.length === 0) return [];
  const { kinds } = tree.vocabulary;
  if (tree.errors.length === 0 && !MACRO_TEXT.some((kind) => kinds.includes(kind))) return [];
  const errorKind = kinds.length - 1;
  const places: { at: number; reason: UnreadLine["reason"] }[] = [];
  let pastMacro = 0;
  for (const node of tree.nodesHolding(words[0])) {
    if (node < pastMacro) continue;
    if (MACRO_TEXT.includes(tree.kind(node))) {
      const text = tree.textOf(node);
      for (const at of holdsAll(text, words) ? placesOf(words[0], text) : []) {
        places.push({ at: tree.starts[node] + at, reason: "macro" });
      }
      pastMacro = tree.next[node];
    } else if (tree.kinds[node] === errorKind) {
      // An error may wrap whole declarations, which are searched. Its loose tokens are not.
      for (const child of tree.isLeaf(node) ? [node] : tree.children(node)) {
        if (tree.next[child] - child > 4) continue;
        for (const at of placesOf(words[0], tree.textOf(child))) {
          places.push({ at: tree.starts[child] + at, reason: "error" });
        }
      }
    }
  }
  if (places.length === 0) return [];

  const matches = findMatches();
  const lineAt = lineFinder(tree.text);
  let next = 0;
  let matchedUntil = 0;
  return places.sort((a, b) => a.at - b.at).flatMap(({ at, reason }) => {
    for (; matches[next]?.start <= at; next++) {
      matchedUntil = Math.max(matchedUntil, matches[next].end);
    }
    return at < matchedUntil ? [] : [{ line: lineAt(at), reason }];
  });
}
