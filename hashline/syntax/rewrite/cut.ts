/**
 * Chooses how little of a match a rewrite has to replace. Where the rewrite starts or ends as the
 * pattern does, the code stays as it is, with its line breaks and comments.
 *
 * @module
 */
import { blanksAt } from "../offsets.ts";
import { COMMENT, type FlatTree } from "../parser/flat_tree.ts";
import type { Binding, TreeMatch } from "../pattern/match.ts";
import type { Template } from "./template.ts";

/** Code from `start` to `end` gives way to `middle`, a part of the rewrite. */
export interface Cut {
  readonly start: number;
  readonly end: number;
  readonly middle: string;
}

const FILLER = /^[\s,;\\]*$/;
const CLAUSE = /^[\s;]*(else|elif|elseif|catch|except|finally)\b/;
const COMMENTS = /\/\*[^]*?(\*\/|$)|(\/\/|#).*/g;

/** Whether a capture ends in a comment that would swallow whatever followed on its line. */
export function endsInLineComment(
  tree: FlatTree,
  { first, past }: Pick<Binding, "first" | "past">,
): boolean {
  if (first === past) return false;
  let last = first;
  while (tree.next[last] < past) last = tree.next[last];
  return tree.role(last) === COMMENT && !tree.textOf(last).endsWith("*/");
}

/** Whether `binding` is a `$$$` that captured nothing. */
export function isEmptyVariadic({ goal, start, end }: Binding): boolean {
  return goal.type === "hole" && start === end;
}

/** The cut for `match`; undefined if it would lose code or comments that the pattern left out. */
export function chooseCut(
  tree: FlatTree,
  match: TreeMatch,
  pattern: string,
  template: Template,
): Cut | undefined {
  const { text } = tree;
  const { bindings } = match;
  const first = bindings[0];
  const last = bindings.at(-1)!;
  // `async` before `function $F`, or `, b` after `assert $A`, needs the part that it hangs on.
  if (!FILLER.test(text.slice(match.start, first.start)) && template.head < first.goal.to) return;
  const isEndShared = template.tail >= pattern.length - last.goal.from;
  const rest = text.slice(last.end, match.end);
  const isBody = template.head > 0 && /^\s*(\{|:\s)/.test(rest);
  if (CLAUSE.test(rest.replace(COMMENTS, "")) && !template.takesClauses) return;
  if (!isEndShared && !isBody && !FILLER.test(rest.replace(COMMENTS, ""))) return;

  const firstBreak = template.text.indexOf("\n");
  const head = firstBreak === -1 ? template.head : Math.min(template.head, firstBreak);
  let tail = firstBreak === -1 ? template.tail : 0;
  // A trailing comma is harmless in a call, but makes `(a,)` a tuple or an error.
  const gaps = bindings.map((each, at) =>
    text.slice(bindings[at - 1]?.end ?? each.start, each.start)
  );
  const groups = (code: string) => code.match(/(?<![\w$)\]>!])\(|\(\)/g)?.length ?? 0;
  if (gaps.some((gap) => gap.includes(",")) && groups(template.text) > groups(pattern)) tail = 0;
  tail = Math.min(tail, pattern.length - head, template.text.length - head);

  let cut = cutBetween(tree, bindings, pattern, template.text, head, tail);
  if (text.slice(cut.start, cut.end).includes("\n")) {
    // What follows would land on another line, so it must be indented afresh.
    cut = cutBetween(tree, bindings, pattern, template.text, head, 0);
  }
  const loses = bindings.some(({ start }, at) =>
    start - gaps[at].length >= cut.start && start <= cut.end && !FILLER.test(gaps[at])
  );
  return loses ? undefined : cut;
}

function cutBetween(
  tree: FlatTree,
  bindings: readonly Binding[],
  pattern: string,
  rewrite: string,
  head: number,
  tail: number,
): Cut {
  // The bindings `from` up to `to` are replaced.
  let from = bindings.filter(({ goal }) => goal.to <= head).length;
  let to = bindings.filter(({ goal }) => goal.from < pattern.length - tail).length;
  const hasEmptyVariadic = bindings.some(isEmptyVariadic);
  const mayGo = (binding?: Binding) =>
    hasEmptyVariadic && binding && (isEmptyVariadic(binding) || pattern[binding.goal.from] === ",");
  if (from > 0 && endsInLineComment(tree, bindings[from - 1])) from--;
  while (mayGo(bindings[from - 1])) from--;
  while (mayGo(bindings[to])) to++;

  const before: Binding | undefined = bindings[from - 1];
  const after: Binding | undefined = bindings[to];
  const left = before?.goal.to ?? 0;
  const right = after?.goal.from ?? pattern.length;
  let start = before?.end ?? bindings[0].start;
  let end = after?.start ?? bindings.at(-1)!.end;
  let middle = rewrite.slice(left, rewrite.length - (pattern.length - right));

  // The code's own spacing stays too, unless a line break in it could now end a statement.
  const opens = (code: string) => /[,([{.|&?+*/%<>=-]$|\b(and|or)$/.test(code.trimEnd().slice(-4));
  const continues = (code: string) => /^([.)\]}|&?:]|[-+*/] |(and|or)\b)/.test(code.trimStart());
  const keepsGap = (gap: string, code: string, next: string) =>
    FILLER.test(gap.replace(COMMENTS, "")) &&
    // Minified code has no space in `return"a"`, but `return f("a")` needs one.
    (gap !== "" || !/[\w$]/.test(code.trimEnd().slice(-1)) || !/^\s*[\w$]/.test(next)) &&
    (!gap.includes("\n") || opens(code) || continues(next));
  const isInsertion = from === to;
  if (before && bindings[from] && (!isInsertion || before.goal.type === "token")) {
    const space = pattern.slice(left, bindings[from].goal.from);
    const gap = tree.text.slice(start, bindings[from].start);
    const isShared = !space.includes("\n") && blanksAt(middle, 0) === space &&
      middle[space.length] !== "\n";
    if (isShared && !gap.includes(",") && keepsGap(gap, pattern.slice(0, left), middle)) {
      start += gap.length;
      middle = middle.slice(space.length);
      if (isInsertion) return { start, end, middle };
    }
  }
  if (after && to > 0) {
    const space = pattern.slice(bindings[to - 1].goal.to, right);
    const gap = tree.text.slice(bindings[to - 1].end, end);
    if (middle.endsWith(space) && keepsGap(gap, middle, pattern.slice(right))) {
      end -= gap.length;
      middle = middle.slice(0, middle.length - space.length);
      if (/^\r?\n/.test(gap)) middle = middle.trimEnd();
    }
  }
  return { start, end, middle };
}
