/**
 * Python 3.13's defaults for type parameters, as in `class Box[T = int]`, which the grammar lacks.
 *
 * @module
 */
import type { ErrorSpan, Suspect } from "./reader.ts";

/** A declaration's name and type parameters, which may hold brackets two deep. */
const TYPE_PARAMETERS =
  /\b(?:def|class|type) +[\p{L}\p{N}_]+ *\[(?:[^[\]]|\[(?:[^[\]]|\[[^[\]]*\])*\])*\]/gu;

/** The errors that remain when each default is read as one more parameter. */
export function confirm({ text, errors, errorsIn }: Suspect): ErrorSpan[] {
  const plain = text.replace(
    TYPE_PARAMETERS,
    (list) => list.replace(/=( *)\*?(?= *[\w.[("'])/g, (equals) => ",".padEnd(equals.length)),
  );
  return plain === text || errors.length === 0 ? [...errors] : errorsIn(plain);
}
