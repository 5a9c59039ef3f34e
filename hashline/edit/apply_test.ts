import assert from "node:assert/strict";
import { test } from "node:test";
import { refused, setUp } from "../testing/fixture.ts";

test("apply() needs no read, and a dry run writes nothing", async () => {
  const { workspace, get } = setUp("\uFEFF😀 old\r\nold\r\n");
  const splices = [{ start: 8, end: 11, text: "a\nb" }, { start: 3, end: 6, text: "new" }];
  const proposals = [{ document: await workspace.open("f"), splices }];
  assert.equal((await workspace.apply(proposals, { dryRun: true })).files[0].added, 3);
  await workspace.apply(proposals);
  assert.equal(get(), "\uFEFF😀 new\r\na\r\nb\r\n");
  await refused(workspace.apply(proposals), "E_STALE");
});

test("apply() refuses splices that overlap, overrun or split a character", async () => {
  const { workspace } = setUp("😀 text\n");
  const document = await workspace.open("f");
  for (const places of [[[2, 5], [4, 6]], [[7, 9]], [[1, 2]]]) {
    const splices = places.map(([start, end]) => ({ start, end, text: "" }));
    await refused(workspace.apply([{ document, splices }]), "E_OVERLAP");
  }
});

test("show() follows an older document's lines into the current file", async () => {
  const { workspace, anchors } = setUp("a\nb\nc\n");
  const document = await workspace.open("f");
  const at = await anchors();
  await workspace.edit("f", [`<${at[1]}>x\ny`]);
  const [{ rows }] = await workspace.show([{ document, lines: [1, 3] }]);
  assert.deepEqual(rows, [{ anchor: at[3], line: 4, text: "c" }]);
});

test("apply() shows a long new text whole in a dry run", async () => {
  const { workspace } = setUp("a\n");
  const splices = [{ start: 0, end: 0, text: "x\n".repeat(40) }];
  const proposal = { document: await workspace.open("f"), splices };
  assert.equal((await workspace.apply([proposal], { dryRun: true })).files[0].rows.length, 40);
});
