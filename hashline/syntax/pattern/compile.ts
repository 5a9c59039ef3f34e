/**
 * Turns a pattern into trees to match. It puts stand-ins for the metavariables, wraps the result
 * in each context of its dialect, and accepts only what parses without any error.
 *
 * @module
 */
import { definitionOf } from "../languages/built_in.ts";
import type { Context, Dialect } from "../languages/dialect.ts";
import { ANONYMOUS, COMMENT, FlatTree } from "../parser/flat_tree.ts";
import type { LoadedGrammar } from "../parser/load_grammar.ts";
import { errorNodes } from "../parser/nodes.ts";
import { findHoles, type Hole } from "./holes.ts";

/** A piece of the pattern that code must repeat exactly. Offsets are in the pattern. */
export interface TokenGoal {
  readonly type: "token";
  readonly kind: number;
  readonly text: string;
  readonly from: number;
  readonly to: number;
  /** Whether it is a plain name, which code never runs together with a word beside it. */
  readonly isName: boolean;
}

/** A metavariable. */
export interface HoleGoal extends Hole {
  readonly type: "hole";
  /** Whether it stands for a body without brackets, and so not for an `else` that follows. */
  readonly isBody?: boolean;
  /** Whether it ends a sequence of statements, and so stands for the rest of their block. */
  readonly isRest?: boolean;
  /** Whether it stands among the tokens of a Rust macro. */
  readonly isTokens?: boolean;
}

/** A construct whose children must match in order. */
export interface NodeGoal {
  readonly type: "node";
  readonly kind: number;
  readonly children: readonly Goal[];
}

/** Part of a compiled pattern. */
export type Goal = TokenGoal | HoleGoal | NodeGoal;

/** A compiled pattern. */
export interface Pattern {
  readonly text: string;
  /** The ways to read it. Each is one goal, or one for each statement of a sequence. */
  readonly readings: readonly (readonly Goal[])[];
}

/** The dialect of an added grammar. */
const PLAIN: Dialect = {
  contexts: [{ code: "…" }, { code: "…;" }],
  spellings: ['"…"', "X…"],
};

/** The parses to spend on one context before moving to the next. */
const ATTEMPTS = 80;

/** The cost of a draft that parses, but in which the pattern runs into its context. */
const FAR_OFF = 1e6;

/** Nodes that only hold statements. A pattern that fills one stands for those statements. */
const STATEMENT_LIST = /^(statement_list|body_statement)$/;

/** The kinds that grammars give to names. Keywords, units and parts of strings have others. */
const NAME = /identifier$|^(name|constant)$/;

/** The pattern with its stand-ins, inside a context. */
interface WrappedPattern {
  readonly code: string;
  readonly start: number;
  readonly end: number;
  readonly holes: readonly { hole: Hole; start: number; end: number; plain: boolean }[];
}

/** Compiles `text`, which must be trimmed. With no readings, it is not valid in the language. */
export function compile(grammar: LoadedGrammar, text: string): Pattern {
  const dialect = definitionOf(grammar.name).dialect ?? PLAIN;
  const holes = findHoles(text);
  const readings = new Map<string, Goal[]>();
  const withoutModifiers = text.replace(/^\$\$\$\w* +/, "");
  const fits = (shape: RegExp) => shape.test(text) || shape.test(withoutModifiers);
  for (const context of dialect.contexts) {
    if (context.only && !fits(context.only)) continue;
    if (readings.size > 0 && !(context.also && fits(context.also))) continue;
    for (const reading of readIn(context, dialect, grammar, text, holes)) {
      readings.set(JSON.stringify(reading), reading);
    }
  }
  return { text, readings: [...readings.values()] };
}

