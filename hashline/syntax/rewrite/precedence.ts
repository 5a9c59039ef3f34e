/**
 * Adds the parentheses without which a rewrite would regroup an expression. One table serves all
 * languages: an operator on which they disagree always gets them.
 *
 * @module
 */
import { ANONYMOUS, type FlatTree } from "../parser/flat_tree.ts";
import type { Binding, TreeMatch } from "../pattern/match.ts";
import { REFERENCE } from "./template.ts";

const [NONE, LOOSEST, TERNARY, UNSURE, OR, AND, NOT, COMPARISON, SUM, PRODUCT] = Array(10).keys();
const [ABOVE_BINARY, PREFIX, POSTFIX, ATOM] = [10, 11, 12, 13];

const OPERATOR = String.raw`\|\||&&|\?\?|[=!]==?|[<>]=|\*\*|//|(?<!\S)(?:<<?|>{1,3}|[?.]|` +
  String.raw`not in|is not|or|and|in|is|as|if|instanceof|satisfies)(?!\S)|-(?!>)|[+*/%&|^]`;
const OPERAND_END = String.raw`[\w$)\]}]`;
const LEADING_OPERATOR = new RegExp(`^\\s*(${OPERATOR})`);
const TRAILING_OPERATOR = new RegExp(`${OPERAND_END}\\s*(${OPERATOR})\\s*$`);
const INNER_OPERATOR = new RegExp(`${OPERAND_END}\\s*(${OPERATOR})`, "g");
const PREFIX_OPERATOR = String.raw`(?:[-+!~*&]|\b(?:await|typeof|void|delete|new)\s)`;
const STRING = /(["'`])(?:\\[^]|(?!\1)[^\\])*\1/g;

const BINARY_NODE = /^binary(_expression|_operator)?$|^(boolean|comparison)_operator$/;
const LOOSEST_NODE =
  /^(ternary|conditional|sequence|comma|named|closure|lambda|yield|range)(_expression)?$|assignment|^arrow_function$/;
const CAST_NODE = /^(as|satisfies|type_cast|instanceof|is|is_pattern)_expression$/;
const PREFIX_NODE = /^(unary|prefix_unary|await|cast|pointer|reference)(_op\w*|_expression)?$/;
const POSTFIX_NODE =
  /^(member\w*|call|subscript|field|selector|index|slice|invocation|element_\w+|try|non_null)(_expression)?$|^(attribute|method_invocation|(field|array)_access)$/;

/** Whether the children of `node` are operands. */
function isOperation(tree: FlatTree, node: number): boolean {
  return levelOfNode(tree, node) < ATOM || POSTFIX_NODE.test(tree.kind(node));
}

/** `code` with a name in place of each string and of all that is between brackets. */
function outermost(code: string): string {
  let depth = 0;
  return code.replace(STRING, "_").replace(/[([{]|[)\]}]|[^()[\]{}]+/g, (piece) => {
    if ("([{".includes(piece)) return depth++ === 0 ? piece : "";
    if (")]}".includes(piece)) depth--;
    return depth <= 0 ? piece : "";
  });
}

/** Fits one rewrite to each of its matches. */
export class Grouping {
  readonly #tree: FlatTree;
  readonly #pattern: string;
  readonly #rewrite: string;
  readonly #level: number;
  readonly #matches: Map<number, TreeMatch>;

  constructor(tree: FlatTree, matches: readonly TreeMatch[], pattern: string, rewrite: string) {
    this.#tree = tree;
    this.#pattern = pattern;
    this.#rewrite = rewrite;
    this.#level = levelOfText(rewrite);
    this.#matches = new Map(matches.map((match) => [match.node, match]));
  }

  /**
   * The rewrite for `match`, a child of `parent`, with the parentheses that it needs there. It has
   * no parent if another match captures it whole, as that one then supplies them.
   */
  fit(match: TreeMatch, parent: number | undefined): string {
    const tree = this.#tree;
    const code = this.#rewrite.replace(STRING, (string) => "_".repeat(string.length));
    const text = this.#rewrite.replace(REFERENCE, (reference, name: string, at: number) => {
      const capture = captureOf(match, name);
      if (!capture || code[at] !== "$") return reference;
      const level = this.#levelOf(capture);
      const { from, to } = capture.goal;
      const isNeeded = regroups(level, code, at, at + reference.length) &&
        // Beside the operators that it had in the code, it groups as it did there.
        (this.#matches.has(capture.first) || !regroups(level, this.#pattern, from, to) ||
          `${pulls(this.#pattern, from, to)}` !== `${pulls(code, at, at + reference.length)}`);
      return isNeeded ? `(${reference})` : reference;
    });
    if (parent === undefined || !isOperation(tree, parent)) return text;
    // As the body of an arrow function, an object would be read as a block.
    const isObject = text.startsWith("{") && /^\{\s*(\.\.\.|[\w$"']+\s*[:,])/.test(text);
    if (isObject && tree.kind(parent) === "arrow_function" && tree.text[match.start] !== "{") {
      return `(${text})`;
    }
    const level = this.#levelAfter(match);
    if (level > UNSURE && level >= levelOfNode(tree, match.node)) return text;
    if (outermost(text) === outermost(this.#pattern)) return text;
    const offset = tree.starts[parent];
    const isNeeded = regroups(level, tree.textOf(parent), match.start - offset, match.end - offset);
    return isNeeded ? `(${text})` : text;
  }

  #levelOf({ first, past, start, end }: Binding): number {
    const tree = this.#tree;
    if (first === past) return ATOM;
    if (tree.next[first] !== past) return levelOfText(tree.text.slice(start, end));
    for (let node = first;; node++) {
      const inner = this.#matches.get(node);
      // A pattern that is one metavariable captures its own match.
      if (inner && inner.bindings.length > 1) return this.#levelAfter(inner);
      // PHP and C# put a node around each argument.
      const isWrapper = !tree.isLeaf(node) && tree.next[node + 1] === past;
      if (!isWrapper) return levelOfNode(tree, node);
    }
  }

  #levelAfter(match: TreeMatch): number {
    const only = captureOf(match, /^\$+(\w+)$/.exec(this.#rewrite)?.[1]);
    return only ? this.#levelOf(only) : this.#level;
  }
}

function captureOf({ bindings }: TreeMatch, name: string | undefined): Binding | undefined {
  return bindings.find(({ goal }) => goal.type === "hole" && goal.name === name);
}

function levelOfOperator(operator: string): number {
  if (/^(\|\||or)$/.test(operator)) return OR;
  if (/^(&&|and)$/.test(operator)) return AND;
  if (/^([=!]==?|[<>]=?|(not )?in|is( not)?|instanceof)$/.test(operator)) return COMPARISON;
  if (/^[+-]$/.test(operator)) return SUM;
  if (/^([*/%]|\/\/)$/.test(operator)) return PRODUCT;
  return /^(\?|if)$/.test(operator) ? LOOSEST : UNSURE;
}

/** How tightly the parts of `node` hold together. */
function levelOfNode(tree: FlatTree, node: number): number {
  const kind = tree.kind(node);
  if (BINARY_NODE.test(kind)) {
    const operator = tree.children(node).find((child) => tree.role(child) === ANONYMOUS);
    return levelOfOperator(operator === undefined ? "" : tree.textOf(operator));
  }
  if (LOOSEST_NODE.test(kind)) return LOOSEST;
  if (CAST_NODE.test(kind)) return UNSURE;
  if (kind === "not_operator") return NOT;
  return PREFIX_NODE.test(kind) ? PREFIX : ATOM;
}

function levelOfText(text: string): number {
  const code = outermost(text);
  if (/=>|\s=\s|^(lambda|yield)\b/.test(code)) return LOOSEST;
  const own = /^not\s/.test(code)
    ? NOT
    : code.match(`^${PREFIX_OPERATOR}(?<!new\\s)`)
    ? PREFIX
    : ATOM;
  return [...code.matchAll(INNER_OPERATOR)]
    .reduce((lowest, [, operator]) => Math.min(lowest, levelOfOperator(operator)), own);
}

/** How strongly what is left and right of `from` to `to` in `code` pulls at what stands there. */
function pulls(code: string, from: number, to: number): [number, number] {
  const [before, after] = [code.slice(Math.max(0, from - 200), from), code.slice(to, to + 200)];
  const pull = (operator: string) => {
    const level = levelOfOperator(operator);
    return level === UNSURE ? ABOVE_BINARY : level === LOOSEST ? TERNARY : level;
  };
  const left = TRAILING_OPERATOR.exec(before)?.[1];
  const right = LEADING_OPERATOR.exec(after)?.[1];
  const isPostfix = !/^\s+\.\s/.test(after) &&
    /^(\s*(\??\.(?!\.)|->)|[([]|[!?](?![=?]))/.test(after);
  const prefix = before.match(`${PREFIX_OPERATOR}\\s*$`)
    ? PREFIX
    : /\bnot\s+$/.test(before)
    ? NOT
    : NONE;
  return [
    // In `for a in b` and `if a` these are no operators.
    left === "if" || (left === "in" && /\bfor\b/.test(before)) ? NONE : left ? pull(left) : prefix,
    isPostfix || right === "**" ? POSTFIX : right ? pull(right) : NONE,
  ];
}

/** Whether an expression of `level` would come apart at `from` to `to` in `code`. */
function regroups(level: number, code: string, from: number, to: number): boolean {
  if (level === ATOM) return false;
  const [left, right] = pulls(code, from, to);
  const isTied = level === COMPARISON
    ? left === level || right === level
    : (level === SUM || level === PRODUCT) && left === level;
  return level < left || level < right || isTied;
}
