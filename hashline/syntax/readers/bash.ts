/**
 * The opinion of shfmt's parser on Bash.
 *
 * @module
 */
import { parse, ParseError } from "sh-syntax";
import { agreeOn, errorAt, type ErrorSpan, type Suspect } from "./reader.ts";

/** The first error that the parser finds. */
export async function confirm({ text, errors }: Suspect): Promise<ErrorSpan[]> {
  try {
    await parse(text, { keepComments: false });
    return [];
  } catch (error) {
    // Without a position, the parser itself has failed.
    if (!(error instanceof ParseError) || !error.Pos) return [...errors];
    return [agreeOn(errorAt(error.Pos.Line, error.message), errors)];
  }
}
