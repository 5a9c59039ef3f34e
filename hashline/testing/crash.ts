/**
 * A process to be killed. Arguments: the workspace, the state folder, and the write after which to
 * die; with 0 it appends to `f` and `g` in batches until it is killed or has made 40.
 *
 * @module
 */
import process from "node:process";
import { AnchorStore, localFiles, Workspace } from "../mod.ts";

const [root, directory, fatalWrite, id = "main"] = process.argv.slice(2);
const local = localFiles(root);
let writes = 0;
const workspace = new Workspace({
  root,
  store: new AnchorStore({ directory }),
  agent: { id },
  files: {
    ...local,
    async write(...args) {
      const version = await local.write(...args);
      if (++writes === Number(fatalWrite)) process.kill(process.pid, "SIGKILL");
      return version;
    },
  },
});
const [f, g] = [await workspace.read("f"), await workspace.read("g")];
console.log("ready");
for (let batch = 0; batch < 40; batch++) {
  await workspace.edit(
    undefined,
    [f, g].map(({ path, rows }) => (
      { file_path: path, op: "insert_after", anchor: rows[0].anchor, lines: `${id} ${batch}` }
    )),
  );
}
