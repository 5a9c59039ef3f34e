import assert from "node:assert/strict";
import { test } from "node:test";
import { anchorOf, numbered, refused, setUp, text } from "../testing/fixture.ts";
import { memoryFiles } from "../testing/memory_files.ts";
import { Workspace } from "../workspace.ts";

const SHORT = { settings: { anchors: "short" } };

test("twins get distinct anchors, the same on every read", async () => {
  const { anchors } = setUp(text("x / x / x"));
  const first = await anchors();
  assert.equal(new Set(first).size, 4);
  assert.deepEqual(await anchors(), first);
});

test("an anchor follows its line through the agent's own edits, and so does its old hint", async () => {
  const { workspace, anchors, get } = setUp(text("a / b / c"));
  const at = await anchors();
  for (let round = 0; round < 12; round++) {
    const edit = { op: "insert_before", anchor: `${at[3]}:3`, lines: `${round}` };
    assert.deepEqual((await workspace.edit("f", [edit])).notices, []);
  }
  assert.equal(get(), text(`a / b / ${[...Array(12).keys()].join(" / ")} / c`));
});

test("a repeated delete does not take the next twin", async () => {
  const { workspace, anchors, get } = setUp(text("go / go / go"));
  const edits = [{ op: "delete", anchor: (await anchors())[1] }];
  await workspace.edit("f", edits);
  await refused(workspace.edit("f", edits), "E_STALE");
  assert.equal(get(), text("go / go"));
});

test("a line deleted and written elsewhere is a new line", async () => {
  const { workspace, anchors } = setUp(text("flush() / a / b"));
  const at = await anchors();
  const result = await workspace.edit("f", [
    { op: "delete", anchor: at[1] },
    { op: "insert_after", anchor: at[3], lines: "flush()" },
  ]);
  assert.notEqual(anchorOf(result, "flush()"), at[1]);
  await refused(workspace.edit("f", [`<${at[1]}>x`]), "E_STALE");
});

test("a line rewritten 20,000 times never gets an anchor twice", async () => {
  const workspace = new Workspace({ files: memoryFiles(new Map([["f", "a\n"]])) });
  const anchors = [(await workspace.read("f")).rows[0].anchor];
  for (let round = 0; round < 20_000; round++) {
    anchors.push(
      anchorOf(
        await workspace.edit("f", [{ anchor: anchors.at(-1), lines: `${round}` }]),
        `${round}`,
      ),
    );
  }
  assert.equal(new Set(anchors).size, 20_001);
  assert.equal((await workspace.read("f")).rows[0].anchor, anchors.at(-1));
});

test("another file's anchor is refused, naming that file", async () => {
  const { workspace, anchors } = setUp({ f: text("a / b"), g: text("c / d") });
  await anchors("f");
  const refusal = await refused(
    workspace.edit("f", [`<${(await anchors("g"))[1]}>x`]),
    "E_BAD_ANCHOR",
  );
  assert.match(refusal.message, /belongs to g/);
});

test("a short anchor of both files is refused when its hint fits only the other", async () => {
  const { workspace, anchors } = setUp({ f: numbered(1555), g: numbered(5) }, SHORT);
  const [inF, inG] = [await anchors("f"), await anchors("g")];
  assert.equal(inF.indexOf(inG[3]), 4);
  const refusal = await refused(workspace.edit("f", [`<${inG[3]}:3>x`]), "E_LINE_HINT");
  assert.match(refusal.message, /row of g/);
});

test("a mistyped anchor is refused with the nearest row, or the file that has it", async () => {
  const { workspace, anchors, get } = setUp({ f: numbered(50), g: "g\n" });
  const [at, inG] = [await anchors("f"), await anchors("g")];
  const send = (anchor) => refused(workspace.edit("f", [`<${anchor}>x`]), "E_BAD_ANCHOR");
  const { message, files } = await send(`${at[30]}7`);
  assert.match(message, new RegExp(`If you mean ${at[30]},`));
  assert.deepEqual(files[0].rows.map(({ line }) => line), [30]);
  assert.match((await send(`${inG[1]}7`)).message, new RegExp(`nearest, ${inG[1]}, is in g\\.`));
  await workspace.edit("f", [`<${at[30]}>new`]);
  anchorOf(await send(`${at[30]}7`), "new");
  assert.equal(get(), numbered(50).replace("line 30", "new"));
});

test("an HTML tag is no anchor, however many lines were shown", async () => {
  const { workspace, anchors } = setUp(numbered(1600));
  await anchors();
  await assert.rejects(workspace.edit("f", ["<hr>two</hr>"]), { name: "Refusal" });
  await refused(workspace.edit("f", [{ anchor: "hr", lines: "two" }]), "E_BAD_ANCHOR");
});

test("a conversation keeps the scheme of its first anchor", async () => {
  const { open, anchors } = setUp({ f: "a\n", g: "b\n" });
  await anchors("f", open(SHORT));
  assert.equal((await anchors("g"))[1].length, 2);
});

test("a range needs every line to have been shown", async () => {
  const { workspace, get } = setUp(numbered(55));
  const [top, bottom] = [
    await workspace.read("f", { limit: 5 }),
    await workspace.read("f", { offset: 50 }),
  ];
  const edits = [{ anchor: top.rows[2].anchor, end: bottom.rows[2].anchor, lines: "x" }];
  const refusal = await refused(workspace.edit("f", edits), "E_RANGE_UNSERVED");
  assert.equal(refusal.files[0].rows.length, 44);
  await workspace.edit("f", edits);
  assert.equal(get(), text("line 1 / line 2 / x / line 53 / line 54 / line 55"));
});

