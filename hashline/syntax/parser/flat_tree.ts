/**
 * Syntax trees as flat arrays. Unlike tree-sitter's own they can move between threads, need no
 * freeing, take a fraction of the memory, and are walked without a call into WebAssembly.
 *
 * @module
 */
import type { Language as Loaded } from "web-tree-sitter";

/** The names behind a grammar's numbers. */
export interface Vocabulary {
  /** Node kinds by number. The last is `ERROR`. */
  readonly kinds: readonly string[];
  /** For each kind, one of {@link ANONYMOUS}, {@link NAMED} and {@link COMMENT}. */
  readonly roles: Uint8Array;
  /** For each kind, whether it is literal text, in which spacing matters. */
  readonly verbatim: readonly boolean[];
  readonly fields: readonly (string | null)[];
}

/** A keyword or punctuation. */
export const ANONYMOUS = 0;
/** A construct, name or literal. */
export const NAMED = 1;
/** A comment, or a backslash that continues a line. */
export const COMMENT = 2;

/** A tree's nodes in document order, parents first. A node is its index; the root is 0. */
export interface Nodes {
  readonly kinds: Uint16Array;
  /** The field under which each node hangs from its parent. */
  readonly fields: Uint8Array;
  /** UTF-16 offsets. */
  readonly starts: Uint32Array;
  readonly ends: Uint32Array;
  /** The first node past each node's descendants: its next sibling, if it has one. */
  readonly next: Uint32Array;
  /** The text that the parser skipped, and the places where it supplied some, in order. */
  readonly errors: readonly { readonly start: number; readonly end: number }[];
}

/** The bytes that one node takes in {@link Nodes}. */
export const NODE_BYTES = 15;

/** Makes room for `count` nodes. The arrays share one buffer, which is cheaper to send and to free. */
export function allocateNodes(count: number): Omit<Nodes, "errors"> {
  const buffer = new ArrayBuffer(count * NODE_BYTES);
  const starts = new Uint32Array(buffer, 0, count);
  const ends = new Uint32Array(buffer, count * 4, count);
  const next = new Uint32Array(buffer, count * 8, count);
  const kinds = new Uint16Array(buffer, count * 12, count);
  const fields = new Uint8Array(buffer, count * 14, count);
  return { kinds, fields, starts, ends, next };
}

/** Lists the names that a grammar uses. */
export function vocabularyOf(grammar: Loaded): Vocabulary {
  const kinds = Array.from({ length: grammar.nodeTypeCount }, (_, id) => grammar.types[id] ?? "");
  const roles = kinds.map((kind, id) => {
    if (!grammar.nodeTypeIsNamed(id)) return ANONYMOUS;
    return /comment$|^line_continuation$/.test(kind) ? COMMENT : NAMED;
  });
  return {
    kinds: [...kinds, "ERROR"],
    roles: Uint8Array.from([...roles, NAMED]),
    verbatim: [...kinds.map(isString), false],
    fields: grammar.fields,
  };
}

/** A text with its tree. */
export class FlatTree implements Nodes {
  readonly kinds: Uint16Array;
  readonly fields: Uint8Array;
  readonly starts: Uint32Array;
  readonly ends: Uint32Array;
  readonly next: Uint32Array;
  readonly errors: Nodes["errors"];
  readonly vocabulary: Vocabulary;
  readonly text: string;

  constructor(nodes: Nodes, vocabulary: Vocabulary, text: string) {
    this.kinds = nodes.kinds;
    this.fields = nodes.fields;
    this.starts = nodes.starts;
    this.ends = nodes.ends;
    this.next = nodes.next;
    this.errors = nodes.errors;
    this.vocabulary = vocabulary;
    this.text = text;
  }

  get size(): number {
    return this.next[0];
  }

  kind(node: number): string {
    return this.vocabulary.kinds[this.kinds[node]];
  }

  role(node: number): number {
    return this.vocabulary.roles[this.kinds[node]];
  }

  isVerbatim(node: number): boolean {
    return this.vocabulary.verbatim[this.kinds[node]];
  }

  isLeaf(node: number): boolean {
    return this.next[node] === node + 1;
  }

  textOf(node: number): string {
    return this.text.slice(this.starts[node], this.ends[node]);
  }

  /** Where a node's text starts, less the spaces that JSX text counts in. */
  trimmedStart(node: number): number {
    let start = this.starts[node];
    if (this.isVerbatim(node)) return start;
    while (start < this.ends[node] && this.text.charCodeAt(start) <= 32) start++;
    return start;
  }

  /** Where a node's text ends, less the line break that some grammars count in. */
  trimmedEnd(node: number): number {
    let end = this.ends[node];
    if (this.isVerbatim(node)) return end;
    while (end > this.starts[node] && this.text.charCodeAt(end - 1) <= 32) end--;
    return end;
  }

  children(node: number): number[] {
    const children: number[] = [];
    for (let child = node + 1; child < this.next[node]; child = this.next[child]) {
      children.push(child);
    }
    return children;
  }

  /** The first child under the field `name`. */
  field(node: number, name: string): number | undefined {
    for (let child = node + 1; child < this.next[node]; child = this.next[child]) {
      if (this.vocabulary.fields[this.fields[child]] === name) return child;
    }
  }

  /** The nodes below the root whose kinds pass `test`, in document order. */
  nodesOfKind(test: (kind: string, id: number) => boolean): number[] {
    const isWanted = Uint8Array.from(this.vocabulary.kinds, (kind, id) => Number(test(kind, id)));
    return select(this.kinds.subarray(0, this.size), isWanted);
  }

  /** The nodes in whose text `piece` stands, in document order. No other subtree is entered. */
  nodesHolding(piece: string): number[] {
    const { starts, ends, next, text, size } = this;
    const nodes: number[] = [];
    let place = text.indexOf(piece);
    for (let node = 0; node < size && place !== -1;) {
      if (place < starts[node]) place = text.indexOf(piece, starts[node]);
      else if (place + piece.length <= ends[node]) nodes.push(node++);
      else node = next[node];
    }
    return nodes;
  }

  /** Each node's parent; the root is its own. */
  parents(): Uint32Array {
    const { next, size } = this;
    const parents = new Uint32Array(size);
    for (let node = 0; node < size; node++) {
      for (let child = node + 1; child < next[node]; child = next[child]) parents[child] = node;
    }
    return parents;
  }
}

/** This loop sees every node. In a function so small, V8 has it optimised almost at once. */
function select(kinds: Uint16Array, isWanted: Uint8Array): number[] {
  const nodes: number[] = [];
  for (let node = 1; node < kinds.length; node++) if (isWanted[kinds[node]]) nodes.push(node);
  return nodes;
}

function isString(kind: string): boolean {
  return /string|heredoc_body|nowdoc|^heredoc$|^regex$|^text$/.test(kind) &&
    !/^(concatenated|chained)_string$/.test(kind);
}
