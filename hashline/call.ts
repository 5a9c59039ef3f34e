import type { Spawn } from "../support/spawn.ts";
import { Budget, recordRows, takeRows, type Wanted } from "./anchors/show.ts";
import type { FileInfo, Files, FileTarget } from "./files.ts";
import type { Check, Observations, Outliner, StringFinder, Transform } from "./hooks.ts";
import type { Remedies } from "./remedies.ts";
import type { FileRows, Row } from "./results.ts";
import type { RowSettings } from "./settings.ts";
import type { Agent } from "./state/agent.ts";
import type { AnchorStore } from "./state/anchor_store.ts";
import type { Transaction } from "./state/transaction.ts";
import { assertFile, type Decoding, Document, readDocument, tooLarge } from "./text/document.ts";

/**
 * A file this large is not read again while its version stands. A smaller one always is, which also
 * catches a change within one tick of the file system's clock.
 */
const TRUSTED_BYTES = 256 * 1024;

/** Everything that an operation works with: a workspace's options, with the defaults filled in. */
export interface Call {
  root: string;
  files: Files;
  spawn: Spawn;
  store: AnchorStore;
  agent: Agent;
  settings: RowSettings;
  /** Bytes of rows in a page of a read or search. */
  resultBytes: number;
  /** Rows on a page of a file, if fewer than usual. */
  pageLines?: number;
  /** Bytes of rows in a refusal or in the result of a change. */
  briefBytes: number;
  remedies: Remedies;
  /** What undo will call this operation. */
  label: string;
  /** Whether the agent can tell the new text without rows, as after an undo or a rename. */
  isPredictable?: boolean;
  checks: readonly Check[];
  transform?: Transform;
  outliner?: Outliner;
  stringFinder?: StringFinder;
  observations?: Observations;
  signal?: AbortSignal;
  /** The paths whose lock this operation already holds. */
  held?: ReadonlySet<string>;
  onShown?: (path: string, rows: Row[]) => void;
}

/** Lines of one file to show. */
export interface Excerpt {
  /** The version that the line numbers refer to. */
  document: Document;
  /** The lines, in any order. Entries for one line are merged. */
  lines: Iterable<Wanted>;
}

/**
 * Reads a text file as it is now.
 *
 * @param decoding How to read it; by default as it was last shown or written.
 * @throws {Refusal} If it is missing, too large or not text.
 */
export async function openDocument(
  call: Call,
  path: string | FileTarget,
  maxBytes = Infinity,
  decoding?: Decoding,
): Promise<Document> {
  const file = typeof path === "string" ? await call.files.resolve(path) : path;
  const info = await call.files.stat(file);
  if (info?.type === "file" && info.size > maxBytes) throw tooLarge(file);
  return await openFound(call, file, info, decoding);
}

/** Like {@linkcode openDocument}, for a file that `info`, taken just before, describes. */
export async function openFound(
  call: Call,
  file: FileTarget,
  info: FileInfo | undefined,
  decoding?: Decoding,
): Promise<Document> {
  assertFile(file, info, call.remedies);
  const latest = call.store.latest(file.path);
  const isTrusted = latest?.version === info.version && info.size >= TRUSTED_BYTES &&
    (!decoding || decoding.encoding === latest.content.encoding);
  if (isTrusted) return new Document(file, info.version, latest.content);
  const known = call.store.encodings.of(file.path);
  // A label for many files does not weaken what is known of this one.
  const isKnown = !decoding || (!decoding.certain && decoding.encoding === known?.encoding);
  return await readDocument(call.files, file, info, isKnown ? known : decoding);
}

/** Anchors rows of a document and records them as shown to the calling agent. */
export function anchorRows(
  call: Call,
  transaction: Transaction,
  document: Document,
  plain: readonly Row[],
): Row[] {
  const { rows, news } = recordRows(transaction.ledger(document), transaction.agent, plain);
  call.store.encodings.note(transaction, document);
  if (news.length) call.onShown?.(document.path, news);
  return rows;
}

/** Shows excerpts, one entry for each file, until `bytes` are used up. */
export function showExcerpts(
  call: Call,
  transaction: Transaction,
  excerpts: readonly Excerpt[],
  bytes: number,
): FileRows[] {
  const budget = new Budget(bytes, call.settings, transaction.conversation);
  const shown: FileRows[] = [];
  for (const { document, lines } of groupByFile(excerpts)) {
    if (!budget.takeHeading(document.displayPath)) break;
    const rows = anchorRows(call, transaction, document, takeRows(document.lines, lines, budget));
    if (rows.length) shown.push({ path: document.displayPath, rows });
  }
  return shown;
}

/** Merges the excerpts of each file, in order of first mention. */
export function groupByFile(excerpts: readonly Excerpt[]): Excerpt[] {
  const groups = new Map<string, { document: Document; lines: Wanted[] }>();
  for (const { document, lines } of excerpts) {
    if (!groups.has(document.path)) groups.set(document.path, { document, lines: [] });
    const group = groups.get(document.path)!;
    for (const line of lines) group.lines.push(line);
  }
  return [...groups.values()];
}
