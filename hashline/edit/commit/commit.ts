/**
 * The one way to disk: transform, encode, journal, change all files or none, carry anchors over.
 *
 * @module
 */

import { Buffer } from "node:buffer";
import type { Call } from "../../call.ts";
import { Refusal } from "../../errors.ts";
import { groupBy } from "../../group_by.ts";
import { LIMITS } from "../../limits.ts";
import { nameSome } from "../../name_some.ts";
import type { ChangeResult } from "../../results.ts";
import type { Transaction } from "../../state/transaction.ts";
import { Content } from "../../text/content.ts";
import { BINARY_SAMPLE, tooLarge } from "../../text/document.ts";
import { encodeChange, markedEncoding } from "../../text/encoding.ts";
import { Lines } from "../../text/lines.ts";
import { carryOver } from "./carry_over.ts";
import {
  type Change,
  exactHunks,
  hunksOf,
  isIdle,
  isTextChange,
  type TextChange,
} from "../change.ts";
import { Checks } from "./checks.ts";
import { orderChanges } from "./order.ts";
import { type Outcome, Outcomes } from "./outcomes.ts";
import { reportOutcomes } from "./report.ts";
import { type Versions, writeBatch } from "./write_batch.ts";

/** Files named in a notice. */
const MAX_NAMED = 5;

/** A batch that is on disk, and its checks, which are yet to finish. */
export interface Committed {
  result: ChangeResult;
  checks: Checks;
}

/** Writes a batch, whose changes may be in any order, as one undo step. */
export async function commit(
  call: Call,
  transaction: Transaction,
  planned: readonly Change[],
): Promise<Committed> {
  const prepared = await Promise.all(planned.map(async (change) => {
    return isTextChange(change) ? encode(await restyle(call, change)) : change;
  }));
  const changes = await orderChanges(call, prepared.filter((change) => !isIdle(change)));
  const outcomes = new Outcomes(changes).list();
  const checks = new Checks(call, outcomes);
  let versions: Versions = new Map();
  if (changes.length) {
    const writing = writeBatch(call, transaction, changes, { label: call.label });
    checks.startDuring(writing);
    versions = await writing;
    carryOver(call, transaction, changes, versions, false);
  }
  return { result: reportWritten(call, transaction, outcomes, versions), checks };
}

/** Describes a batch without writing it. It is refused as it would be by {@linkcode commit}. */
export async function preview(call: Call, planned: readonly Change[]): Promise<ChangeResult> {
  const prepared = planned.map((change) => isTextChange(change) ? encode(change) : change);
  const changes = await orderChanges(call, prepared.filter((change) => !isIdle(change)));
  return reportOutcomes(call, new Outcomes(changes).list());
}

/** Describes outcomes that are on disk. */
export function reportWritten(
  call: Call,
  transaction: Transaction,
  outcomes: readonly Outcome[],
  versions: Versions,
): ChangeResult {
  const result = reportOutcomes(call, outcomes, { transaction, versions });
  result.notices.push(...describeEncodings(outcomes));
  return result;
}

/** Names the files that were written in an encoding which their bytes do not declare. */
function describeEncodings(outcomes: readonly Outcome[]): string[] {
  const files = outcomes.flatMap(({ source, after }) => {
    const stored = after?.content?.stored;
    if (!source || !stored || markedEncoding(stored.bytes)) return [];
    return [{ path: after.displayPath, encoding: stored.encoding }];
  });
  return [...groupBy(files, ({ encoding }) => encoding)].map(([encoding, some]) =>
    `Written as ${encoding}: ${nameSome(some.map(({ path }) => path), MAX_NAMED)}.`
  );
}

async function restyle(call: Call, change: TextChange): Promise<TextChange> {
  const { document, after: { lines, bom } } = change;
  const before = change.kind === "create" ? undefined : document.text;
  const text = await call.transform?.(document, lines.text, { before, hunks: hunksOf(change) }) ??
    lines.text;
  if (text === lines.text) return change;
  const styled = new Lines(text);
  if (styled.count !== lines.count) return change;
  const realigned = exactHunks(lines, styled, [[1, 1, lines.count]])
    .reduce((sum, hunk) => sum + hunk.newCount, 0);
  return { ...change, after: new Content(styled, bom), realigned };
}

/** Stores a text in its file's encoding. Refuses one that could not be read back, and so not undone. */
function encode(change: TextChange): TextChange {
  const { document, kept } = change;
  const { lines } = change.after;
  const after = document.content.stored
    ? encodeChange(document, document.content, lines, exactHunks(document.lines, lines, kept))
    : change.after;
  // In UTF-8 a character takes up to three bytes, so only a long text needs counting.
  const isLarge = after.stored
    ? after.bytes.length > LIMITS.fileBytes
    : 3 * lines.text.length > LIMITS.fileBytes && Buffer.byteLength(after.raw) > LIMITS.fileBytes;
  if (isLarge || lines.exceeds(LIMITS.fileLines)) throw tooLarge(document);
  if (lines.text.slice(0, BINARY_SAMPLE).includes("\0")) {
    const message = `A NUL character would make ${document.displayPath} binary. ` +
      "Nothing was written. Write it as an escape, or use the shell.";
    throw new Refusal("E_NOT_TEXT", message);
  }
  return { ...change, after };
}
