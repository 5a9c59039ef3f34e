/**
 * Turns what the user types into an option's value, and back.
 *
 * @module
 */
import type { MessageKey, Translate } from "../messages.ts";

/** One kind of typed value. */
export interface Codec {
  /** Shows any value, since one that was written by hand may be of the wrong type. */
  format(value: unknown): string;
  /** The value, or `undefined` if the text is not one. */
  parse(text: string): unknown;
  /** Says what is accepted. */
  explain(t: Translate): string;
}

/** A whole number from `min` to `max`, typed in multiples of `unit`. */
export function integer(min: number, max: number, unit = 1): Codec {
  return {
    format: (value) => String(Number(value) / unit),
    parse(typed) {
      // A Chinese input method types full-width digits.
      const text = typed.normalize("NFKC").trim();
      const value = Math.round(Number(text) * unit);
      const isNumber = (unit === 1 ? /^\d+$/ : /^\d*\.?\d+$/).test(text);
      return isNumber && value >= min && value <= max ? value : undefined;
    },
    explain: (t) => t(unit === 1 ? "needsInteger" : "needsNumber", min / unit, max / unit),
  };
}

/** A text that fits `pattern`. */
export function matching(pattern: RegExp, message: MessageKey): Codec {
  return {
    format: (value) => String(value ?? ""),
    parse: (text) => pattern.test(text.trim()) ? text.trim() : undefined,
    explain: (t) => t(message),
  };
}

/** Such as `.d.ts`, `.c++` or `Rakefile`. */
const ENDING = /^[\p{L}\p{M}\d._+#@~$-]+(?<!\.)$/u;

/** One or more endings of file names. */
export const ENDINGS: Codec = {
  format: (endings) => toWords(endings).join(" "),
  parse(typed) {
    // A Chinese input method types full-width marks, and "。" for a dot.
    const endings = typed.normalize("NFKC").replaceAll("。", ".").match(/[^\s,;|、]+/g);
    return endings?.every((ending) => ENDING.test(ending)) ? endings : undefined;
  },
  explain: (t) => t("needsEndings"),
};

/** A program and its arguments. Quotes keep spaces together; a backslash is only a backslash. */
export const COMMAND: Codec = {
  format: (argv) =>
    typeof argv === "string"
      ? argv
      : toWords(argv).map((word) => word.replace(/[^"]+|"+/g, quote) || '""').join(" "),
  parse(text) {
    const word = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g;
    if (text.replace(word, "").trim() !== "") return undefined;
    const argv = text.match(word)?.map((each) => each.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
    return argv?.[0].trim() ? argv : undefined;
  },
  explain: (t) => t("needsCommand"),
};

/**
 * What a form saves for a field that held `stored`. Untouched, it stays as it is, valid or not;
 * only a stored text, which the form shows word for word, is read as if it had been typed.
 */
export function readField(codec: Codec, text: string, stored: unknown): unknown {
  const isUntouched = text !== "" && text === codec.format(stored);
  return isUntouched && typeof stored !== "string" ? stored : codec.parse(text);
}

function toWords(value: unknown): string[] {
  return [value ?? []].flat().map((word) => typeof word === "string" ? word : JSON.stringify(word));
}

function quote(part: string): string {
  return part[0] === '"' ? `'${part}'` : /[\s']/.test(part) ? `"${part}"` : part;
}