/** Searches for stand-ins that parse in `context`, building on those with the fewest errors. */
function readIn(
  context: Context,
  dialect: Dialect,
  grammar: LoadedGrammar,
  text: string,
  holes: readonly Hole[],
): Goal[][] {
  const attempt = (spellings: readonly string[]) =>
    read(grammar, text, draft(context, text, holes, spellings));
  const choices = ["…", "…;", "", ...dialect.spellings];
  const respell = (spellings: string[], choice: string, test: (hole: Hole) => boolean) =>
    holes.map((hole, at) =>
      test(hole) && (choice !== "" || hole.dollars === 3) ? choice : spellings[at]
    );
  const first = holes.map(({ dollars, from, to }) => {
    if (dollars < 3 || !/^\s*[\w$(*]/.test(text.slice(to))) return "…";
    // `$$$ class $A` stands for any modifiers, which no name can.
    if (from === 0 && text[to] === " ") return "";
    // In `{ $$$ free($P); }` a plain name would be read as the type of a declaration.
    return /[{};]\s*$/.test(text.slice(0, from)) ? "…;" : "…";
  });
  const tried = new Set<string>();
  const failures: { spellings: string[]; cost: number }[] = [];
  let round: string[][] = [first];
  while (tried.size < ATTEMPTS) {
    for (const spellings of round) {
      const key = spellings.join("\n");
      if (tried.has(key)) continue;
      tried.add(key);
      const outcome = attempt(spellings);
      if (typeof outcome === "number") {
        failures.push({ spellings, cost: outcome });
        continue;
      }
      if (!dialect.variant) return [outcome];
      const { after, spelling } = dialect.variant;
      const other = attempt(respell(spellings, spelling, (h) => after.test(text.slice(0, h.from))));
      return typeof other === "number" ? [outcome] : [outcome, other];
    }
    const best = failures.sort((a, b) => a.cost - b.cost).shift()?.spellings;
    if (!best) break;
    round = choices.flatMap((choice) => [
      respell(best, choice, (hole) => hole.dollars === 3),
      ...holes.map((one) => respell(best, choice, (hole) => hole === one)),
      respell(best, choice, () => true),
    ]);
  }
  return [];
}

function draft(
  context: Context,
  text: string,
  holes: readonly Hole[],
  spellings: readonly string[],
): WrappedPattern {
  const [before, after] = context.code.split("…");
  let code = before;
  let copied = 0;
  const placed = holes.map((hole, index) => {
    code += text.slice(copied, hole.from);
    copied = hole.to;
    const start = code.length;
    code += spellings[index].replace("…", "hole");
    return { hole, start, end: code.length, plain: spellings[index] === "…" };
  });
  code += text.slice(copied);
  return { code: `${code}${after}\n`, start: before.length, end: code.length, holes: placed };
}

/** The goals for a draft or, if it does not parse, a measure of how far off it is. */
function read(grammar: LoadedGrammar, text: string, draft: WrappedPattern): Goal[] | number {
  const tree = grammar.parse(draft.code);
  try {
    if (tree.rootNode.hasError) {
      return errorNodes(tree).reduce((sum, node) => sum + 10 + node.endIndex - node.startIndex, 0);
    }
    return extract(
      new FlatTree(grammar.flatten(tree), grammar.vocabulary, draft.code),
      text,
      draft,
    ) ??
      FAR_OFF;
  } finally {
    tree.delete();
  }
}

/** Cuts the pattern's own nodes out of its context, if they stand apart from it. */
function extract(tree: FlatTree, text: string, draft: WrappedPattern): Goal[] | undefined {
  const { starts } = tree;
  const unplaced = new Set(draft.holes);
  const endOf = (node: number) => Math.min(tree.trimmedEnd(node), draft.end);
  const ownChildren = (node: number) =>
    tree.children(node).filter((child) => endOf(child) > Math.max(starts[child], draft.start));
  /** Where the character at `offset` in the draft is in the pattern. */
  const inPattern = (offset: number) => {
    const last = draft.holes.findLast(({ end }) => end <= offset);
    return last ? last.hole.to + offset - last.end : offset - draft.start;
  };

  function toGoal(node: number): Goal {
    const end = endOf(node);
    const start = tree.trimmedStart(node);
    const within = draft.holes.filter((hole) => hole.start >= start && hole.end <= end);
    const whole = within.find((hole) => hole.start === start && hole.end > start);
    const isStatements = whole?.hole.dollars === 3 && tree.kind(node) === "expression_statement" &&
      draft.code.slice(whole.end, end) === ";";
    if (whole && (whole.end === end || isStatements)) {
      unplaced.delete(whole);
      return { type: "hole", ...whole.hole, isBody: /^(block|then)$/.test(tree.kind(node)) };
    }
    const isText = tree.isVerbatim(node) || tree.role(node) === COMMENT;
    if (tree.isLeaf(node) || (within.length === 0 && (isText || hidesText(tree, node)))) {
      // As in ast-grep, a metavariable that is only part of a token is literal text.
      for (const hole of within) if (hole.plain) unplaced.delete(hole);
      const from = inPattern(start);
      const to = within.find((hole) => hole.plain && hole.end === end)?.hole.to ??
        inPattern(end - 1) + 1;
      const written = text.slice(from, to);
      const isName = NAME.test(tree.kind(node)) && /^\w+$/.test(written);
      return { type: "token", kind: tree.kinds[node], text: written, from, to, isName };
    }
    return { type: "node", kind: tree.kinds[node], children: toGoals(node) };
  }

  function toGoals(parent: number): Goal[] {
    const goals: Goal[] = [];
    for (const child of ownChildren(parent)) {
      // A `$$$` that was left out of the draft belongs to the gap where it stood.
      for (const hole of unplaced) {
        const isInside = hole.start > starts[parent] || parent === root;
        if (hole.start === hole.end && hole.end <= starts[child] && isInside) {
          unplaced.delete(hole);
          goals.push({ type: "hole", ...hole.hole });
        }
      }
      const goal = toGoal(child);
      const isTokens = goal.type === "hole" && tree.kind(parent) === "token_tree";
      goals.push(isTokens ? { ...goal, isTokens } : goal);
    }
    return goals;
  }

  let root = 0;
  let children = ownChildren(root);
  while (children.length === 1) {
    root = children[0];
    children = ownChildren(root);
  }
  const isSequence = root === 0 || starts[root] < draft.start ||
    STATEMENT_LIST.test(tree.kind(root));
  if (isSequence) {
    const isStatement = (child: number) =>
      starts[child] >= draft.start &&
      (tree.role(child) !== ANONYMOUS || /^[;,]$/.test(tree.textOf(child)));
    if (children.length === 0 || !children.every(isStatement)) return undefined;
  }
  const goals = isSequence ? toGoals(root) : [toGoal(root)];
  while (isSequence && isSeparator(goals.at(-1))) goals.pop();
  const isVague = goals.length > 1 && goals.every((goal) => goal.type === "hole");
  if (goals.length === 0 || unplaced.size > 0 || isVague) return undefined;
  // At either end, a `$$$` stands for statements only if it is written as one.
  const [first, last] = [goals[0], goals.at(-1)!];
  if (first.type === "hole" && first.dollars === 3) {
    if (!/^ *[;\n]/.test(text.slice(first.to))) return undefined;
  }
  if (last.type !== "hole" || last.dollars < 3) return goals;
  const isStatement = goals.length > 1 && /[;}\n] *$/.test(text.slice(0, last.from));
  return isStatement ? [...goals.slice(0, -1), { ...last, isRest: true }] : undefined;
}

function isSeparator(goal: Goal | undefined): boolean {
  return goal?.type === "token" && /^[;,]$/.test(goal.text);
}

/** Whether a node has text that is in none of its children, as the number in CSS's `10px`. */
function hidesText(tree: FlatTree, node: number): boolean {
  let gaps = "";
  let at = tree.starts[node];
  for (const child of tree.children(node)) {
    gaps += tree.text.slice(at, tree.starts[child]);
    at = tree.ends[child];
  }
  return /[^\s\\;]/.test(gaps + tree.text.slice(at, tree.ends[node]));
}
