/**
 * One of several processes that edit the files `f` and `g` at once. Arguments: the workspace, its
 * name, and the number of batches; with 0 it dies in the middle of its first.
 *
 * @module
 */
import { once } from "node:events";
import process from "node:process";
import { localFiles, Workspace } from "../mod.ts";

const [root, name, batches] = process.argv.slice(2);
const die = () => Promise.reject(process.kill(process.pid, "SIGKILL"));
const workspace = new Workspace({
  root,
  files: { ...localFiles(root), ...batches === "0" && { write: die } },
});
console.log("ready");
await once(process.stdin.resume(), "end");
for (let batch = 0; batch < (Number(batches) || 1); batch++) {
  const edits = ["f", "g"].map(async (path) => {
    const { rows } = await workspace.read(path);
    const { anchor } = rows.find((row) => row.text === `${name} ${batch} old`)!;
    return { file_path: path, anchor, lines: `${name} ${batch} new` };
  });
  await workspace.edit(undefined, await Promise.all(edits));
}
