import { Buffer } from "node:buffer";
import { readdir } from "node:fs/promises";
import { relative, resolve, sep } from "node:path";
import type { Call } from "../call.ts";
import type { FileTarget } from "../files.ts";
import { nameSome } from "../name_some.ts";
import type { FolderEntry, ReadResult } from "../results.ts";
import { listFiles } from "../search/list_files.ts";

/** A listing goes as many levels deep as keeps it within this many entries. */
const BRIEF_ENTRIES = 80;
/** Names given of what a search would not reach. */
const MAX_NAMED = 8;
/** Bytes of names in a listing of one level, at most. */
const MAX_BYTES = 6000;

/** Lists what a search of a folder would reach. Folders past the last level are only counted. */
export async function listFolder(
  call: Call,
  folder: FileTarget,
  bytes: number,
): Promise<ReadResult> {
  const notices: string[] = [];
  const path = folder.displayPath;
  const paths = await listFiles(call, { path });
  const files = paths.map((each) => relative(resolve(call.root, path), each).split(sep));

  let entries = groupToDepth(files, 1);
  for (let depth = 2; entries.some((entry) => entry.files !== undefined); depth++) {
    const deeper = groupToDepth(files, depth);
    if (deeper.length > BRIEF_ENTRIES) break;
    entries = deeper;
  }
  let room = Math.min(MAX_BYTES, bytes / 2);
  const fitting: FolderEntry[] = [];
  for (const entry of entries) {
    room -= Buffer.byteLength(entry.name) + "/ (1000), ".length;
    if (room < 0) break;
    fitting.push(entry);
  }
  if (fitting.length < entries.length) {
    notices.push(
      `${
        entries.length - fitting.length
      } more entries are not shown. grep with files_only pages them.`,
    );
  }
  const listed = new Set([".git", ...files.map(([top]) => top)]);
  const others = (await readdir(resolve(call.root, path))).filter((name) => !listed.has(name));
  if (others.length) {
    notices.push(
      `Not listed, as ignored, hidden, empty or links: ${nameSome(others.sort(), MAX_NAMED)}.`,
    );
  }
  return { path, view: "folder", entries: fitting, rows: [], totalLines: 0, notices };
}

function groupToDepth(files: readonly string[][], depth: number): FolderEntry[] {
  const entries = new Map<string, FolderEntry>();
  for (const parts of files) {
    const name = parts.slice(0, depth).join("/");
    const count = (entries.get(name)?.files ?? 0) + 1;
    entries.set(name, parts.length > depth ? { name, files: count } : { name });
  }
  return [...entries.values()];
}
