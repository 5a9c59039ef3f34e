/** Matches the line that ends an HTML block which runs up to a blank line. */
const BLANK_LINE = /^$/;

const BLOCK_TAGS = "address|article|aside|base|basefont|blockquote|body|caption|center|col|" +
  "colgroup|dd|details|dialog|dir|div|dl|dt|fieldset|figcaption|figure|footer|form|frame|" +
  "frameset|h[1-6]|head|header|hr|html|iframe|legend|li|link|main|menu|menuitem|nav|noframes|" +
  "ol|optgroup|option|p|param|search|section|source|summary|table|tbody|td|tfoot|th|thead|" +
  "title|tr|track|ul";

/** CommonMark's first six kinds of HTML block: how each starts, and how it ends. */
const KINDS: readonly (readonly [start: RegExp, end: RegExp])[] = [
  [/^<(?:script|pre|style|textarea)(?:[ \t>]|$)/i, /<\/(?:script|pre|style|textarea)>/i],
  [/^<!--/, /-->/],
  [/^<\?/, /\?>/],
  [/^<![a-z]/i, />/],
  [/^<!\[CDATA\[/, /\]\]>/],
  [new RegExp(`^</?(?:${BLOCK_TAGS})(?:[ \\t]|/?>|$)`, "i"), BLANK_LINE],
];

const ATTRIBUTE = /[ \t]+[a-z_:][\w:.-]*(?:[ \t]*=[ \t]*(?:[^ \t"'=<>`]+|'[^']*'|"[^"]*"))?/;

/** The seventh kind: any one tag, alone on its line. The bound keeps the engine's stack small. */
const LONE_TAG = new RegExp(
  `^<(?:[a-z][a-z\\d-]*(?:${ATTRIBUTE.source}){0,9999}[ \\t]*/?|/[a-z][a-z\\d-]*[ \\t]*)>[ \\t]*$`,
  "i",
);

/** If `line` starts an HTML block, returns the pattern that the block's last line matches. */
export function matchHtmlBlock(line: string, followsParagraph: boolean): RegExp | undefined {
  for (const [start, end] of KINDS) if (start.test(line)) return end;
  return !followsParagraph && LONE_TAG.test(line) ? BLANK_LINE : undefined;
}
