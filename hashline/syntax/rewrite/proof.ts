/**
 * Proves that a rewritten text means what its rewrite says, by comparing its tree with the old one:
 *
 * 1. Each capture is still the same subtree. `twice(a + b)` may not become `a + b * 2`.
 * 2. Each replacement stands whole where its match stood. `1 / twice(a)` may not become `1 / a * 2`.
 * 3. The tree around the replacements is unchanged, and has no new error.
 *
 * It knows no operator's rank: the grammar does. One pass checks all the replacements in a file.
 *
 * @module
 */
import type { Quirks } from "../languages/quirks.ts";
import { ANONYMOUS, COMMENT, NAMED } from "../parser/flat_tree.ts";
import { Carrier, type Swap } from "./carrier.ts";
import { liesInText, opensComment, standsAmongTokens } from "./literal_text.ts";
import { NONE, type Shape, type Span } from "./shape.ts";
import { isContainer } from "./statements.ts";
import type { PlacedPart, PlacedReplacement } from "./writer.ts";

/** What the proof found of one replacement. */
export interface Verdict extends Swap {
  /** The parts that are no longer the same subtree, by their index. */
  readonly brokenParts: number[];
  /** Whether it does not stand whole. */
  readonly isTorn: boolean;
  /** Whether it hangs from another node than its match did. */
  readonly isMoved: boolean;
}

/** All that the proof found. The text is proved if nothing here is amiss. */
export interface Findings {
  /** One for each replacement as it was written, in order, outer ones first. */
  readonly verdicts: readonly Verdict[];
  /** Where the other nodes that changed should have been in the new tree. */
  readonly changed: readonly Span[];
  /** The syntax errors that are new. */
  readonly errors: readonly Span[];
}

/** Parentheses that only group, unlike those of a call. */
const GROUP =
  /^(parenthesized_(expression|type|statements|pattern|declarator)|tuple(_type)?|token_tree)$/;
