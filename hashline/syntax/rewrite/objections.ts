/**
 * Lays to a replacement each error that only a stricter judge than the grammar finds, such as the
 * `let` in `if (x) let f = 1`, or a Python line that now ends in `+` outside brackets.
 *
 * @module
 */
import { type Comparison, type Fault, nearestTo } from "./blame.ts";
import { prove, type Verdict } from "./proof.ts";
import { countWhile, type Shape, type Span } from "./shape.ts";
import type { PlacedReplacement } from "./writer.ts";

/** How many replacements, on either side of an error, are searched for the name that it is about. */
const NAME_REACH = 200;

/**
 * The replacements to blame for the objections that are new.
 *
 * @param comparison The two trees, each with the objections to it as its errors.
 */
export function blameObjections(
  { before, after, quirks }: Comparison,
  replacements: readonly PlacedReplacement[],
): Fault[] {
  const { verdicts, errors } = prove(before, after, replacements, quirks);
  const nearest = nearestTo(verdicts);
  return errors.map((error) => {
    const count = countWhile(verdicts.length, (at) => verdicts[at].fresh.start <= error.start);
    const nearby = verdicts.slice(Math.max(0, count - NAME_REACH), count + NAME_REACH);
    const verdict = nearby.findLast(({ fresh }) => holds(fresh, error)) ??
      findNamesake(nearby, after, error) ?? nearest(error)[0];
    const { start, end, parts } = verdict.placed;
    const hasBreak = after.tree.text.slice(start, end).includes("\n");
    const part = parts.findIndex((each) => holds(after.spanOf(each), error));
    return {
      verdict: { ...verdict, brokenParts: hasBreak && part !== -1 ? [part] : [] },
      hasError: true,
      // Parentheses mend a line break. The proof has already seen to all else that they can mend.
      objection: hasBreak ? "mendable" : "final",
    };
  });
}

function holds(outer: Span, inner: Span): boolean {
  return outer.start <= inner.start && inner.end <= outer.end;
}

/** In `let a; var a;` the error is at the second `a`, but the rewrite of the first is its cause. */
function findNamesake(nearby: readonly Verdict[], after: Shape, error: Span): Verdict | undefined {
  const { tree } = after;
  const [name] = after.siblingsAt(error);
  if (name === undefined) return undefined;
  const namesakes = nearby.filter(({ placed }) =>
    placed.parts.some(({ start, end }) => tree.text.slice(start, end) === tree.textOf(name))
  );
  return namesakes.findLast(({ fresh }) => fresh.start <= error.start) ?? namesakes[0];
}
