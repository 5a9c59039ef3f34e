import type { WrittenFile } from "../../hooks.ts";
import { Lines } from "../../text/lines.ts";
import type { Definition } from "../languages/definition.ts";

/** A shorter file is parsed whole, which takes a few tens of milliseconds at most. */
const LONG_FILE = 200_000;
const OPENS = /^(?!(?:else|elif|except|finally|catch|end)\b)[a-zA-Z_@]/;
const CLOSES = /^(?:\s*|[})\];]+|end)$/;

/**
 * The top-level declarations around the changes in a long file, before and after. If both parse,
 * the rest need not be parsed. Their bounds are guessed from the layout, and a wrong guess merely
 * fails to parse.
 */
export function changedDeclarations(
  { before, after, hunks }: WrittenFile,
  definition: Definition,
): [before: string, after: string] | undefined {
  if (!before || after.length < LONG_FILE || !definition.isDivisible) return undefined;
  const lines = new Lines(after);
  const oldLines = new Lines(before);
  const isBound = (line: number) => OPENS.test(lines.at(line)) && CLOSES.test(lines.at(line - 1));
  const excerpts: [string, string] = ["", ""];
  for (let index = 0, next = 1; index < hunks.length;) {
    let first = Math.max(hunks[index].newLine - 1, next);
    while (first > next && !isBound(first)) first--;
    const oldFirst = first + hunks[index].oldLine - hunks[index].newLine;
    let shift: number;
    do {
      const { oldLine, oldCount, newLine, newCount } = hunks[index++];
      shift = oldLine + oldCount - newLine - newCount;
      next = Math.max(next, Math.min(newLine + newCount + 1, lines.count + 1));
      while (next <= lines.count && !isBound(next)) next++;
    } while (hunks[index]?.newLine <= next);
    excerpts[0] += before.slice(oldLines.start(oldFirst), oldLines.start(next + shift));
    excerpts[1] += after.slice(lines.start(first), lines.start(next));
  }
  return excerpts[1].length < after.length / 3 ? excerpts : undefined;
}
