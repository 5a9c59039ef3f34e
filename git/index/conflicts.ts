/** Tells what kind of conflict each unmerged file is in. */
import { type RawPath, splitRecords } from "../paths.ts";
import type { Call } from "../process/call.ts";
import type { ConflictKind } from "../types.ts";

/** By git's two letters in a status. */
export const CONFLICT_KINDS: Record<string, ConflictKind> = {
  UU: "both modified",
  AA: "both added",
  DD: "both deleted",
  AU: "added by us",
  UA: "added by them",
  DU: "deleted by us",
  UD: "deleted by them",
};

/** Those letters, by the stages that the index has: 1 for the base, 2 for ours, 3 for theirs. */
const LETTERS: Record<string, string> = {
  123: "UU",
  23: "AA",
  1: "DD",
  2: "AU",
  3: "UA",
  13: "DU",
  12: "UD",
};

/** The unresolved conflicts, by path. */
export type Conflicts = Map<RawPath, { kind: ConflictKind; binary: boolean }>;

/**
 * Reads the conflicts. A diff cannot tell that one is binary, since git leaves our side on disk.
 *
 * @param paths The arguments that limit a command to a path.
 */
export async function readConflicts(call: Call, paths: readonly string[]): Promise<Conflicts> {
  const output = await call.run(["ls-files", "-z", "--unmerged", "--eol", ...paths]);
  const stages = new Map<RawPath, string>();
  const conflicts: Conflicts = new Map();
  // A record is such as "100644 <hash> 2\ti/lf w/-text attr/\t<path>". Stages come in order.
  for (const record of splitRecords(output)) {
    const [, stage, endings = "", path = ""] = /^\S+ \S+ (\d)\t([^\t]*)\t(.*)$/s.exec(record)!;
    stages.set(path, (stages.get(path) ?? "") + stage);
    const kind = CONFLICT_KINDS[LETTERS[stages.get(path)!]!]!;
    conflicts.set(path, { kind, binary: /\b[iw]\/-text/.test(endings) });
  }
  return conflicts;
}
