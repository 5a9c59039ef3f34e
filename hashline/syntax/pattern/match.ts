/**
 * Matches compiled patterns, by the rules of ast-grep's default ("smart") strictness: all of the
 * pattern must be in the code, which may add keywords, punctuation and comments, and may go on
 * after the pattern ends.
 *
 * ast-grep's own engine needs live trees, which take many times the memory of the flat ones that
 * are kept between searches. `tests/ast_grep/` holds this matcher to the results of its CLI.
 *
 * @module
 */
import { SyntaxFailure } from "../failure.ts";
import { ANONYMOUS, COMMENT, type FlatTree, NAMED } from "../parser/flat_tree.ts";
import type { Goal, HoleGoal, Pattern, TokenGoal } from "./compile.ts";
import { findHoles } from "./holes.ts";

/** The code that one token or metavariable of the pattern stands for. */
export interface Binding {
  readonly goal: TokenGoal | HoleGoal;
  /** The nodes `first` up to, but without, `past`. */
  readonly first: number;
  readonly past: number;
  readonly start: number;
  readonly end: number;
}

/** One match. */
export interface TreeMatch {
  /** The matched node; the first, for a sequence. */
  readonly node: number;
  /** The first node past it; past the last, for a sequence. */
  readonly past: number;
  readonly start: number;
  readonly end: number;
  /** One for each token and metavariable, in the pattern's order. */
  readonly bindings: readonly Binding[];
}

/** The comparisons allowed for one file, and for each node in it. Real patterns need under 10. */
const BASE_STEPS = 1_000_000;
const STEPS_PER_NODE = 30;

const BLOCK_END = /^(\}|end|done|fi|;;|(else|elif)_clause|rescue|ensure|else)$/;
const CLAUSE = /_clause$|^(else|elsif)$/;

/** Finds every match in document order, outer ones first. */
export function findMatches(tree: FlatTree, pattern: Pattern): TreeMatch[] {
  return new Matcher(tree, pattern).findAll();
}

/** Whether `text` holds every token of the pattern. If not, it need not be parsed. */
export function mayMatch(text: string, { readings }: Pattern): boolean {
  return readings.some((goals) =>
    goals.flatMap(fixedTokens).every((token) => holdsToken(text, token))
  );
}

/** The tokens of `goal` that all code which fits it holds, letter for letter. */
function fixedTokens(goal: Goal): TokenGoal[] {
  if (goal.type === "node") return goal.children.flatMap(fixedTokens);
  // Separators can go unwritten, and line breaks can be written in other ways.
  return goal.type === "hole" || /^[,;]$|\n/.test(goal.text) ? [] : [goal];
}

function holdsToken(code: string, { text, isName }: TokenGoal): boolean {
  // `get` is not in `target`. But a name can follow a digit: in a Rust macro, `10px` is two tokens.
  return isName ? new RegExp(`(?<![A-Za-z_])${text}\\b`).test(code) : code.includes(text);
}

function isVariadic(goal: Goal | undefined): goal is HoleGoal {
  return goal?.type === "hole" && goal.dollars === 3;
}

function isToken(goal: Goal | undefined, text: string): goal is TokenGoal {
  return goal?.type === "token" && goal.text === text;
}

/** A pattern has lost the indentation and line endings of the place that it was copied from. */
function unindent(text: string): string {
  return text.replace(/\r?\n[ \t]*/g, "\n");
}

class Matcher {
  readonly #tree: FlatTree;
  readonly #pattern: Pattern;
  /** Whether a name occurs twice, so that what it captured first can decide a later failure. */
  readonly #repeats: boolean;
  readonly #trail: Binding[] = [];
  #stepsLeft: number;
  /** The node that the last goal of a list matched. */
  #last = 0;

  constructor(tree: FlatTree, pattern: Pattern) {
    const names = findHoles(pattern.text).map(({ name }) => name).filter(Boolean);
    this.#tree = tree;
    this.#stepsLeft = BASE_STEPS + STEPS_PER_NODE * tree.size;
    this.#pattern = pattern;
    this.#repeats = new Set(names).size < names.length;
  }

