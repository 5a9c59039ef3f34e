/**
 * Copies tree-sitter's trees into flat arrays. Only workers import this.
 *
 * A cursor takes seven calls into WebAssembly for each node, which in all takes longer than the
 * parse. So this reads the tree where it lies in the parser's memory, by the layout of `subtree.h`
 * and `parser.h`. That is why web-tree-sitter is pinned to one version; `flatten_test.ts` holds the
 * result to the cursor's in every grammar.
 *
 * @module
 */
import type { Tree } from "web-tree-sitter";
import { allocateNodes, type Nodes } from "./flat_tree.ts";
import { errorNodes } from "./nodes.ts";

/** A `Subtree` is a small leaf itself, or else the address of a `SubtreeHeapData`. */
const SUBTREE_BYTES = 8;
const INLINE = { symbol: 1, padding: 6, size: 7, isInline: 1, visible: 2, extra: 8 };
/** A node's children lie just before this. */
const HEAP = {
  padding: 4,
  size: 16,
  childCount: 36,
  symbol: 40,
  flags: 44,
  production: 66,
  visible: 1,
  extra: 4,
};
/** `TSLanguage`. */
const LANGUAGE = {
  aliasesPerProduction: 36,
  fieldSlices: 64,
  fieldEntries: 68,
  publicSymbols: 76,
  aliases: 84,
};
const ERROR_SYMBOL = 0xffff;
const NONE = -1;

/** A subtree whose children are being copied. */
interface Frame {
  /** Its node, or {@link NONE} if the grammar hides it. */
  node: number;
  /** The field that a hidden subtree hands down to its children. */
  field: number;
  /** The rule that made it, which renames its children and gives them fields. */
  production: number;
  /** The address of its next child, and the one past its last. */
  child: number;
  pastChildren: number;
  /** The next child's position in the rule, in which comments do not count. */
  position: number;
  /** Where in the text the space before that child starts, in bytes. */
  offset: number;
}

/**
 * Copies `tree` into arrays, leaving out nodes without text, such as those the parser supplied.
 *
 * @param memory The parser's memory, as it is after the parse.
 */
export function flatten(tree: Tree, memory: DataView): Nodes {
  const { rootNode, language } = tree;
  const nodes = allocateNodes(rootNode.descendantCount);
  const tables = new Tables(memory, (language as unknown as number[])[0]);
  copyNodes(memory, rootNode.id, tables, language.nodeTypeCount, nodes);
  const errors = errorNodes(tree).map((node) => ({ start: node.startIndex, end: node.endIndex }));
  return { ...nodes, errors };
}

/**
 * Copies the subtree at the address `root`. Nothing may follow the loop, or touch tree-sitter's
 * objects: V8 would then optimise this function several times over, in each worker.
 */
function copyNodes(
  memory: DataView,
  root: number,
  tables: Tables,
  errorKind: number,
  { kinds, fields, starts, ends, next }: Omit<Nodes, "errors">,
): void {
  const open: Frame[] = [];
  let count = 0;
  let frame: Frame | undefined = {
    node: NONE,
    field: 0,
    production: 0,
    child: root,
    pastChildren: root + SUBTREE_BYTES,
    position: 0,
    offset: 0,
  };
  while (frame) {
    const { child, production, offset }: Frame = frame;
    if (child === frame.pastChildren) {
      if (frame.node !== NONE) next[frame.node] = count;
      frame = open.pop();
      continue;
    }
    const head = memory.getUint32(child, true);
    let symbol, start, end, isVisible, isExtra;
    let childCount = 0;
    if (head & INLINE.isInline) {
      symbol = memory.getUint8(child + INLINE.symbol);
      start = offset + memory.getUint8(child + INLINE.padding);
      end = start + memory.getUint8(child + INLINE.size);
      isVisible = (head & INLINE.visible) !== 0;
      isExtra = (head & INLINE.extra) !== 0;
    } else {
      symbol = memory.getUint16(head + HEAP.symbol, true);
      start = offset + memory.getUint32(head + HEAP.padding, true);
      end = start + memory.getUint32(head + HEAP.size, true);
      isVisible = (memory.getUint8(head + HEAP.flags) & HEAP.visible) !== 0;
      isExtra = (memory.getUint8(head + HEAP.flags) & HEAP.extra) !== 0;
      childCount = memory.getUint32(head + HEAP.childCount, true);
    }
    const alias = isExtra ? 0 : tables.aliasOf(production, frame.position);
    const field: number = isExtra ? 0 : tables.fieldOf(production, frame.position) || frame.field;
    frame.child += SUBTREE_BYTES;
    frame.offset = end;
    if (!isExtra) frame.position++;
    if (start === end && count > 0) continue;

    let node = NONE;
    if (isVisible || alias !== 0 || count === 0) {
      node = count++;
      const kind = alias || symbol;
      kinds[node] = kind === ERROR_SYMBOL ? errorKind : tables.publicSymbolOf(kind);
      fields[node] = field;
      // The text is UTF-16, with two bytes for each offset.
      starts[node] = start >>> 1;
      ends[node] = end >>> 1;
      next[node] = count;
    }
    if (childCount === 0) continue;
    open.push(frame);
    frame = {
      node,
      field: node === NONE ? field : 0,
      production: memory.getUint16(head + HEAP.production, true),
      child: head - childCount * SUBTREE_BYTES,
      pastChildren: head,
      position: 0,
      offset,
    };
  }
}

/** A grammar's tables of names and fields. Production 0 has neither. */
class Tables {
  readonly #memory: DataView;
  readonly #aliases: number;
  readonly #aliasesPerProduction: number;
  readonly #fieldSlices: number;
  readonly #fieldEntries: number;
  readonly #publicSymbols: number;

  constructor(memory: DataView, language: number) {
    this.#memory = memory;
    this.#aliases = memory.getUint32(language + LANGUAGE.aliases, true);
    this.#aliasesPerProduction = memory.getUint16(language + LANGUAGE.aliasesPerProduction, true);
    this.#fieldSlices = memory.getUint32(language + LANGUAGE.fieldSlices, true);
    this.#fieldEntries = memory.getUint32(language + LANGUAGE.fieldEntries, true);
    this.#publicSymbols = memory.getUint32(language + LANGUAGE.publicSymbols, true);
  }

  /** The kind that a rule gives its child at `position` in place of the child's own, or 0. */
  aliasOf(production: number, position: number): number {
    if (production === 0) return 0;
    const index = production * this.#aliasesPerProduction + position;
    return this.#memory.getUint16(this.#aliases + index * 2, true);
  }

  /** The field that a rule gives its child at `position`, or 0. */
  fieldOf(production: number, position: number): number {
    if (production === 0 || this.#fieldSlices === 0) return 0;
    const memory = this.#memory;
    // A slice is a first entry and a count. An entry is a field, a position, and whether it is inherited.
    const slice = this.#fieldSlices + production * 4;
    const first = this.#fieldEntries + memory.getUint16(slice, true) * 4;
    const past = first + memory.getUint16(slice + 2, true) * 4;
    for (let entry = first; entry < past; entry += 4) {
      const isOwn = memory.getUint8(entry + 2) === position && memory.getUint8(entry + 3) === 0;
      if (isOwn) return memory.getUint16(entry, true);
    }
    return 0;
  }

  /** The one number of all the symbols that share a name. */
  publicSymbolOf(symbol: number): number {
    return this.#memory.getUint16(this.#publicSymbols + symbol * 2, true);
  }
}
