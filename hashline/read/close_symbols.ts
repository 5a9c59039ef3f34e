/**
 * Finds what was probably meant by a symbol that a file does not declare.
 *
 * @module
 */
import type { Declaration } from "../hooks.ts";
import { findCloseNames } from "../search/close_names.ts";
import type { Lines } from "../text/lines.ts";

/** A name that stands on more lines is only used there. */
const MAX_MENTIONS = 3;

/** The names in a symbol, but for its parameters: `Walk` and `next` in `<Walk>::next(int)`. */
export function namesIn(symbol: string): string[] {
  return wordsIn(symbol.replace(/(?<=\w)\(.*/, ""));
}

/** The symbols of a list such as `a, Map<K, V>::get(int, int)`. */
export function splitSymbols(list: string): string[] {
  return list.split(/,(?![^(<]{0,200}[)>])/).map((name) => name.trim()).filter(Boolean);
}

function wordsIn(text: string): string[] {
  return text.match(/[\p{L}\p{N}_]+/gu) ?? [];
}

/**
 * The declarations whose own name is the symbol's last one or, failing that, close to it. Of those,
 * it keeps the ones whose containers the symbol names best. So `fn next`, `ignore::walk::Walk::next`
 * and `Walk.Next` all find `Walk.next`.
 */
export function findCloseSymbols(
  declarations: readonly Declaration[],
  symbol: string,
): Declaration[] {
  const names = namesIn(symbol);
  const own = names.pop();
  if (own === undefined) return [];
  const declared = new Set(declarations.map(({ name }) => name));
  const close = declared.has(own) ? [own] : findCloseNames(own, [...declared]);
  const found = declarations.filter(({ name }) => close.includes(name));
  const fit = ({ path }: Declaration) => path.filter((name) => names.includes(name)).length;
  const best = found.reduce((most, each) => Math.max(most, fit(each)), 0);
  return found.filter((each) => fit(each) === best);
}

/** The lines that hold a name, if few do. A macro or a template may declare it there. */
export function findMentions(lines: Lines, name: string): number[] {
  const found: number[] = [];
  if (!lines.text.includes(name)) return found;
  const names = namesIn(name);
  for (let line = 1; line <= lines.count && found.length <= MAX_MENTIONS; line++) {
    const text = lines.at(line);
    if (!text.includes(name)) continue;
    const words = wordsIn(text);
    if (names.every((each) => words.includes(each))) found.push(line);
  }
  return found.length <= MAX_MENTIONS ? found : [];
}