test("a wrong hint warns when it is near or names no shown row, and otherwise refuses", async () => {
  const { workspace, anchors, get } = setUp(numbered(20));
  const at = await anchors();
  for (const marker of [`${at[5]}:7`, `${at[10]}:99`]) {
    assert.match(
      (await workspace.edit("f", [`<${marker}>x`])).notices[0],
      /E_LINE_HINT.* line (5|10),/,
    );
  }
  const refusal = await refused(workspace.edit("f", [`<${at[12]}:18>x`]), "E_LINE_HINT");
  assert.deepEqual(refusal.files[0].rows.map(({ line }) => line), [12, 18]);
  assert.equal(get(), numbered(20).replace("line 5", "x").replace("line 10", "x"));
});

test("a near hint is refused when its row's short anchor differs by one letter", async () => {
  const { workspace, anchors } = setUp(numbered(1500), SHORT);
  const at = await anchors();
  const twin = at.findIndex((anchor, line) => line > 1 && anchor[0] === at[1][0]);
  assert(twin > 2);
  await workspace.edit("f", [{ op: "delete", anchor: at[2], end: at[twin - 1] }]);
  await anchors();
  await refused(workspace.edit("f", [`<${at[1]}:2>x`]), "E_LINE_HINT");
});

test("a number or an invented anchor is refused; a pasted row is accepted if it is right", async () => {
  const { workspace, anchors, get } = setUp(text("a / b"));
  const at = await anchors();
  for (const anchor of ["2", 2, "zzzz", "b", `${at[2]}:2|other`]) {
    await refused(workspace.edit("f", [{ anchor, lines: "x" }]), "E_BAD_ANCHOR");
  }
  await workspace.edit("f", [{ anchor: `${at[2]}:2|b`, lines: "x" }, {
    anchor: `<${at[1]}:1>`,
    lines: "y",
  }]);
  assert.equal(get(), text("y / x"));
});

test("a clipped line cannot be replaced until it is read alone", async () => {
  const long = `start ${"é".repeat(5000)} end`;
  const { workspace, get } = setUp(`a\n${long}\nb\n`);
  const [a, clipped] = (await workspace.read("f")).rows;
  assert.equal(clipped.clipped, long.length);
  await refused(workspace.edit("f", [`<${clipped.anchor}>x`]), "E_CLIPPED");
  const result = await workspace.edit("f", [
    `<${a.anchor}>A`,
    { anchor: clipped.anchor, old_string: "start", new_string: "go" },
  ]);
  await refused(workspace.edit("f", [`<${result.files[0].rows[1].anchor}>x`]), "E_CLIPPED");
  const [whole] = (await workspace.read("f", { offset: 2, limit: 1 })).rows;
  assert.equal(whole.text, long.replace("start", "go"));
  await workspace.edit("f", [`<${whole.anchor}>x`]);
  assert.equal(get(), text("A / x / b"));
});

test("agents share identities, but each must have been shown a row", async () => {
  const { workspace, open, anchors, get } = setUp(text("a / b / c"));
  const at = await anchors();
  const fork = open({ agent: { id: "fork", forkOf: "main", resumed: true } });
  const fresh = open({ agent: { id: "fresh" } });
  await refused(fresh.edit("f", [`<${at[2]}>B`]), "E_RANGE_UNSERVED");
  await fork.edit("f", [{ op: "delete", anchor: at[2] }]);
  await refused(workspace.edit("f", [`<${at[1]}-${at[3]}>x`]), "E_STALE");
  await workspace.edit("f", [`<${at[3]}>C`]);
  assert.equal(get(), text("a / C"));
});

test("retracted rows do not count as shown", async () => {
  const shown = [];
  const { workspace } = setUp(text("a / b"), { onShown: (...entry) => shown.push(entry) });
  const [a, b] = (await workspace.read("f")).rows;
  await workspace.retract(shown[0][0], [b]);
  await refused(workspace.edit("f", [`<${b.anchor}>x`]), "E_RANGE_UNSERVED");
  await workspace.edit("f", [`<${a.anchor}>x`]);
});

test("a call cannot rely on rows that another call of the same message is about to show", async () => {
  const { open, anchors, put, get } = setUp(text("a / b / c"));
  const during = (message) => open({ agent: { id: "main", message, sentTogether: true } });
  const at = await anchors("f", during(1));
  put(text("a / b / user / c"));
  await during(2).read("f");
  const refusal = await refused(during(2).edit("f", [`<${at[1]}-${at[3]}>x`]), "E_STALE");
  assert.match(refusal.message, /before you saw the rows.*resend/);
  assert.deepEqual(refusal.files, []);
  await during(3).edit("f", [`<${at[2]}>1\n2`]);
  await during(3).edit("f", [`<${at[1]}-${at[3]}>x`]);
  assert.equal(get(), "x\n");
});

test("a fork from an earlier message keeps its anchors, but must check its ranges", async () => {
  const { open, anchors, get } = setUp(text("a / b / c"));
  const at = await anchors("f", open({ agent: { id: "main", message: 1 } }));
  await open({ agent: { id: "main", message: 9 } }).edit("f", [`<${at[1]}+>later`]);
  const fork = open({ agent: { id: "fork", forkOf: "main", forkAt: 5 } });
  await fork.edit("f", [`<${at[3]}>C`]);
  await refused(fork.edit("f", [`<${at[1]}-${at[2]}>x`]), "E_STALE");
  assert.equal(get(), text("a / later / b / C"));
});
