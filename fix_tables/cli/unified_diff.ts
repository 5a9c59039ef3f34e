const CONTEXT = 3;

/**
 * Writes the difference between a document and its aligned form, for `git apply` or `patch -p1`.
 *
 * Aligning never adds or removes a line, so lines are compared by position, in linear time.
 *
 * @returns The diff in pieces, in order.
 */
export function* unifiedDiff(path: string, before: string, after: string): Generator<string> {
  // Like git, this takes only a line feed for the end of a line.
  const old = before.split("\n");
  const aligned = after.split("\n");
  const count = before.endsWith("\n") ? old.length - 1 : old.length;
  const differs = (index: number) => old[index] !== aligned[index];
  const show = (sign: string, lines: string[], index: number) =>
    `${sign}${lines[index]}\n${index === lines.length - 1 ? "\\ No newline at end of file\n" : ""}`;

  yield `--- ${label("a", path)}\n+++ ${label("b", path)}\n`;
  for (let first = 0; first < count; first++) {
    if (!differs(first)) continue;
    let last = first;
    for (let next = first; next < count && next <= last + 2 * CONTEXT + 1; next++) {
      if (differs(next)) last = next;
    }
    const start = Math.max(first - CONTEXT, 0);
    const end = Math.min(last + 1 + CONTEXT, count);
    yield `@@ -${start + 1},${end - start} +${start + 1},${end - start} @@\n`;
    for (let index = start; index < end;) {
      const run = index;
      for (; differs(index); index++) yield show("-", old, index);
      for (let added = run; added < index; added++) yield show("+", aligned, added);
      if (index === run) yield show(" ", old, index++);
    }
    first = last;
  }
}

/** A tab after the name tells `patch` that its spaces are part of it. */
function label(side: string, path: string): string {
  return `${side}/${path}${path.includes(" ") ? "\t" : ""}`;
}
