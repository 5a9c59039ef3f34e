/**
 * Git's ignore patterns. They are matched here, not by a package, because the command has to run
 * from a clone with nothing installed. A property test compares the results with git's.
 */

/** One line of an ignore file. */
export interface IgnoreRule {
  /** The file's folder, ending in a slash. */
  base: string;
  /** Matches a path relative to `base`. */
  pattern: RegExp;
  isNegated: boolean;
  isForFolders: boolean;
}

const GLOB_TOKEN =
  /\\(.)|(?<=^|\/)\*{2,}(?:\/\*{2,})*(?:\/|$)|\*+|\[[!^]?\]?(?:\[:[a-z]+:\]|\\.|[^\]\\])*\]|./gsu;
const BRACKET_ITEM = /\[:([a-z]+):\]|(\\?.)(?:-(\\?.))?/gsu;
const NOTHING = "(?!)";

/** Stand for the wildcards in a translated pattern, where a literal character is always escaped. */
const ANY_FOLDERS = "<folders>";
const ANY_CHARACTERS = "<characters>";

const POSIX_CLASSES = new Map(Object.entries({
  alnum: "a-zA-Z0-9",
  alpha: "a-zA-Z",
  blank: " \\t",
  cntrl: "\\0-\\x1f\\x7f",
  digit: "0-9",
  graph: "!-~",
  lower: "a-z",
  print: " -~",
  punct: "!-/:-@[-`{-~",
  space: " \\t\\r\\n",
  upper: "A-Z",
  xdigit: "0-9a-fA-F",
}));

/**
 * Reads an ignore file.
 *
 * @param base The folder that its patterns are relative to, with forward slashes and one at the end.
 * @param ignoreCase Whether to fold case, as git does on macOS and Windows.
 */
export function parseIgnoreFile(text: string, base: string, ignoreCase: boolean): IgnoreRule[] {
  const rules: IgnoreRule[] = [];
  for (const line of text.replace(/^\ufeff/, "").split(/\r?\n/)) {
    const isNegated = line.startsWith("!");
    let glob = line.slice(isNegated ? 1 : 0).replace(/(\\.)| +$/g, "$1");
    const isForFolders = glob.endsWith("/");
    if (isForFolders) glob = glob.slice(0, -1);
    if (glob === "" || line.startsWith("#")) continue;
    const start = glob.includes("/") ? "^" : "(?:^|/)";
    const source = glob.replace(/^\//, "").replace(GLOB_TOKEN, translateToken);
    const pattern = new RegExp(start + expandWildcards(`${source}$`), ignoreCase ? "isu" : "su");
    rules.push({ base, pattern, isNegated, isForFolders });
  }
  return rules;
}

/** Whether the last rule that matches `path`, which is under every rule's base, ignores it. */
export function isIgnored(rules: readonly IgnoreRule[], path: string, isFolder: boolean): boolean {
  const rule = rules.findLast(({ base, pattern, isForFolders }) =>
    (isFolder || !isForFolders) && pattern.test(path.slice(base.length))
  );
  return rule !== undefined && !rule.isNegated;
}

function translateToken(
  token: string,
  escaped: string | undefined,
  offset: number,
  glob: string,
): string {
  if (escaped !== undefined) return literal(escaped);
  if (token === "?") return "[^/]";
  // An unclosed bracket or a final backslash makes git match nothing.
  if (token === "[" || token === "\\") return NOTHING;
  if (token.startsWith("[")) return translateBracket(token);
  if (!token.startsWith("*")) return literal(token);
  if (token.endsWith("/")) return ANY_FOLDERS;
  const isWholeTail = token !== "*" && offset + token.length === glob.length &&
    (offset === 0 || glob[offset - 1] === "/");
  return isWholeTail ? ".+" : ANY_CHARACTERS;
}

/**
 * Makes each wildcard take the least that lets the text up to the next one match, and never try
 * again. Taking more could not help, and trying would cost exponential time on `*a*a*a*a*b`.
 */
function expandWildcards(source: string): string {
  let groups = 0;
  function join([first, ...rest]: string[], wildcard: string): string {
    // A lookahead is never backtracked into, and the reference consumes what it matched.
    const steps = rest.map((part) => {
      const name = `step${groups++}`;
      return `(?=(?<${name}>${wildcard}${part}))\\k<${name}>`;
    });
    return first + steps.join("");
  }
  const parts = source.split(ANY_FOLDERS).map((part) => join(part.split(ANY_CHARACTERS), "[^/]*?"));
  return join(parts, "(?:[^/]*/)*?");
}

function translateBracket(token: string): string {
  const isNegated = token[1] === "!" || token[1] === "^";
  const items = token.slice(isNegated ? 2 : 1, -1);
  if (items === "") return NOTHING;
  const set = items.replace(BRACKET_ITEM, (_, name?: string, from = "", to = from) => {
    if (name) return POSIX_CLASSES.get(name) ?? "";
    const [low, high] = [from, to].map((item: string) => item.replace(/^\\/, ""));
    return low < high ? `${literal(low)}-${literal(high)}` : literal(low);
  });
  return `(?!/)[${isNegated ? "^" : ""}${set}]`;
}

function literal(character: string): string {
  return `\\u{${character.codePointAt(0)!.toString(16)}}`;
}
