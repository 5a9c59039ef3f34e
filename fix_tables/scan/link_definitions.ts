const LABEL = /\[(?![ \t\n]*\])(?:[^[\]\\]|\\[^]){1,999}\]:[ \t]*\n?/y;
const BRACKETED_DESTINATION = /<[^<>\n\\]*(?:\\.[^<>\n\\]*)*>/y;
const TITLE =
  /"[^"\\]*(?:\\[^][^"\\]*)*"|'[^'\\]*(?:\\[^][^'\\]*)*'|\([^()\\]*(?:\\[^][^()\\]*)*\)/;
const TITLE_AND_END = new RegExp(`(?:(?:[ \\t]*\\n|[ \\t]+)(?:${TITLE.source}))?[ \\t]*\\n`, "y");

/**
 * Whether a paragraph holds nothing but link reference definitions, and so renders as nothing.
 *
 * @param paragraph Its lines without their indentation, each ending in a line feed.
 */
export function isOnlyLinkDefinitions(paragraph: string): boolean {
  let index: number | undefined = 0;
  while (index !== undefined && index < paragraph.length) {
    index = skip(LABEL, paragraph, index);
    index &&= skipDestination(paragraph, index);
    index &&= skip(TITLE_AND_END, paragraph, index);
  }
  return index !== undefined;
}

function skip(pattern: RegExp, text: string, index: number): number | undefined {
  pattern.lastIndex = index;
  return pattern.test(text) ? pattern.lastIndex : undefined;
}

function skipDestination(text: string, start: number): number | undefined {
  if (text[start] === "<") return skip(BRACKETED_DESTINATION, text, start);
  let index = start;
  for (let depth = 0; text[index] > " "; index++) {
    if (text[index] === "\\" && text[index + 1] > " ") index++;
    else if (text[index] === "(") depth++;
    else if (text[index] === ")" && depth-- === 0) break;
  }
  return index > start ? index : undefined;
}
