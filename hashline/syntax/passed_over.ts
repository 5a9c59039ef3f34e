import { nameSome } from "../name_some.ts";
import { definitionOf } from "./languages/built_in.ts";
import { isUnparsedCode } from "./languages/unparsed.ts";
import type { UnreadLine } from "./unread.ts";

/** Files named in one notice. */
const MAX_NAMED = 10;
/** Fewer are named of those that are prose or data, which may be many and matter less. */
const MAX_NAMED_OTHERS = 3;
/** Lines named for one file. */
const MAX_LINES = 3;

const PLACES: Record<UnreadLine["reason"], string> = {
  template: "templates",
  macro: "macros",
  error: "code that does not parse",
};

/** Gathers what a scan could not search, and words it. Files go by their display paths. */
export class PassedOver {
  /** Why each file of a known language was skipped. */
  readonly skipped = new Map<string, string>();
  /** The languages of likely files in which the pattern does not parse. */
  readonly refusing = new Set<string>();
  /** Files without a grammar that hold the pattern's names. */
  readonly withoutGrammar = new Set<string>();
  /** Lines of searched files that hold the names out of the parser's reach. */
  readonly unread = new Map<string, readonly UnreadLine[]>();
  /** What the listing of files had to say. */
  readonly listing = new Set<string>();

  /** One sentence for each cause. */
  get notices(): string[] {
    const skipped = [...this.skipped].map(([path, reason]) => `${path} (${reason})`).sort();
    const refusing = [...this.refusing].filter((name) => !definitionOf(name).isIncidental).sort();
    const places = Object.entries(PLACES).map(([reason, place]) => [place, this.#linesFor(reason)]);
    const unsearched = [...places, ["files without a grammar", this.#filesWithoutGrammar()]]
      .filter(([, list]) => list !== "").map(([place, list]) => `${place}: ${list}`);
    return [
      skipped.length > 0 && `Skipped: ${nameSome(skipped, MAX_NAMED)}.`,
      refusing.length > 0 &&
      `Skipped ${refusing.join(", ")} files, in which the pattern does not parse.`,
      unsearched.length > 0 &&
      `Not searched, but the pattern's names are in ${unsearched.join("; in ")}.`,
      ...this.listing,
    ].filter((notice) => notice !== false);
  }

  #linesFor(reason: string): string {
    const places = [...this.unread].flatMap(([path, unread]) => {
      const lines = new Set(
        unread.filter((each) => each.reason === reason).map(({ line }) => line),
      );
      const shown = [...lines].slice(0, MAX_LINES).join(",");
      return lines.size > 0 ? [`${path}:${shown}${lines.size > MAX_LINES ? ",…" : ""}`] : [];
    });
    return nameSome(places.sort(), MAX_NAMED);
  }

  #filesWithoutGrammar(): string {
    const paths = [...this.withoutGrammar].sort();
    const code = paths.filter(isUnparsedCode);
    const others = paths.filter((path) => !isUnparsedCode(path));
    return nameSome([...code, ...others], Math.min(code.length + MAX_NAMED_OTHERS, MAX_NAMED));
  }
}
