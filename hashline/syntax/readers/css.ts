/**
 * PostCSS's opinion of CSS. Like a browser, and unlike the grammar, it accepts features that it
 * has never heard of.
 *
 * @module
 */
import { CssSyntaxError, parse } from "postcss";
import { agreeOn, errorAt, type ErrorSpan, type Suspect } from "./reader.ts";

/** The first error that PostCSS finds. */
export function confirm({ text, errors }: Suspect): ErrorSpan[] {
  try {
    // With `map` left out, it would open the file that a source map comment names.
    parse(text, { map: false } as object);
    return [];
  } catch (error) {
    if (!(error instanceof CssSyntaxError)) throw error;
    return [agreeOn(errorAt(error.line ?? 1, error.reason), errors)];
  }
}
