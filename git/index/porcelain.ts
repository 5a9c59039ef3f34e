/** Runs and parses `git status --porcelain=v2`. */
import { decodeRaw, type RawPath, splitRecords } from "../paths.ts";
import type { Call } from "../process/call.ts";
import type { IndexEntry } from "./entries.ts";

export interface TrackedEntry {
  path: RawPath;
  oldPath: RawPath | null;
  /** Git's letter for the index against HEAD; "." if they agree. */
  staged: string;
  /** Git's letter for the working tree against the index. */
  unstaged: string;
  conflicted: boolean;
  /** `N...`, or `S` and a submodule's flags. */
  submodule: string;
  /** Whether HEAD has the path. */
  inHead: boolean;
  index: IndexEntry[];
}

export interface Porcelain {
  headers: Map<string, string>;
  tracked: TrackedEntry[];
  untracked: RawPath[];
}

/** How many fields come before the path, by the kind of record. */
const FIELDS: Record<string, number> = { 1: 8, 2: 9, u: 10 };

export async function readPorcelain(call: Call, args: readonly string[]): Promise<Porcelain> {
  const records = splitRecords(
    await call.run(["--no-optional-locks", "status", "--porcelain=v2", "-z", ...args]),
  );
  const result: Porcelain = { headers: new Map(), tracked: [], untracked: [] };
  for (let at = 0; at < records.length; at++) {
    const record = records[at]!;
    const type = record[0]!;
    if (type === "?") result.untracked.push(record.slice(2));
    if (type === "#") {
      const [, name = "", ...value] = record.split(" ");
      result.headers.set(name, decodeRaw(value.join(" ")));
    }
    if (!(type in FIELDS)) continue;
    const fields = record.split(" ", FIELDS[type]);
    const path = record.slice(fields.join(" ").length + 1);
    const conflicted = type === "u";
    result.tracked.push({
      path,
      oldPath: type === "2" ? records[++at]! : null,
      staged: fields[1]![0]!,
      unstaged: fields[1]![1]!,
      conflicted,
      submodule: fields[2]!,
      inHead: Number(fields[conflicted ? 4 : 3]) !== 0,
      index: conflicted
        ? [1, 2, 3].map((stage) => ({
          path,
          mode: fields[2 + stage]!,
          hash: fields[6 + stage]!,
          stage,
        }))
        : [{ path, mode: fields[4]!, hash: fields[7]!, stage: 0 }],
    });
  }
  return result;
}
