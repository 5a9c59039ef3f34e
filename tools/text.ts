/**
 * Pieces of the text that the model reads, for every family of tools.
 *
 * @module
 */

/** An amount with its noun. */
export function count(amount: number, one: string, many = `${one}s`): string {
  return `${amount} ${amount === 1 ? one : many}`;
}

/** The parts that are there, one to a line. */
export function joinLines(...parts: (string | false | null | undefined)[]): string {
  return parts.filter(Boolean).join("\n");
}