  findAll(): TreeMatch[] {
    const tree = this.#tree;
    const { kinds, next, starts } = tree;
    const { readings } = this.#pattern;
    const found: TreeMatch[] = [];
    let parents: Uint32Array | undefined;
    for (const goals of readings) {
      const [first] = goals;
      if (goals.length > 1 && isVariadic(first)) {
        this.#findFromBlockStarts(goals, found);
        continue;
      }
      const [longest] = fixedTokens(first).sort((a, b) => b.text.length - a.text.length);
      for (const node of tree.nodesHolding(longest?.text ?? "")) {
        if (node === 0 || (first.type !== "hole" && kinds[node] !== first.kind)) continue;
        if (this.#trail.length > 0) this.#trail.length = 0;
        if (!this.#one(first, node)) continue;
        this.#last = node;
        if (goals.length > 1) {
          parents ??= tree.parents();
          if (this.#list(goals, 1, next[node], next[parents[node]]) !== true) continue;
        }
        const last = goals.length > 1 ? this.#last : node;
        const end = tree.trimmedEnd(last);
        found.push({
          node,
          past: next[last],
          start: starts[node],
          end,
          bindings: [...this.#trail],
        });
      }
    }
    if (readings.length === 1 && !isVariadic(readings[0][0])) return found;
    return found.sort((a, b) => a.node - b.node)
      .filter((match, at) =>
        match.start !== found[at - 1]?.start || match.end !== found[at - 1].end
      );
  }

  /** Finds statements that a `$$$` leads. It takes all that come before them in their block. */
  #findFromBlockStarts(goals: readonly Goal[], found: TreeMatch[]): void {
    const tree = this.#tree;
    const parents = tree.parents();
    const wanted = goals.find((goal) => goal.type !== "hole")!;
    const blocks = new Set<number>();
    for (let node = 1; node < tree.size; node++) {
      if (tree.kinds[node] === wanted.kind) blocks.add(parents[node]);
    }
    for (const block of blocks) {
      const children = tree.children(block);
      const opener = children.findIndex((child) => /^[{:]$/.test(tree.kind(child)));
      const node = children[opener + 1];
      this.#trail.length = 0;
      if (node === undefined || this.#list(goals, 0, node, tree.next[block]) !== true) continue;
      const [past, end] = [tree.next[this.#last], tree.trimmedEnd(this.#last)];
      found.push({ node, past, start: tree.starts[node], end, bindings: [...this.#trail] });
    }
  }

  /** Matches one goal to one node. On failure, the caller cuts the trail back. */
  #one(goal: Goal, node: number): boolean {
    const tree = this.#tree;
    this.#spend(1);
    if (goal.type === "hole") {
      return (goal.dollars > 1 || tree.role(node) !== ANONYMOUS) && !this.#isStray(node) &&
        this.#bind(goal, node, tree.next[node], this.#captureEnd(node));
    }
    if (tree.kinds[node] !== goal.kind) return false;
    if (goal.type === "node") {
      return this.#list(goal.children, 0, node + 1, tree.next[node]) === true;
    }
    const start = tree.trimmedStart(node);
    const end = tree.trimmedEnd(node);
    const isSame = goal.text.includes("\n")
      ? unindent(tree.text.slice(start, end)) === unindent(goal.text)
      : end - start === goal.text.length && tree.text.startsWith(goal.text, start);
    if (isSame) this.#trail.push({ goal, first: node, past: tree.next[node], start, end });
    return isSame;
  }

  /**
   * Matches `goals` from `index` on to the siblings from `node` up to `past`. With `adjacent`,
   * nothing may be passed over before the first. "never" means that starting further on would
   * fail too, which keeps several `$$$` in one list from taking polynomial time.
   */
  #list(
    goals: readonly Goal[],
    index: number,
    node: number,
    past: number,
    adjacent = false,
  ): boolean | "never" {
    const tree = this.#tree;
    const trail = this.#trail;
    for (; index < goals.length; index++, adjacent = false) {
      const goal = goals[index];
      if (goal.type === "hole" && goal.dollars === 3) {
        return this.#variadic(goals, index, node, past);
      }
      const mark = trail.length;
      const argument = node < past && this.#macroArgument(goals, index, node, past);
      if (argument && goal.type === "hole") {
        if (!this.#bind(goal, node, tree.next[argument], tree.ends[argument])) return false;
        node = tree.next[argument];
        continue;
      }
      for (;; node = tree.next[node]) {
        const wantsComment = goal.type === "token" && tree.kinds[node] === goal.kind;
        if (node < past && (wantsComment || tree.role(node) !== COMMENT) && this.#one(goal, node)) {
          this.#last = node;
          node = tree.next[node];
          break;
        }
        if (trail.length > mark) trail.length = mark;
        if (goal.type === "token" && this.#isImplied(goals, index, node, past)) {
          this.#bindNothing(goal, node);
          break;
        }
        if (node >= past || adjacent || !this.#canPass(goal, node)) return false;
      }
    }
    return true;
  }

  /** Matches the `$$$` at `index` to as few siblings as let the rest match. */
  #variadic(goals: readonly Goal[], index: number, first: number, past: number): boolean | "never" {
    const tree = this.#tree;
    const goal = goals[index] as HoleGoal;
    const isLast = index === goals.length - 1;
    const mark = this.#trail.length;
    /** The last node taken that is not a separator. */
    let last = -1;
    for (let node = first;; node = tree.next[node]) {
      const isFull = node >= past || (goal.isBody && CLAUSE.test(tree.kind(node))) ||
        (goal.isRest && BLOCK_END.test(tree.kind(node)));
      if (!isLast || isFull) {
        const end = last === -1 ? -1 : this.#captureEnd(last);
        if (this.#bind(goal, first, last === -1 ? first : tree.next[last], end)) {
          if (last !== -1) this.#last = last;
          const rest = this.#list(goals, index + 1, node, past, true);
          if (rest !== false) return rest;
        }
        this.#trail.length = mark;
      }
      if (isFull) return this.#repeats || node < past ? false : "never";
      this.#spend(1);
      if (tree.role(node) !== ANONYMOUS || /[^\s,]/.test(tree.kind(node))) last = node;
    }
  }

  /** A Rust macro's arguments are loose tokens. Returns the last of the one that a `$A` stands for. */
  #macroArgument(goals: readonly Goal[], index: number, node: number, past: number): number {
    const tree = this.#tree;
    const goal = goals[index];
    if (goal.type !== "hole" || !goal.isTokens) return 0;
    const [before, after] = [goals[index - 1], goals[index + 1]];
    if (before?.type !== "token" || !/^[([{,;]$/.test(before.text)) return 0;
    if (after?.type !== "token" || !/^[)\]},;]$/.test(after.text)) return 0;
    if (tree.role(node) === COMMENT) return 0;
    let last = 0;
    for (; tree.next[node] < past && !/^[,;]$/.test(tree.kind(node)); node = tree.next[node]) {
      this.#spend(1);
      if (tree.role(node) !== COMMENT) last = node;
    }
    return last;
  }

  /** The space that ends a JSX text is shown on the page, so it is captured too. */
  #captureEnd(node: number): number {
    const tree = this.#tree;
    return tree.kind(node) === "jsx_text" ? tree.ends[node] : tree.trimmedEnd(node);
  }

  /** Whether code may hold `node` where the pattern has nothing before `goal`. */
  #canPass(goal: Goal, node: number): boolean {
    const role = this.#tree.role(node);
    if (role !== ANONYMOUS) return role === COMMENT || this.#isStray(node);
    return goal.type === "token" || !/[^\s;]/.test(this.#tree.kind(node));
  }

  /** Whether `node` is what the parser skipped, such as a macro, or the space in JSX. */
  #isStray(node: number): boolean {
    const tree = this.#tree;
    return tree.kind(node) === "ERROR" ||
      (tree.isLeaf(node) && tree.trimmedEnd(node) === tree.starts[node]);
  }

  /** Whether the separator at `index` can go unwritten before `node`. */
  #isImplied(goals: readonly Goal[], index: number, node: number, past: number): boolean {
    const tree = this.#tree;
    const previous = this.#trail.at(-1);
    if (!previous) return false;
    const isComma = isToken(goals[index], ",");
    if (!isComma && !isToken(goals[index], ";")) return false;
    if (isVariadic(goals[index - 1]) && previous.start === previous.end) return true;
    const atEnd = node >= past || /^[)\]}]$/.test(tree.kind(node));
    if (!isComma) {
      return (atEnd && (node >= past || tree.kind(node) !== ")")) ||
        (node < past && index < goals.length - 1 &&
          tree.text.slice(previous.end, tree.starts[node] + 1).includes("\n"));
    }
    // As in ast-grep, `f($A, $$$)` needs a second argument; but `f($$$, x, $$$)` finds a last `x`.
    const following = goals[index + 1];
    return atEnd && (following?.type === "token" || (isVariadic(following) &&
      goals.slice(0, index).some(isVariadic)));
  }

  #bindNothing(goal: TokenGoal | HoleGoal, node: number): void {
    const at = this.#trail.at(-1)?.end ?? this.#tree.starts[node];
    this.#trail.push({ goal, first: node, past: node, start: at, end: at });
  }

  #bind(goal: HoleGoal, first: number, past: number, end: number): boolean {
    const earlier = this.#repeats && goal.name !== "" &&
      this.#trail.find((other) => other.goal.type === "hole" && other.goal.name === goal.name);
    if (first === past) this.#bindNothing(goal, first);
    else this.#trail.push({ goal, first, past, start: this.#tree.starts[first], end });
    return !earlier || this.#isSameCode(earlier, this.#trail.at(-1)!);
  }

  /** Whether two captures differ in nothing but the space between their tokens. */
  #isSameCode(a: Binding, b: Binding): boolean {
    const tree = this.#tree;
    this.#spend(4);
    const textA = tree.text.slice(a.start, a.end);
    const textB = tree.text.slice(b.start, b.end);
    if (textA === textB) return true;
    if (a.past - a.first !== b.past - b.first) return false;
    for (let left = a.first, right = b.first; left < a.past; left++, right++) {
      this.#spend(1);
      if (tree.kinds[left] !== tree.kinds[right]) return false;
      const isAtom = tree.isLeaf(left) || tree.kind(left) === "string_content";
      if (isAtom && tree.role(left) === NAMED && tree.textOf(left) !== tree.textOf(right)) {
        return false;
      }
    }
    return textA.replace(/\s/g, "") === textB.replace(/\s/g, "");
  }

  #spend(steps: number): void {
    if ((this.#stepsLeft -= steps) >= 0) return;
    throw new SyntaxFailure(
      "E_TOO_MANY",
      "The pattern can be fitted to this code in too many ways. Use fewer $$$ beside a repeated name.",
    );
  }
}
