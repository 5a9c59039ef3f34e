import { type Call, openDocument } from "../call.ts";
import { Refusal } from "../errors.ts";
import { Content } from "../text/content.ts";
import type { Document } from "../text/document.ts";
import type { Splice } from "../text/splice.ts";
import { spliceLines } from "../text/splice_lines.ts";
import { type Change, isIdle, toChange } from "./change.ts";
import { blankDocument, planMove, planRemove } from "./file_changes.ts";

/**
 * What a tool wants changed. All proposals of a batch refer to the files as they are before it, so
 * a file that is edited and moved has splices for its old path, and a move.
 */
export type Proposal = SpliceProposal | CreateProposal | MoveProposal | RemoveProposal;

/** Changes a file's text. */
export interface SpliceProposal {
  /** It may be left out. */
  kind?: "modify";
  /** The version that the offsets refer to. */
  document: Document;
  /** Splices that do not overlap, in any order. Insertions at one offset keep theirs. */
  splices: readonly Splice[];
}

/** Creates a UTF-8 file, with its folders, at a path that is free or that the batch frees. */
export interface CreateProposal {
  /** Tells it from other proposals. */
  kind: "create";
  /** The new file. */
  path: string;
  /** Its whole text. */
  text: string;
}

/** Moves a file or symbolic link to a path that is free or that the batch frees. */
export interface MoveProposal {
  /** Tells it from other proposals. */
  kind: "move";
  /** Where it is. */
  path: string;
  /** Its whole new path. */
  to: string;
}

/** Deletes a file or symbolic link. */
export interface RemoveProposal {
  /** Tells it from other proposals. */
  kind: "remove";
  /** Where it is. */
  path: string;
}

/**
 * Works out the changes that proposals amount to.
 *
 * @throws {Refusal} If splices overlap or lie outside their text, or that text has changed.
 */
export async function toChanges(call: Call, proposals: readonly Proposal[]): Promise<Change[]> {
  const changes: Change[] = [];
  for (const proposal of proposals) changes.push(await plan(call, proposal));
  return changes.filter((change) => !isIdle(change));
}

async function plan(call: Call, proposal: Proposal): Promise<Change> {
  if (proposal.kind === "move") return await planMove(call, proposal.path, proposal.to);
  if (proposal.kind === "remove") return await planRemove(call, proposal.path);
  if (proposal.kind !== "create") return await planSplices(call, proposal);
  const document = blankDocument(await call.files.resolve(proposal.path));
  if (!proposal.text.isWellFormed()) throw misfit(document);
  return { kind: "create", document, after: Content.of(proposal.text), kept: [], source: "tool" };
}

async function planSplices(call: Call, { document, splices }: SpliceProposal): Promise<Change> {
  const ordered = splices.toSorted((a, b) => a.start - b.start || a.end - b.end);
  const isSound = ordered.every(({ start, end, text }, index) =>
    start >= (ordered[index - 1]?.end ?? 0) && start <= end && end <= document.text.length &&
    text.isWellFormed() && !splitsCharacter(document.text, start) &&
    !splitsCharacter(document.text, end)
  );
  if (!isSound) throw misfit(document);
  const change = toChange(document, spliceLines(document.lines, ordered), "tool");
  if (isIdle(change)) return change;

  const { encoding, byteHash } = document.content;
  const current = await openDocument(call, document, Infinity, { encoding, certain: byteHash });
  if (current.content.hash !== document.content.hash) {
    const message = `${document.displayPath} changed meanwhile. Nothing was written. Try again.`;
    throw new Refusal("E_STALE", message);
  }
  return { ...change, document: current };
}

function splitsCharacter(text: string, offset: number): boolean {
  return (text.codePointAt(offset - 1) ?? 0) > 0xffff;
}

function misfit({ displayPath }: Document): Refusal {
  const message = `The changes to ${displayPath} overlap or do not fit its text. ` +
    "Nothing was written. Make them with edit.";
  return new Refusal("E_OVERLAP", message);
}
