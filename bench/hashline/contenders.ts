/**
 * The libraries, each set up to edit one file on disk. All write with the same atomic replacement.
 *
 * @module
 */
import { readFile } from "node:fs/promises";
import { replaceFile } from "../../support/replace_file.ts";
import { toApplyPatch, toOhMyPi } from "../edit_forms.ts";
import type { Hunk } from "../commits.ts";
import type { Sample } from "./sample.ts";

/** Turns hunks into a library's own request, untimed, and returns the timed work. */
export type Prepare = (hunks: Hunk[], lines: readonly string[]) => () => Promise<unknown>;

/** Sets a library up for a file that holds the sample. */
export type Contender = (path: string, sample: Sample) => Promise<Prepare>;

/** Imports a file of a peer. The path is not static, so that type checks need no peers. */
export function importPeer(path: string) {
  return import(new URL(`./node_modules/${path}`, import.meta.url).href);
}

/** Loads `applyDiff` without the rest of its package. */
export async function loadApplyDiff(): Promise<(text: string, diff: string) => string> {
  return (await importPeer("@openai/agents-core/dist/utils/applyDiff.mjs")).applyDiff;
}

/** By name. oh-my-pi runs only on Bun. */
export const CONTENDERS: Record<string, Contender> = {
  "Floor": (path) =>
    Promise.resolve((hunks) => async () => {
      const lines = (await readFile(path, "utf8")).split("\n");
      for (const { first, added } of hunks) lines[first - 1] = added[0];
      await replaceFile(path, lines.join("\n"));
    }),
  "Ours": (path, sample) => anchored(path, sample, false),
  "Ours, flushed": (path, sample) => anchored(path, sample, true),
  async "applyDiff"(path) {
    const applyDiff = await loadApplyDiff();
    return (hunks, lines) => {
      const diff = toApplyPatch(lines, hunks);
      return async () => replaceFile(path, applyDiff(await readFile(path, "utf8"), diff));
    };
  },
  async "oh-my-pi"(path, sample) {
    const peer = await importPeer("@oh-my-pi/hashline/src/index.ts");
    const fs = Object.assign(new peer.NodeFilesystem(), {
      writeText: (path: string, text: string) => replaceFile(path, text).then(() => ({ text })),
    });
    const snapshots = new peer.InMemorySnapshotStore();
    const patcher = new peer.Patcher({ fs, snapshots });
    let tag = snapshots.record(path, sample.text);
    return (hunks) => {
      const patch = toOhMyPi(path, tag, hunks);
      return async () => tag = (await patcher.apply(peer.Patch.parse(patch))).sections[0].fileHash;
    };
  },
};

/** @param flushes Whether to wait for the copy of the text that is otherwise saved after the call. */
async function anchored(path: string, sample: Sample, flushes: boolean): Promise<Prepare> {
  const { AnchorStore, Workspace } = await import("../../hashline/mod.ts");
  const store = new AnchorStore({ directory: `${path}.state` });
  const workspace = new Workspace({ store });
  const anchors = new Map<number, string | undefined>();
  for (const offset of sample.targets) {
    const { rows } = await workspace.read(path, { offset, limit: 20 });
    anchors.set(offset, rows[0].anchor);
  }
  return (hunks) => {
    const edits = hunks.map(({ first, added }) => ({ anchor: anchors.get(first), lines: added }));
    return async () => {
      const { files } = await workspace.edit(path, edits);
      for (const { line, anchor } of files[0].rows) anchors.set(line, anchor);
      if (flushes) await store.flush();
    };
  };
}
