/**
 * Pieces of the text that the model reads.
 *
 * @module
 */
import { quotePath } from "../../git/wording.ts";
import { joinLines } from "../text.ts";
import type {
  Bounded,
  Change,
  ChangeKind,
  Commit,
  FileDiff,
  RefUpdate,
  Upstream,
} from "./values.ts";

const LETTERS: Record<ChangeKind, string> = {
  "added": "A",
  "modified": "M",
  "deleted": "D",
  "renamed": "R",
  "copied": "C",
  "type-changed": "T",
  "unmerged": "U",
};

/** A list, one item to a line, and how many were left out. Empty if the list is. */
export function list<Item>(
  { items, total, truncated }: Bounded<Item>,
  format: (item: Item) => string,
  heading?: string,
): string {
  if (total === 0) return "";
  const rest = truncated && `[truncated: ${total - items.length} more]`;
  return joinLines(heading && `${heading}:`, ...items.map(format), rest);
}

/** Enough of a hash to name a commit in any repository short of the very largest. */
export function shortHash(hash: string): string {
  return hash.slice(0, 9);
}

/** A commit's hash and subject. */
export function formatCommit({ shortHash, subject }: Commit): string {
  return `${shortHash} ${subject}`;
}

/** Git's letter for a change, and its paths. */
export function formatChange({ kind, path, oldPath }: Change): string {
  return `${LETTERS[kind]} ${oldPath === null ? "" : `${quotePath(oldPath)} -> `}${
    quotePath(path)
  }`;
}

/** A change with its line counts. */
export function formatFile(file: FileDiff): string {
  const notes = [file.conflict, file.binary && "binary"].filter(Boolean).join(", ");
  const counts = [file.added && `+${file.added}`, file.removed && `-${file.removed}`];
  return [formatChange(file), ...counts, notes && `(${notes})`].filter(Boolean).join(" ");
}

/** How a branch stands to its upstream. */
export function formatDistance({ gone, ahead, behind }: Upstream): string {
  if (gone) return "gone";
  const parts = [ahead && `ahead ${ahead}`, behind && `behind ${behind}`].filter(Boolean);
  return parts.join(", ") || "up to date";
}

/** What happened to a ref. */
export function formatRef({ name, tag, kind, from, to }: RefUpdate): string {
  const range = from &&
    (to ? ` ${from.slice(0, 7)}..${to.slice(0, 7)}` : ` (was ${shortHash(from)})`);
  return `${tag ? "tag " : ""}${name} ${kind}${range ?? ""}`;
}

/** Whether these are exactly the files that the model named, so that it need not read them again. */
export function areJustNamed(
  { items, truncated }: Bounded<Change>,
  named: readonly string[] = [],
): boolean {
  const paths = new Set(named);
  return !truncated && paths.size > 1 && items.length === paths.size &&
    items.every(({ path, oldPath }) => oldPath === null && paths.has(path));
}

/** Warnings, one to a line. */
export function formatWarnings(warnings: readonly string[]): string {
  return joinLines(...warnings.map((warning) => `Warning: ${warning}`));
}
