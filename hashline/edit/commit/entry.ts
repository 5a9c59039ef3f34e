/**
 * The stored form of one change: enough to tell whether it is on disk, and to reverse it.
 *
 * @module
 */

import { Buffer } from "node:buffer";
import type { FileTarget } from "../../files.ts";
import { Content } from "../../text/content.ts";
import type { Document } from "../../text/document.ts";
import { byteStarts, decodeContent, toBuffer } from "../../text/encoding.ts";
import { Lines } from "../../text/lines.ts";
import { invertRuns, type Run } from "../../text/runs.ts";
import { spliceText } from "../../text/splice.ts";
import { type Change, type Copy, exactHunks, fileOf, movedBy, type TextChange } from "../change.ts";
import { hashOf } from "../file_changes.ts";

/** One change. `before` and `after` are hashes of the file's bytes. */
export type Entry = CreateEntry | ModifyEntry | MoveEntry | RemoveEntry;

interface Arrivals {
  /** Lines that came from the file which had this path and hash. */
  moved?: { path: string; hash: string; runs: Run[] }[];
}

interface CreateEntry extends FileTarget, Arrivals {
  kind: "create";
  after: string;
}

interface ModifyEntry extends FileTarget, Arrivals {
  kind: "modify";
  before: string;
  after: string;
  /** Whether the earlier content had a byte-order mark. */
  bom: boolean;
  /** Unless it is UTF-8. The patches then apply to the bytes, taken as one character each. */
  encoding?: string;
  /** Stretches of the later text, and the earlier text of each. */
  patches: [start: number, end: number, earlier: string][];
  kept: Run[];
  identities?: Run[];
}

interface MoveEntry extends FileTarget {
  kind: "move";
  to: FileTarget;
}

interface RemoveEntry extends FileTarget {
  kind: "remove";
  before: string;
  base64: string;
  isLink?: true;
  mode?: number;
  /** Set if the bytes are text. */
  encoding?: string;
}

/** An entry as version 0.1 stored it. */
export type FirstEntry = Omit<ModifyEntry, "kind"> & { created: boolean };

/** Brings such an entry into today's form. */
export function upgradeEntry({ created, ...entry }: FirstEntry): Entry {
  const { path, displayPath, after } = entry;
  return created ? { kind: "create", path, displayPath, after } : { kind: "modify", ...entry };
}

/** Describes a change that is about to be written. */
export function toEntry(change: Change): Entry {
  const file = fileOf(change);
  const moved = movedBy(change)
    .map(({ from, runs }) => ({ path: from.path, hash: from.content.byteHash, runs }));
  const arrivals = moved.length ? { moved } : {};
  switch (change.kind) {
    case "create":
      return { kind: "create", ...file, after: change.after.byteHash, ...arrivals };
    case "restore":
      return { kind: "create", ...file, after: hashOf(change.copy), ...arrivals };
    case "move":
      return { kind: "move", ...file, to: change.to };
    case "remove": {
      const { bytes, isLink, mode, content } = change.copy;
      const copy = { base64: toBuffer(bytes).toString("base64"), isLink, mode };
      const encoding = content?.encoding;
      return { kind: "remove", ...file, before: hashOf(change.copy), ...copy, encoding };
    }
    case "modify": {
      const { document: { content }, after, kept, identities } = change;
      return {
        kind: "modify",
        ...file,
        before: content.byteHash,
        after: after.byteHash,
        bom: content.bom,
        encoding: content.stored?.encoding,
        patches: toPatches(content, after, kept),
        kept,
        identities,
        ...arrivals,
      };
    }
  }
}

/** The change that reverses an edit, given the file as that edit left it. */
export function reverseEdit(entry: ModifyEntry, document: Document): TextChange | undefined {
  const splices = entry.patches.map(([start, end, text]) => ({ start, end, text }));
  const patched = spliceText(patchable(document.content).text, splices);
  const after = entry.encoding
    ? decodeContent(Buffer.from(patched, "latin1"), entry.encoding)
    : new Content(new Lines(patched), entry.bom);
  if (after?.byteHash !== entry.before) return undefined;
  const identities = entry.identities && invertRuns(entry.identities);
  const kept = invertRuns(entry.kept);
  return { kind: "modify", document, after, kept, identities, source: "tool" };
}

/** What a deletion kept. */
export function copyIn({ base64, isLink, mode, encoding }: RemoveEntry): Copy {
  const bytes = Buffer.from(base64, "base64");
  return { bytes, isLink, mode, content: encoding ? decodeContent(bytes, encoding) : undefined };
}

function toPatches(before: Content, after: Content, kept: readonly Run[]): ModifyEntry["patches"] {
  const [earlier, later] = [patchable(before), patchable(after)];
  return exactHunks(before.lines, after.lines, kept).map((hunk) => [
    later.startOf(hunk.newLine),
    later.startOf(hunk.newLine + hunk.newCount),
    earlier.text.slice(
      earlier.startOf(hunk.oldLine),
      earlier.startOf(hunk.oldLine + hunk.oldCount),
    ),
  ]);
}

/** What patches apply to. Only in UTF-8 does a text determine its bytes. */
function patchable(content: Content): { text: string; startOf(line: number): number } {
  const { lines, stored } = content;
  if (!stored) return { text: lines.text, startOf: (line) => lines.start(line) };
  return { text: toBuffer(stored.bytes).toString("latin1"), startOf: byteStarts(content) };
}
