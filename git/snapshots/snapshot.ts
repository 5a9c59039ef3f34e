/**
 * Keeps what an operation is about to discard, as a commit under a private ref.
 *
 * The ref is `refs/handtools/<working tree>/<kind>/<number>`. Its parents are the commits to keep.
 * Its tree holds `files/<path>` (working-tree bytes, unfiltered), `index/<stage>/<path>` (staged
 * content) and whatever else the caller adds.
 */
import { Buffer } from "node:buffer";
import { basename } from "node:path";
import { NO_MODE } from "../index/changes.ts";
import type { IndexEntry } from "../index/entries.ts";
import { quoteRaw, type RawPath } from "../paths.ts";
import type { Call } from "../process/call.ts";

/** The author of every snapshot. No commit of the user's is ever made under this name. */
export const SNAPSHOT_AUTHOR = "dsh-handtools snapshot";

/** Each kind is counted alone, so that frequent small snapshots never push out a reset's. */
export type SnapshotKind = "reset" | "index" | "commits";

export interface SnapshotFile {
  /** Its path in the snapshot's tree. */
  path: RawPath;
  mode: string;
  read(): Uint8Array;
}

export interface Snapshot {
  kind: SnapshotKind;
  /** What was about to happen, as the commit's message. */
  reason: string;
  commits?: readonly (string | null)[];
  index?: readonly IndexEntry[];
  files?: readonly SnapshotFile[];
  /** Files of its tree whose content git holds already. */
  known?: readonly Omit<IndexEntry, "stage">[];
}

function namespace({ location: { gitDir, commonDir } }: Call, kind: SnapshotKind): string {
  // Not refs/worktree/: a gc started in another working tree does not see those.
  const worktree = gitDir === commonDir ? "main" : `worktree-${basename(gitDir)}`;
  return `refs/handtools/${worktree}/${kind}/`;
}

const numberOf = (ref: string) => Number(basename(ref));

/** This working tree's snapshots of one kind, oldest first. */
export async function listSnapshots(call: Call, kind: SnapshotKind): Promise<string[]> {
  const refs = await call.lines(["for-each-ref", "--format=%(refname)", namespace(call, kind)]);
  return refs.filter((ref) => numberOf(ref) > 0).sort((a, b) => numberOf(a) - numberOf(b));
}

/** Writes a snapshot, drops those past the limit, and returns its ref. */
export async function saveSnapshot(call: Call, snapshot: Snapshot): Promise<string> {
  const earlier = await listSnapshots(call, snapshot.kind);
  const ref = namespace(call, snapshot.kind) + (numberOf(earlier.at(-1) ?? "0") + 1);
  // One process writes the blobs, trees, commit and ref, and applies no filter to any of them.
  await call.run(["fast-import", "--quiet", "--done"], {
    config: ["core.ignoreCase=false"],
    input: importStream(ref, snapshot),
  });
  const surplus = earlier.slice(0, Math.max(earlier.length + 1 - call.limits.maxSnapshots, 0));
  if (surplus.length > 0) {
    const input = surplus.map((old) => `delete ${old}\n`).join("");
    await call.run(["update-ref", "--no-deref", "--stdin"], { input });
  }
  return ref;
}

async function* importStream(ref: string, snapshot: Snapshot): AsyncGenerator<Uint8Array> {
  const { reason, commits = [], index = [], files = [], known = [] } = snapshot;
  const parents = [...new Set(commits)].filter(Boolean);
  yield Buffer.from([
    `commit ${ref}`,
    `committer ${SNAPSHOT_AUTHOR} <> ${Math.floor(Date.now() / 1000)} +0000`,
    `data ${Buffer.byteLength(reason)}`,
    reason,
    ...parents.map((hash, at) => `${at === 0 ? "from" : "merge"} ${hash}`),
    "deleteall",
    ...index.filter(({ mode }) => mode !== NO_MODE).map(({ mode, hash, stage, path }) =>
      `M ${mode} ${hash} ${quoteRaw(`index/${stage}/${path}`)}`
    ),
    ...known.map(({ mode, hash, path }) => `M ${mode} ${hash} ${quoteRaw(path)}`),
    "",
  ].join("\n"));
  for (const file of files) {
    const bytes = file.read();
    yield Buffer.from(`M ${file.mode} inline ${quoteRaw(file.path)}\ndata ${bytes.length}\n`);
    if (bytes.length > 0) yield bytes;
  }
  yield Buffer.from("\ndone\n");
}
