/**
 * Turns what the user types into an option's value, and back.
 *
 * @module
 */
import type { MessageKey, Translate } from "../messages.ts";

/** One kind of typed value. */
export interface Codec {
  format(value: never): string;
  /** The value, or `undefined` if the text is not one. */
  parse(text: string): unknown;
  /** Says what is accepted. */
  explain(t: Translate): string;
}

/** A whole number from `min` to `max`, typed in multiples of `unit`. */
export function integer(min: number, max: number, unit = 1): Codec {
  return {
    format: (value: number) => String(value / unit),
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
    format: String,
    parse: (text) => pattern.test(text.trim()) ? text.trim() : undefined,
    explain: (t) => t(message),
  };
}

/** One or more endings of file names. */
export const ENDINGS: Codec = {
  format: (endings: string[]) => endings.join(" "),
  parse: (text) => /[*/\\]/.test(text) ? undefined : text.match(/[^\s,，、]+/g) ?? undefined,
  explain: (t) => t("needsEndings"),
};

/** A program and its arguments. Quotes keep spaces together; a backslash is only a backslash. */
export const COMMAND: Codec = {
  format: (argv: string[]) =>
    argv.map((word) => word.replace(/[^"]+|"+/g, quote) || '""').join(" "),
  parse(text) {
    const word = /(?:"[^"]*"|'[^']*'|[^\s"'])+/g;
    if (text.replace(word, "").trim() !== "") return undefined;
    return text.match(word)?.map((each) => each.replace(/"([^"]*)"|'([^']*)'/g, "$1$2"));
  },
  explain: (t) => t("needsCommand"),
};

function quote(part: string): string {
  return part[0] === '"' ? `'${part}'` : /[\s']/.test(part) ? `"${part}"` : part;
}
