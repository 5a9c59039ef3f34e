/**
 * testdata/format_1 was written by release 0.1.0, on files in memory.
 *
 * In the conversation `plain`, the agent `main` read lines 1-10 and 21-30 of long.txt and all of
 * windows.txt, and `other` read line 15. Then `main` replaced line 2, changed both files in one
 * batch, and created new.txt. The conversation `reset` had lost its state, and read reset.txt.
 * files.json has the texts before and after, and the anchor that was shown for each line.
 */
import assert from "node:assert/strict";
import { cpSync, readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { AnchorStore, Workspace } from "../mod.ts";
import { anchorOf, refused, setUp } from "../testing/fixture.ts";
import { memoryFiles } from "../testing/memory_files.ts";
import { digest } from "../text/content.ts";

const DATA = join(import.meta.dirname, "testdata/format_1");
const { original, current, anchors } = JSON.parse(readFileSync(join(DATA, "files.json"), "utf8"));

/** A copy of the stored state. Each `resume` is a new process. */
function upgrade(conversation) {
  const directory = setUp({}).state;
  cpSync(join(DATA, "state"), directory, { recursive: true });
  const texts = new Map(Object.entries(current));
  let store;
  return {
    texts,
    folder: join(directory, "v1", digest(conversation)),
    flush: () => store.flush(),
    resume() {
      store = new AnchorStore({ directory, conversation });
      const agent = { id: "main", resumed: true };
      return new Workspace({ files: memoryFiles(texts), store, agent });
    },
  };
}

test("format 1 keeps its anchors, also over an outside change, and goes on in short ones", async () => {
  const { texts, resume, folder } = upgrade("plain");
  texts.set("long.txt", `top\n${current["long.txt"]}`);
  const result = await resume().edit("long.txt", [`<${anchors["line 5"]}:5>five`]);
  assert.deepEqual(result.notices, []);
  assert.equal(texts.get("long.txt"), `top\n${current["long.txt"].replace("line 5", "five")}`);
  assert.equal(anchorOf(result, "five").length, 2);
  assert.match(readFileSync(join(folder, "log"), "utf8"), /^hashline 2 /);

  const { rows } = await resume().read("windows.txt");
  assert.deepEqual(rows.map((row) => row.anchor), [anchors.one, anchors[2], anchors.three]);
});

test("format 1 keeps what each agent was shown, and which anchors are retired", async () => {
  const { resume, texts } = upgrade("plain");
  const edit = (item) => resume().edit("long.txt", [item]);
  await refused(edit(`<${anchors["line 15"]}>x`), "E_RANGE_UNSERVED");
  await refused(edit(`<${anchors["line 10"]}-${anchors["line 21"]}>x`), "E_RANGE_UNSERVED");
  await refused(edit(`<${anchors["line 2"]}>x`), "E_STALE");
  await edit(`<${anchors["line 21"]}-${anchors.last}>x`);
  assert.match(texts.get("long.txt"), /line 20\nx\n$/);
});

test("format 1 keeps its undo steps", async () => {
  const { texts, resume } = upgrade("plain");
  for (let step = 0; step < 3; step++) await resume().undo();
  for (const [path, text] of Object.entries(original)) assert.equal(texts.get(path), text);
  assert(!texts.get("new.txt"));
  await refused(resume().undo(), "E_NO_UNDO");
});

test("format 1 keeps the prefix of a reset", async () => {
  const { texts, resume } = upgrade("reset");
  assert.match(anchorOf(await resume().edit("reset.txt", [`<${anchors.y}>z`]), "z"), /^107\w\w$/);
  assert.equal(texts.get("reset.txt"), "x\nz\n");
});

test("format 1's copies of files that are not on disk go once its conversation is used", async () => {
  const { resume, flush, folder } = upgrade("plain");
  assert.equal(readdirSync(join(folder, "texts")).length, 3);
  await refused(resume().read("missing.txt"), "E_NOT_FOUND");
  await flush();
  assert.deepEqual(readdirSync(join(folder, "texts")), []);
});
