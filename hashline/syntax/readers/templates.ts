/**
 * Data files that are templates, as Helm's, Ansible's and Cookiecutter's are. They need to parse
 * only once their tags are replaced.
 *
 * @module
 */

/** GitHub's `${{ a }}` is no tag, as the file is parsed first. Nor is the broken JSON `{{"a": 1`. */
const OPENER = /(?<!\$)\{\{(?!\s*"[^"\n]{0,200}":)|\{%|<%/g;
const CLOSERS: Record<string, string> = { "{{": "}}", "{%": "%}", "<%": "%>" };

/** Stands for each character of a tag. It is a letter to a parser, and no real file holds it. */
const MASK = "\u{a66e}";

/**
 * Puts a word in the place of each tag, and a comment in the place of one that starts a line.
 * Every offset stays as it is.
 */
export function maskTags(text: string): string {
  const unclosed = new Set<string>();
  let masked = "";
  for (const { 0: opener, index } of text.matchAll(OPENER)) {
    if (index < masked.length || unclosed.has(opener)) continue;
    const end = text.indexOf(CLOSERS[opener], index + 2);
    if (end < 0) unclosed.add(opener);
    else {masked += text.slice(masked.length, index) +
        text.slice(index, end + 2).replace(/./g, MASK);}
  }
  return (masked + text.slice(masked.length)).replace(new RegExp(`^([ \\t]*)${MASK}`, "gm"), "$1#");
}

/**
 * Whether a tag stands outside quotes. It may then write or drop any lines, so nothing can be said
 * of the file's syntax.
 */
export function hasBareTag(text: string, masked: string): boolean {
  const lines = text.split("\n");
  return masked.split("\n").some((line, at) => {
    if (line === lines[at] || lines[at].trimStart().startsWith("#")) return false;
    const unquoted = line.replace(/"[^"]*"|'[^']*'/g, "");
    return unquoted.includes(MASK);
  });
}
