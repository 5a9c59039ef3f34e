/**
 * The tags of Liquid, Jinja, Hugo, ERB, PHP and the like. They are replaced before any Markdown is
 * read, so their pipes and line breaks belong to no table.
 */

/** A backtick after an opener is prose about it, as in "`{{` starts a tag". */
const OPENER = /(?:\{[{%#]|<[%?])(?!`)/g;

const QUOTED = /(?<!\w)(?:"[^"\r\n]*"|'[^'\r\n]*')/.source;

/** For each opener: its closer, and what shows that it was no tag, once strings are passed. */
const ENDS = new Map(
  [["{{", "}}"], ["{%", "%}"], ["{#", "#}"], ["<%", "%>"], ["<?", "?>"]].map(([opener, closer]) => {
    const [open, close] = [opener, closer].map((mark) => mark.replace(/[{}?]/g, "\\$&"));
    return [opener, new RegExp(`(${close})|(${open}|\`\`\`)|${QUOTED}`, "g")];
  }),
);

const PIPE_OR_BREAK = /(?<!\\)\||[\r\n]/;

/** The tags of a document that aligning would change: those with a pipe or a line break inside. */
export class TemplateTags {
  readonly #text: string;
  /** Each tag's start and end, ascending. Found on first use. */
  #bounds: number[] | undefined;

  constructor(text: string) {
    this.#text = text;
  }

  /** Whether such a tag has a character between two offsets. */
  overlaps(start: number, end: number): boolean {
    const bounds = this.#bounds ??= findTags(this.#text);
    let low = 0;
    let high = bounds.length / 2;
    while (low < high) {
      const middle = (low + high) >>> 1;
      if (bounds[2 * middle + 1] <= start) low = middle + 1;
      else high = middle;
    }
    return 2 * low < bounds.length && bounds[2 * low] < end;
  }
}

function findTags(text: string): number[] {
  const bounds: number[] = [];
  // How far each kind was searched in vain, so that no stretch is searched twice for one kind.
  const unclosedUntil = new Map<string, number>();
  OPENER.lastIndex = 0;
  for (let opener = OPENER.exec(text); opener; opener = OPENER.exec(text)) {
    if (opener.index < (unclosedUntil.get(opener[0]) ?? 0)) continue;
    const ends = ENDS.get(opener[0])!;
    ends.lastIndex = OPENER.lastIndex;
    let end = ends.exec(text);
    while (end && !end[1] && !end[2]) end = ends.exec(text);
    if (!end?.[1]) {
      unclosedUntil.set(opener[0], end?.index ?? text.length);
      continue;
    }
    OPENER.lastIndex = ends.lastIndex;
    if (PIPE_OR_BREAK.test(text.slice(opener.index, end.index))) {
      bounds.push(opener.index, ends.lastIndex);
    }
  }
  return bounds;
}
