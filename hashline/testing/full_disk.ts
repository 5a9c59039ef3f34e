/**
 * A process to run under a limit on the size of files, which its state soon passes. Arguments: the
 * workspace and the state folder. It rewrites the line of `f` 40 times, undoes that once, and prints
 * the anchors and notices that it got.
 *
 * @module
 */
import process from "node:process";
import { AnchorStore, Workspace } from "../mod.ts";

const [root, directory] = process.argv.slice(2);
const store = new AnchorStore({ directory });
const workspace = new Workspace({ root, store });
const anchors: string[] = [];
const notices: string[] = [];
for (let step = 0; step < 40; step++) {
  const read = await workspace.read("f");
  anchors.push(read.rows[0].anchor!);
  const edit = await workspace.edit("f", [{ anchor: anchors[step], lines: `step ${step}` }]);
  notices.push(...read.notices, ...edit.notices);
}
await workspace.undo();
await store.flush();
console.log(JSON.stringify({ anchors, notices }));
