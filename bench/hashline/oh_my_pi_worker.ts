/**
 * Applies the commits in a JSON file with oh-my-pi, on Bun, and prints what it was sent.
 *
 * @module
 */
import { readFileSync } from "node:fs";
import process from "node:process";
import type { FileChange } from "../commits.ts";
import { toOhMyPi } from "../edit_forms.ts";
import { importPeer } from "./contenders.ts";

const peer = await importPeer("@oh-my-pi/hashline/src/index.ts");
const commits: Required<FileChange>[][] = JSON.parse(readFileSync(process.argv[2], "utf8"));
const exchanges = [];
for (const files of commits) {
  const fs = new peer.InMemoryFilesystem();
  const snapshots = new peer.InMemorySnapshotStore();
  for (const { path, before } of files) await fs.writeText(path, before);
  const input = files
    .map(({ path, before, hunks }) => toOhMyPi(path, snapshots.record(path, before), hunks))
    .join("\n");
  // A refusal leaves the files as they were, which the comparison counts.
  await new peer.Patcher({ fs, snapshots }).apply(peer.Patch.parse(input)).catch(() => {});
  const texts = await Promise.all(files.map(({ path }) => fs.readText(path)));
  const isRight = files.every(({ after }, index) => texts[index] === after);
  exchanges.push({ sent: [JSON.stringify({ input })], isRight });
}
console.log(JSON.stringify(exchanges));
