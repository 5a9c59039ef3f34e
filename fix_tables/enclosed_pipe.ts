const OPENER = /`{1,4}|\[\[|\{|(?<![\w\\])(?:\$\$?|["'])/g;
const CLOSERS: Record<string, string> = { "[[": "]]", "{": "}" };
const BARE_PIPE = /(?<!\\)\|/;

/**
 * Whether a line has a bare pipe inside code, math, quotes, braces or a wiki link. GitHub splits
 * cells there and other renderers do not, so padding could change what the author wrote.
 */
export function hasEnclosedPipe(line: string): boolean {
  let unclosed: string[] | undefined;
  OPENER.lastIndex = 0;
  for (let match = OPENER.exec(line); match; match = OPENER.exec(line)) {
    const [opener] = match;
    if (unclosed?.includes(opener)) continue;
    const closer = CLOSERS[opener] ?? opener;
    const end = line.indexOf(closer, OPENER.lastIndex);
    if (end < 0) {
      (unclosed ??= []).push(opener);
      continue;
    }
    const inside = line.slice(OPENER.lastIndex, end);
    if (!isPair(opener, inside, line.charAt(end + closer.length))) continue;
    if (BARE_PIPE.test(inside)) return true;
    OPENER.lastIndex = end + closer.length;
  }
  return false;
}

/** Two prices are not math, as in `$5 | $6`, and two apostrophes are not quotes. */
function isPair(opener: string, inside: string, next: string): boolean {
  if (opener === "$" && inside !== inside.trim()) return false;
  return !`$"'`.includes(opener) || !/\w/.test(next);
}
