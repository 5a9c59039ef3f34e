import type { Stretch } from "../offsets.ts";
import { ANONYMOUS, COMMENT, type FlatTree } from "../parser/flat_tree.ts";

/** Stands for no node. */
export const NONE = -1;

/** A stretch of code, in the positions of a {@link Shape}. */
export interface Span {
  readonly start: number;
  readonly end: number;
}

/** How many of the first `length` indexes pass `test`, which passes some first ones and no others. */
export function countWhile(length: number, test: (index: number) => boolean): number {
  let [low, high] = [0, length];
  while (low < high) {
    const middle = (low + high) >>> 1;
    if (test(middle)) low = middle + 1;
    else high = middle;
  }
  return low;
}

/**
 * A tree without its layout. A position counts the characters of code before it, so spaces,
 * comments and semicolons have no length: in `f( a ) ; // b`, the call and its statement both span
 * 0 to 4, and `a` spans 2 to 3. Code that is moved or indented keeps the lengths of all its nodes.
 */
export class Shape {
  readonly tree: FlatTree;
  readonly parents: Uint32Array;
  readonly errors: readonly Stretch[];
  /** The position of each offset in the text. */
  readonly #positions: Uint32Array;
  /** The nodes that have a length, by start and then from the outermost in. */
  readonly #nodes: number[] = [];
  readonly #enclosing: Int32Array;
  readonly #transparent: readonly boolean[];

  /**
   * @param transparent Kinds of node to pass over, as if their children were their parent's.
   * @param errors The syntax errors, by their offsets and in order. By default the grammar's.
   */
  constructor(
    tree: FlatTree,
    transparent: readonly string[] = [],
    errors: readonly Stretch[] = tree.errors,
  ) {
    const { text } = tree;
    this.errors = errors;
    this.tree = tree;
    this.#transparent = tree.vocabulary.kinds.map((kind) => transparent.includes(kind));
    this.parents = tree.parents();
    const isLayout = new Uint8Array(text.length);
    for (let node = 1; node < tree.size; node++) {
      const role = tree.role(node);
      const isSemicolon = text[tree.starts[node]] === ";" && tree.isLeaf(node) &&
        (role === ANONYMOUS || tree.kind(node) === "empty_statement");
      if (role === COMMENT || isSemicolon) isLayout.fill(1, tree.starts[node], tree.ends[node]);
    }
    this.#positions = new Uint32Array(text.length + 1);
    for (let offset = 0, position = 0; offset < text.length; offset++) {
      if (!isLayout[offset] && text.charCodeAt(offset) > 32) position++;
      this.#positions[offset + 1] = position;
    }
    this.#enclosing = new Int32Array(tree.size).fill(NONE);
    for (let node = 0; node < tree.size; node++) {
      if (this.start(node) === this.end(node)) continue;
      if (!this.isTransparent(node)) this.#nodes.push(node);
      if (node === 0) continue;
      const parent = this.parents[node];
      const isPassed = this.#isAlike(node, parent) || this.isTransparent(parent);
      this.#enclosing[node] = isPassed ? this.#enclosing[parent] : parent;
    }
  }

  /** The span of the text between two offsets. */
  spanOf({ start, end }: { start: number; end: number }): Span {
    return { start: this.#positions[start], end: this.#positions[end] };
  }

  start(node: number): number {
    return this.#positions[this.tree.starts[node]];
  }

  end(node: number): number {
    return this.#positions[this.tree.ends[node]];
  }

  span(node: number): Span {
    return { start: this.start(node), end: this.end(node) };
  }

  isTransparent(node: number): boolean {
    return this.#transparent[this.tree.kinds[node]];
  }

  /** The syntax errors that start in `span` or at its end. */
  errorsIn({ start, end }: Span): Span[] {
    const { errors } = this;
    const countBefore = (position: number) =>
      countWhile(errors.length, (at) => this.#positions[errors[at].start] < position);
    return errors.slice(countBefore(start), countBefore(end + 1)).map((error) =>
      this.spanOf(error)
    );
  }

  /** The last character of code before `position`, and the first after it; and what is between. */
  around(position: number): { previous: string; gap: string; next: string } {
    const { text } = this.tree;
    const start = countWhile(text.length + 1, (offset) => this.#positions[offset] < position);
    const end = countWhile(text.length + 1, (offset) => this.#positions[offset] <= position) - 1;
    return { previous: text[start - 1] ?? "", gap: text.slice(start, end), next: text[end] ?? "" };
  }

  /** The nearest node around `node` that holds more code than it. */
  enclosing(node: number): number {
    return this.#enclosing[node];
  }

  /** The nodes that cover exactly `span`, from the outermost in. */
  nodesAt({ start, end }: Span): number[] {
    const nodes: number[] = [];
    for (let at = this.#indexOf(start, end); at < this.#nodes.length; at++) {
      const node = this.#nodes[at];
      if (this.start(node) !== start || this.end(node) !== end) break;
      nodes.push(node);
    }
    return nodes;
  }

  /** The fewest siblings that cover exactly `span`; none if it cuts through a node. */
  siblingsAt({ start, end }: Span): number[] {
    const siblings: number[] = [];
    while (start < end) {
      const node: number | undefined = this.#nodes[this.#indexOf(start, end)];
      if (node === undefined || this.start(node) !== start) return [];
      if (this.enclosing(node) !== this.enclosing(siblings[0] ?? node)) return [];
      siblings.push(node);
      start = this.end(node);
    }
    return siblings;
  }

  /** The node whose children meet at `position`. */
  joining(position: number): number {
    const node: number | undefined = this.#nodes[this.#indexOf(position, Infinity)];
    return node !== undefined && this.start(node) === position ? this.enclosing(node) : NONE;
  }

  /** The smallest node that holds all the text between two offsets, be it a comment. */
  covering({ start, end }: { start: number; end: number }): number {
    const { tree } = this;
    let node = Math.max(0, countWhile(tree.size, (each) => tree.starts[each] <= start) - 1);
    while (node > 0 && tree.ends[node] < end) node = this.parents[node];
    return node;
  }

  /** Where in `#nodes` the first one is that starts at `start` and ends by `end`, or starts later. */
  #indexOf(start: number, end: number): number {
    return countWhile(this.#nodes.length, (at) => {
      const node = this.#nodes[at];
      return this.start(node) < start || (this.start(node) === start && this.end(node) > end);
    });
  }

  #isAlike(a: number, b: number): boolean {
    return this.start(a) === this.start(b) && this.end(a) === this.end(b);
  }
}