/** Nodes that, where they have no brackets, only hold their children together. */
const LOOSE_LIST = /^(block|body_statement|block_body|then|modifiers)$|(_list|parameters)$/;
const OPENER = /^([([{<|]|do|then)$/;
/** Nodes that can become several with commas between them. An expression cannot. */
const LIST_ITEM =
  /pair|specifier|param|_argument$|attribute|property|field|_element$|declarator|selector|variant/;
const BLOCK = /^(statement_block|compound_statement)$/;

/** Compares the tree `after` a rewrite with the one `before` it. */
export function prove(
  before: Shape,
  after: Shape,
  replacements: readonly PlacedReplacement[],
  quirks: Quirks,
): Findings {
  return new Proof(before, after, quirks).run(replacements);
}

/** Whether a replacement has a fault within its own text. */
export function isBroken({ brokenParts, isTorn }: Verdict): boolean {
  return isTorn || brokenParts.length > 0;
}

function isSameSpan(a: Span, b: Span): boolean {
  return a.start === b.start && a.end === b.end;
}

class Proof {
  readonly #before: Shape;
  readonly #after: Shape;
  readonly #quirks: Quirks;
  readonly #verdicts: Verdict[] = [];
  readonly #changed: Span[] = [];
  /** The new positions of the old syntax errors. */
  readonly #oldErrors = new Set<number>();

  constructor(before: Shape, after: Shape, quirks: Quirks) {
    this.#before = before;
    this.#after = after;
    this.#quirks = quirks;
  }

  run(replacements: readonly PlacedReplacement[]): Findings {
    const [before, after] = [this.#before, this.#after];
    const file = before.spanOf({ start: 0, end: before.tree.text.length });
    const carrier = new Carrier([before, after], file, 0, replacements);
    this.#compareNodes(1, before.tree.size, carrier);
    this.#judgeAll(carrier);
    const errors = after.errors.map((error) => after.spanOf(error))
      .filter(({ start }) => !this.#oldErrors.has(start));
    return { verdicts: this.#verdicts, changed: this.#changed, errors };
  }

  /** Judges the replacements in one stretch, and those in their parts. */
  #judgeAll(carrier: Carrier): void {
    for (const { start } of this.#before.errorsIn(carrier.old)) {
      const { start: first, end: last } = carrier.carry({ start, end: start });
      this.#oldErrors.add(first).add(last);
    }
    for (const swap of carrier.swaps) {
      const { placed, old, fresh } = swap;
      const [oldNode] = this.#before.siblingsAt(old);
      const [newNode] = this.#after.siblingsAt(fresh);
      const isTorn = fresh.start < fresh.end &&
        (!this.#standsWhole(swap) || opensComment(this.#after, placed));
      const isMoved = oldNode !== undefined && newNode !== undefined &&
        !this.#hangsAlike(oldNode, newNode, carrier);
      const brokenParts: number[] = [];
      this.#verdicts.push({ ...swap, brokenParts, isTorn, isMoved });
      placed.parts.forEach((part, index) => {
        const isGrouped = placed.replacement.repairs.groupedParts.has(index);
        if (!this.#isIntact(part, placed, isGrouped)) brokenParts.push(index);
      });
    }
  }

  #standsWhole({ placed, old, fresh }: Swap): boolean {
    const [before, after] = [this.#before, this.#after];
    const { tree } = after;
    const siblings = after.siblingsAt(fresh);
    if (siblings.length === 0) return false;
    const oldNodes = before.nodesAt(old);
    if (placed.replacement.repairs.isGrouped) {
      return this.#isGroup(fresh) &&
        !(oldNodes.length > 0 && this.#isMisread(oldNodes.at(-1)!, siblings[0], false));
    }
    if (this.#isInMacro(after, siblings[0])) return standsAmongTokens(after, siblings);
    if (siblings.length > 1) {
      // Several items may join a list, but operators may not join a chain such as `a < b < c`.
      const firstNamed = siblings.findIndex((node) => tree.role(node) === NAMED);
      const tokens = siblings.slice(Math.max(0, firstNamed))
        .filter((node) => tree.role(node) === ANONYMOUS);
      const isItem = oldNodes.length === 0 ||
        oldNodes.some((node) => LIST_ITEM.test(before.tree.kind(node)));
      return tokens.every((node) => isItem && tree.kind(node) === ",");
    }
    if (oldNodes.length === 0) return true;
    const [oldNode, newNode] = [oldNodes.at(-1)!, after.nodesAt(fresh).at(-1)!];
    // After `() =>`, the object `{ a: 1 }` would be read as a block.
    const wasStatement = oldNodes.some((node) => /statement|block/.test(before.tree.kind(node)));
    if (!wasStatement && BLOCK.test(tree.kind(newNode))) return false;
    return !this.#isMisread(oldNode, newNode, false);
  }

  /** Whether a part has the tree that it had. This judges the replacements in it too. */
  #isIntact(placed: PlacedPart, owner: PlacedReplacement, isGrouped: boolean): boolean {
    const [before, after] = [this.#before, this.#after];
    const [old, fresh] = [before.spanOf(placed.part), after.spanOf(placed)];
    if (liesInText(after, placed, owner)) return !isGrouped;
    const carrier = new Carrier([before, after], old, fresh.start, placed.inner);
    const firstInner = this.#verdicts.length;
    this.#judgeAll(carrier);
    // A replacement that fills the part is mended in its own right.
    const inner: Verdict | undefined = this.#verdicts[firstInner];
    if (inner && isSameSpan(inner.old, old) && isBroken(inner)) return true;
    if (opensComment(after, placed)) return false;
    if (!isSameSpan(carrier.carry(old), fresh) && old.start < old.end) return false;
    if (fresh.start === fresh.end) return true;
    const withGroup = { start: fresh.start - 1, end: fresh.end + 1 };
    if (isGrouped && !this.#isGroup(withGroup)) return false;

    const items = this.#itemsOf(placed);
    const siblings = after.siblingsAt(fresh);
    if (siblings.length === 0) return false;
    if (this.#isInMacro(after, siblings[0])) return standsAmongTokens(after, siblings);
    if (items.length > 0 && this.#isInMacro(before, items[0])) {
      return siblings.length === 1 || items.some((node) => before.tree.kind(node) === ",");
    }
    if (this.#isCutOff(placed, fresh) || this.#isUnreadableOperand(old, fresh)) return false;

    return items.every((item) => {
      const landing = carrier.carry(before.span(item));
      if (landing.start === landing.end || carrier.replacing(before.span(item))) return true;
      // Python's `a, b` is the tuple that its parentheses make of it.
      const isTuple = isGrouped && after.nodesAt(landing).length === 0;
      const nodes = after.nodesAt(isTuple ? withGroup : landing);
      return this.#isSameItem(item, nodes, carrier) &&
        (placed.part.binding !== undefined || this.#keepsRole(item, nodes[0], owner));
    });
  }

  /** The nodes of a part, with a list that has no brackets taken apart. */
  #itemsOf({ part }: PlacedPart): number[] {
    const before = this.#before;
    const { tree } = before;
    const items: number[] = [];
    for (let node = part.first; node < part.past;) {
      const isLoose = this.#isLooseList(node);
      if (!isLoose && before.start(node) < before.end(node)) items.push(node);
      node = isLoose ? node + 1 : tree.next[node];
    }
    return items;
  }

  /** Whether an old node only holds its children together, as a Python block does. */
  #isLooseList(node: number): boolean {
    const { tree } = this.#before;
    const kind = tree.kind(node);
    return LOOSE_LIST.test(kind) && !tree.isLeaf(node) && !OPENER.test(tree.kind(node + 1)) &&
      !this.#synonymsOf(kind);
  }

  /** Whether one of `nodes` is the old `item`, with all that is in it. */
  #isSameItem(item: number, nodes: readonly number[], carrier: Carrier): boolean {
    const before = this.#before;
    if (nodes.length === 0) return false;
    const inner = before.nodesAt(before.span(item)).at(-1)!;
    // A name may change its role, as `$KEY` does from `a[$KEY]` to `a.$KEY`.
    if (before.tree.isLeaf(inner)) return true;
    const kind = before.tree.kind(inner);
    const same = nodes.findLast((node) => this.#after.tree.kind(node) === kind);
    if (same === undefined) return this.#hasSynonym(kind, nodes);
    this.#compareNodes(inner + 1, before.tree.next[inner], carrier);
    return !this.#isMisread(inner, same, true);
  }

  /** Whether code that the pattern left open, such as a body, belongs to what it belonged to. */
  #keepsRole(oldNode: number, newNode: number, owner: PlacedReplacement): boolean {
    const [before, after] = [this.#before, this.#after];
    const parent = after.enclosing(newNode);
    if (parent === NONE) return false;
    const field = before.tree.fields[oldNode];
    return after.start(parent) <= after.spanOf(owner).start ||
      after.tree.kinds[parent] === before.tree.kinds[before.enclosing(oldNode)] ||
      (field !== 0 && field === after.tree.fields[newNode]);
  }

  /** Whether a comment at the start of a capture ended the statement, as it does after `return`. */
  #isCutOff({ part, start }: PlacedPart, fresh: Span): boolean {
    const after = this.#after;
    if (this.#before.tree.role(part.first) !== COMMENT) return false;
    const followsWord = /\w ?$/.test(after.tree.text.slice(Math.max(0, start - 2), start));
    const joining = after.joining(fresh.start);
    return followsWord && joining !== NONE && isContainer(after.tree, joining);
  }

  /** Whether a capture with a syntax error, whose tree proves nothing, has a new operator beside it. */
  #isUnreadableOperand(old: Span, fresh: Span): boolean {
    const [before, after] = [this.#before, this.#after];
    if (before.errorsIn(old).length === 0) return false;
    const isNewOperator = (was: string, now: string) => now !== was && /[^\w()[\]{},=]/.test(now);
    return isNewOperator(before.around(old.start).previous, after.around(fresh.start).previous) ||
      isNewOperator(before.around(old.end).next, after.around(fresh.end).next);
  }

  /** Notes each of the old nodes `first` up to `past` that is not in the new tree as it was. */
  #compareNodes(first: number, past: number, carrier: Carrier): void {
    const before = this.#before;
    const { tree } = before;
    for (let node = first; node < past;) {
      const old = before.span(node);
      const fresh = carrier.carry(old);
      const isGone = old.start === old.end || fresh.start === fresh.end || carrier.replacing(old);
      if (!isGone && !before.isTransparent(node) && !this.#isUnchanged(node, fresh, carrier)) {
        this.#changed.push(fresh);
      }
      node = isGone ? tree.next[node] : node + 1;
    }
  }

  #isUnchanged(node: number, fresh: Span, carrier: Carrier): boolean {
    const [old, after] = [this.#before.tree, this.#after];
    const nodes = after.nodesAt(fresh);
    if (nodes.length === 0 || !this.#hangsAlike(node, nodes[0], carrier)) return false;
    const same = nodes.findLast((other) => after.tree.kind(other) === old.kind(node));
    if (same !== undefined) return this.#hasSameText(node, same);
    // A node that only wraps another, as Python's `type` does, may come and go.
    const isWrapper = !old.isLeaf(node) &&
      isSameSpan(this.#before.span(node + 1), this.#before.span(node));
    return isWrapper || this.#hasSynonym(old.kind(node), nodes);
  }

  /** Positions do not count spaces, which matter in a string. */
  #hasSameText(oldNode: number, newNode: number): boolean {
    const [old, fresh] = [this.#before.tree, this.#after.tree];
    if (!old.isLeaf(oldNode) || !old.isVerbatim(oldNode)) return true;
    return old.textOf(oldNode) === fresh.textOf(newNode);
  }

  /** Whether the node around `newNode` is the one that was around `oldNode`. */
  #hangsAlike(oldNode: number, newNode: number, carrier: Carrier): boolean {
    const [before, after] = [this.#before, this.#after];
    const own = after.span(newNode);
    const parent = after.enclosing(newNode);
    let oldParent = before.enclosing(oldNode);
    for (; oldParent !== NONE; oldParent = before.enclosing(oldParent)) {
      const old = before.span(oldParent);
      // What is around a capture is the rewrite's to say.
      if (old.start < carrier.old.start || old.end > carrier.old.end) return true;
      if (isSameSpan(old, carrier.old) && this.#isLooseList(oldParent)) return true;
      const expected = carrier.carry(old);
      if (isSameSpan(expected, own)) continue;
      return parent !== NONE && isSameSpan(expected, after.span(parent));
    }
    return true;
  }

  #isGroup(span: Span): boolean {
    return this.#after.nodesAt(span).some((node) => GROUP.test(this.#after.tree.kind(node)));
  }

  #isInMacro(shape: Shape, node: number): boolean {
    return shape.tree.kind(shape.parents[node]) === "token_tree";
  }

  #synonymsOf(kind: string): readonly string[] | undefined {
    return this.#quirks.synonyms?.find((kinds) => kinds.includes(kind));
  }

  #hasSynonym(kind: string, nodes: readonly number[]): boolean {
    const synonyms = this.#synonymsOf(kind);
    return nodes.some((node) => synonyms?.includes(this.#after.tree.kind(node)));
  }

  #isMisread(oldNode: number, newNode: number, isCapture: boolean): boolean {
    const now = { tree: this.#after.tree, parents: this.#after.parents, node: newNode };
    const was = { tree: this.#before.tree, parents: this.#before.parents, node: oldNode };
    return this.#quirks.isMisread?.(now, was, isCapture) ?? false;
  }
}
