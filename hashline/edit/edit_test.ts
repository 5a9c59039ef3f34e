import assert from "node:assert/strict";
import { test } from "node:test";
import { chmodSync, lstatSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { localFiles } from "../local_files.ts";
import { anchorOf, numbered, refused, setUp, text } from "../testing/fixture.ts";
import { memoryFiles } from "../testing/memory_files.ts";
import { Workspace } from "../workspace.ts";

const replace = (line, lines, end = line) => (at) => [{ anchor: at[line], end: at[end], lines }];
const operate = (op, line, lines) => (at) => [{ op, anchor: at[line], lines }];
const swap = (old_string, new_string, more) => () => [{ old_string, new_string, ...more }];

for (
  const [name, before, edits, after] of [
    [
      "writes look-alikes of markers literally",
      "a\n",
      replace(1, ["12:30 lunch", "+a", "- item", "<li>x", "id|name"]),
      "12:30 lunch\n+a\n- item\n<li>x\nid|name\n",
    ],
    [
      "keeps a repeated neighbour",
      "step()\nold()\n",
      replace(2, ["step()", "next()"]),
      "step()\nstep()\nnext()\n",
    ],
    ["restores no indentation", "\tif a\n", replace(1, "b"), "b\n"],
    ["writes one blank line", "a\nb\n", replace(1, [""]), "\nb\n"],
    ["writes two blank lines", "a\nb\n", replace(1, ["", ""]), "\n\nb\n"],
    [
      "splits a string and expands nothing",
      "a\n",
      replace(1, '$& \\n "q"\n$1'),
      '$& \\n "q"\n$1\n',
    ],
    [
      "ignores unused fields",
      "a\n",
      (
        at,
      ) => [{
        anchor: at[1],
        lines: "b",
        end: "",
        op: null,
        old_string: "",
        new_string: null,
        file_path: "",
        replace_all: false,
      }],
      "b\n",
    ],
    ["keeps CRLF", "a\r\nb\r\n", replace(1, "x\ny"), "x\r\ny\r\nb\r\n"],
    [
      "follows the replaced line in a mixed file",
      "a\nb\r\nc\n",
      replace(2, "x\ny"),
      "a\nx\r\ny\r\nc\n",
    ],
    [
      "follows the anchor when inserting in a mixed file",
      "a\r\nb\n",
      operate("insert_after", 1, "x"),
      "a\r\nx\r\nb\n",
    ],
    ["keeps a byte-order mark", "\uFEFFa\n", operate("insert_before", 1, "x"), "\uFEFFx\na\n"],
    ["adds no final newline", "a\r\nb", replace(2, "x\ny"), "a\r\nx\r\ny"],
    ["appends without a final newline", "a\nb", operate("insert_after", 2, "x"), "a\nb\nx"],
    ["deletes a last line that has no newline", "a\nb", operate("delete", 2), "a"],
    ["empties a file", "a\n", operate("delete", 1), ""],
    ["fills an empty file", "", () => [{ op: "insert_after", lines: "x" }], "x\n"],
    ["leaves a lone CR alone", "a\rb\nc\n", replace(2, "x"), "a\rb\nx\n"],
    [
      "keeps inserts in request order",
      "a\nb\n",
      (
        at,
      ) => [
        { op: "insert_before", anchor: at[2], lines: "3" },
        { op: "insert_after", anchor: at[1], lines: "1" },
        `<${at[2]}>B`,
        { op: "insert_after", anchor: at[1], lines: "2" },
      ],
      "a\n1\n2\n3\nB\n",
    ],
    [
      "replaces text within one of two twins",
      "x = 1\nx = 1\n",
      (at) => [{ anchor: at[2], old_string: "1", new_string: "$&" }],
      "x = 1\nx = $&\n",
    ],
    [
      "replaces text across CRLF",
      "\uFEFFa\r\nb\nc\r\n",
      swap("a\nb\nc", "a\nB\nB\nc"),
      "\uFEFFa\r\nB\nB\r\nc\r\n",
    ],
    ["joins lines", "a\nb\nc\n", swap("a\n", "a "), "a b\nc\n"],
    ["removes the final newline on request", "a\r\n", swap("a\n", "a"), "a"],
    ["replaces every occurrence", "aa a\na", swap("a", "", { replace_all: true }), " \n"],
    ["inserts by the short form", "a\nb\n", (at) => [`<${at[1]}+>x`], "a\nx\nb\n"],
    ["adds a byte-order mark", "a\nb\nc\n", replace(1, "\uFEFFa"), "\uFEFFa\nb\nc\n"],
    [
      "brings a stray mark to the front",
      "a\n\uFEFFb\nc\n",
      (at) => [{ op: "delete", anchor: at[1] }, `<${at[3]}>x`],
      "\uFEFFb\nx\n",
    ],
    [
      "writes a CR where the row showed one",
      "a\r\r\nb\r",
      (at) => [`<${at[1]}>x\r`, `<${at[2]}>y\r`],
      "x\r\r\ny\r",
    ],
    ["keeps a final lone CR", "a\nb\r", operate("insert_before", 2, "x"), "a\nx\nb\r"],
  ]
) {
  test(`edit() ${name}, and undo() restores it`, async () => {
    const { workspace, anchors, get } = setUp(before);
    await workspace.edit("f", edits(await anchors()));
    assert.equal(get(), after);
    await workspace.undo();
    assert.equal(get(), before);
  });
}

for (
  const [name, edits, code, message = /Nothing was written/] of [
    ["an end above its anchor", replace(3, "x", 1), "E_BAD_REQUEST", /line 1.*line 3/],
    ["no lines", replace(1, []), "E_BAD_REQUEST", /delete/],
    ["an unknown field", (at) => [{ anchor: at[1], content: "x" }], "E_BAD_REQUEST", /"content"/],
    ["an unknown op", operate("append", 1, "x"), "E_BAD_REQUEST"],
    ["a delete with lines", operate("delete", 1, "x"), "E_BAD_REQUEST"],
    ["a missing anchor", () => [{ lines: "x" }], "E_BAD_REQUEST"],
    ["items of the wrong type", () => [null, 3, [], "text"], "E_BAD_REQUEST", /edits\[3\]/],
    ["half a surrogate pair", replace(1, "\uD83D"), "E_BAD_REQUEST"],
    ["a NUL", replace(1, "\0"), "E_NOT_TEXT"],
    ["old_string without new_string", swap("a"), "E_BAD_REQUEST"],
    ["text that is not there", swap("zebra", "x"), "E_NO_MATCH"],
    ["text that overlaps itself", swap("bb", "x"), "E_AMBIGUOUS"],
    ["loose padding outside a table", swap("c|d", "x"), "E_NO_MATCH"],
    [
      "overlapping ranges",
      (at) => [`<${at[1]}-${at[2]}>x`, `<${at[2]}>y`],
      "E_OVERLAP",
      /edits\[1\].*edits\[0\]/,
    ],
    [
      "an insert inside a range",
      (at) => [`<${at[1]}-${at[2]}>x`, ...operate("insert_after", 1, "y")(at)],
      "E_OVERLAP",
    ],
    ["the row's own marker", (at) => [{ anchor: at[1], lines: `${at[1]}|x` }], "E_PASTED_ROWS"],
    [
      "pasted rows",
      (at) => [{ anchor: at[1], lines: [`${at[2]}|x`, `${at[3]}|y`] }],
      "E_PASTED_ROWS",
    ],
    ["two shorthands in one string", (at) => [`<${at[1]}>x\n<${at[2]}>y`], "E_PASTED_ROWS"],
    [
      "1,001 edits",
      (at) => Array(1001).fill(operate("insert_after", 1, "x")(at)[0]),
      "E_TOO_LARGE",
    ],
  ]
) {
  test(`edit() refuses ${name}`, async () => {
    const { workspace, anchors, get } = setUp("a\nbbb\nc | d\n");
    assert.match(
      (await refused(workspace.edit("f", edits(await anchors())), code)).message,
      message,
    );
    assert.equal(get(), "a\nbbb\nc | d\n");
  });
}

test("edit() warns of an insert that repeats its anchor line", async () => {
  const { workspace, anchors, get } = setUp("a\n");
  const { notices } = await workspace.edit(
    "f",
    operate("insert_after", 1, "a\nb")(await anchors()),
  );
  assert.match(notices[0], /copy/);
  assert.equal(get(), "a\na\nb\n");
});

test("edit() neither writes nor journals a change that changes nothing", async () => {
  const { workspace, anchors, root } = setUp("a");
  const inode = statSync(join(root, "f")).ino;
  assert.deepEqual((await workspace.edit("f", replace(1, "a")(await anchors()))).files, []);
  assert.equal(statSync(join(root, "f")).ino, inode);
  await refused(workspace.undo(), "E_NO_UNDO");
});

test("edit() folds a long run, whose lines still count as shown", async () => {
  const { workspace, anchors, get } = setUp("a\n");
  const { rows } =
    (await workspace.edit("f", replace(1, numbered(30).trim())(await anchors()))).files[0];
  assert.deepEqual(rows.map(({ line }) => line), [1, 30]);
  await workspace.edit("f", [`<${rows[0].anchor}-${rows[1].anchor}>x`]);
  assert.equal(get(), "x\n");
});

test("edit() by old_string does not take a twin for a line that has gone", async () => {
  const { workspace, put, get } = setUp(text("f / return 0 / g / return 0"));
  await workspace.read("f", { limit: 2 });
  put(text("g / return 0"));
  await workspace.read("f", { limit: 1 });
  const refusal = await refused(workspace.edit("f", swap("return 0", "x")()), "E_RANGE_UNSERVED");
  assert.equal(refusal.files[0].rows[0].text, "return 0");
  assert.equal(get(), text("g / return 0"));
});

test("edit() keeps a file's mode and its symbolic link, and treats both names as one", async () => {
  const { workspace, anchors, root, get } = setUp("a\nb\n");
  chmodSync(join(root, "f"), 0o755);
  symlinkSync("f", join(root, "link"));
  const at = await anchors();
  await workspace.edit("link", [`<${at[1]}>A`, { file_path: "f", anchor: at[2], lines: "B" }]);
  assert.equal(get(), "A\nB\n");
  assert.equal(statSync(join(root, "f")).mode & 0o777, 0o755);
  assert(lstatSync(join(root, "link")).isSymbolicLink());
});

test("edit() lands simultaneous calls", async () => {
  const { workspace, anchors, get } = setUp(numbered(4));
  const at = await anchors();
  await Promise.all([1, 2, 3, 4].map((line) => workspace.edit("f", [`<${at[line]}>${line}\n-`])));
  assert.equal(get(), text("1 / - / 2 / - / 3 / - / 4 / -"));
});

/** Two read files, and a batch for both whose writes pass through `intercept`. */
async function twoFiles(intercept) {
  const fixture = setUp({ f: "a\nb\n", g: "c\nd\n" });
  const [f, g] = [await fixture.anchors("f"), await fixture.anchors("g")];
  const local = localFiles(fixture.root);
  let count = 0;
  const write = async (...args) => (await intercept?.(++count, fixture), local.write(...args));
  const edits = [`<${f[1]}>A`, { file_path: "g", anchor: g[1], lines: "C" }];
  const batch = () => fixture.open({ files: { ...local, write } }).edit("f", edits);
  return { ...fixture, batch, both: () => fixture.get("f") + fixture.get("g") };
}

test("edit() takes a group of edits for each file, and names a failing one", async () => {
  const { workspace, anchors, get } = setUp({ f: "a\n", g: "b\nc\n" });
  const [f, g] = [await anchors("f"), await anchors("g")];
  const batch = (last) => [`<${f[1]}>A`, { file_path: "g", edits: [`<${g[1]}>B`, `<${last}>C`] }];
  const refusal = await refused(workspace.edit("f", batch("zzzz")), "E_BAD_ANCHOR");
  assert.match(refusal.message, /^edits\[1\]\[1\]: /);
  await workspace.edit("f", batch(g[2]));
  assert.equal(get("f") + get("g"), "A\nB\nC\n");
});

test("edit() changes neither file when the second is stale", async () => {
  const { batch, put, both } = await twoFiles();
  put("x\nd\n", "g");
  assert.match((await refused(batch(), "E_STALE")).message, /^edits\[1\]/);
  assert.equal(both(), "a\nb\nx\nd\n");
});

test("edit() restores the first file when writing the second fails", async () => {
  const { batch, both, workspace } = await twoFiles((count) => assert(count !== 2, "disk full"));
  await assert.rejects(batch(), /disk full/);
  assert.equal(both(), "a\nb\nc\nd\n");
  await refused(workspace.undo(), "E_NO_UNDO");
  await batch();
  assert.equal(both(), "A\nb\nC\nd\n");
});

test("edit() reports each file when restoring fails too, and undo() finishes it", async () => {
  const { batch, both, workspace } = await twoFiles((count) => assert(count < 2, "disk full"));
  assert.match((await refused(batch(), "E_PARTIAL_WRITE")).message, /Changed: f\. Unchanged: g\./);
  await workspace.undo();
  assert.equal(both(), "a\nb\nc\nd\n");
});

test("edit() validates afresh when a file changes just before its write", async () => {
  const { batch, both } = await twoFiles((count, { put }) =>
    count === 2 && put("top\nc\nd\n", "g")
  );
  await batch();
  assert.equal(both(), "A\nb\ntop\nC\nd\n");
});

test("edit() writes restyled text once, and restyled rows keep their anchors", async () => {
  const transform = (_file, text) => text.replace(/^\w+ */gm, (word) => word.trim().padEnd(4));
  const { workspace, anchors, get } = setUp("a|\nb|\n", { transform });
  const at = await anchors();
  const result = await workspace.edit("f", [`<${at[1]}>aaa|`]);
  anchorOf(result, "aaa |");
  assert.equal(result.files[0].realigned, 2);
  await workspace.undo();
  assert.equal(get(), "a|\nb|\n");
  await workspace.edit("f", [{ op: "insert_before", anchor: at[2], lines: "c|" }]);
  await workspace.edit("f", [`<${at[2]}>B|`]);
  assert.equal(get(), "a   |\nc   |\nB   |\n");
});

test("edit() shows what a check finds as rows, and stands when a check throws", async () => {
  const checks = [
    ([{ path, hunks }]) =>
      Promise.resolve({ problems: [{ path, line: hunks[0].newLine, message: "bad" }] }),
    () => Promise.reject(new Error("broken")),
  ];
  const { workspace, anchors } = setUp("a\nb\n", { checks });
  const result = await workspace.edit("f", replace(2, "x")(await anchors()));
  const row = { anchor: anchorOf(result, "x"), line: 2, text: "x", note: "bad" };
  assert.deepEqual(result.problems, [{ path: "f", rows: [row] }]);
  assert.match(result.notices[0], /broken/);
});

test("edit() agrees with a list of lines over random batches, which all undo", async () => {
  const word = fc.constantFrom("a", "b", "}", " ", "é😀");
  const action = fc.tuple(fc.nat(4), fc.array(word, { minLength: 1, maxLength: 3 }));
  const property = fc.asyncProperty(
    fc.array(word, { minLength: 1, maxLength: 8 }),
    fc.constantFrom("\n", "\r\n"),
    fc.constantFrom("", "\uFEFF"),
    fc.boolean(),
    fc.array(fc.array(action, { minLength: 1, maxLength: 8 }), { maxLength: 4 }),
    async (words, ending, bom, terminated, batches) => {
      const print = (lines) =>
        bom + lines.map(({ text }) => text).join(ending) + (terminated ? ending : "");
      const guard = [{ text: "first" }, { text: "second" }];
      const texts = new Map([["f", print([...guard, ...words.map((text) => ({ text }))])]]);
      const workspace = new Workspace({ files: memoryFiles(texts) });
      const history = [];
      for (const batch of batches) {
        const rows = (await workspace.read("f")).rows.slice(2);
        if (rows.length === 0) break;
        const edits = [];
        const expected = rows.flatMap((row, index) => {
          const [kind, lines] = batch[index] ?? [];
          const op = ["replace", "insert_before", "insert_after", "delete"][kind];
          if (!op) return [row];
          edits.unshift({ op, anchor: row.anchor, lines: op === "delete" ? [] : lines });
          const added = lines.map((text) => ({ text }));
          return [added, [...added, row], [row, ...added], []][kind];
        });
        if (edits.length === 0) continue;
        const before = texts.get("f");
        await workspace.edit("f", edits);
        assert.equal(texts.get("f"), print([...guard, ...expected]));
        if (texts.get("f") === before) continue;
        history.push(before);
        (await workspace.read("f")).rows.slice(2).forEach(({ anchor }, index) => {
          if (expected[index].anchor) assert.equal(anchor, expected[index].anchor);
        });
      }
      for (const before of history.reverse()) {
        await workspace.undo();
        assert.equal(texts.get("f"), before);
      }
    },
  );
  await fc.assert(property, { seed: 1, numRuns: 500 });
});

test("edit() ignores a table's padding in old_string, if that leaves one match", async () => {
  const table = "| a    | b    | c    |\n| ---- | :--- | ---- |\n| 😀x  | no   | no   |\n";
  const { workspace, get } = setUp({ "t.md": table, "t.ml": table });
  const edit = async (
    path,
    ...args
  ) => (await workspace.read(path), workspace.edit(path, swap(...args)()));
  await refused(edit("t.md", "| no |", "x"), "E_AMBIGUOUS");
  await refused(edit("t.md", "| - |", "x"), "E_NO_MATCH");
  await refused(edit("t.ml", "| a | b |", "x"), "E_NO_MATCH");
  await edit("t.md", "| c |\n|---|:-|---|\n| 😀x |", "| C |\n|-|-|-|\n| y |");
  assert.equal(get("t.md"), "| a    | b    | C |\n|-|-|-|\n| y | no   | no   |\n");
});

test("edit() loses nothing when separate workspaces write one file at once", async () => {
  const { root, get } = setUp(numbered(4));
  const workspaces = [0, 1, 2, 3].map(() => new Workspace({ root }));
  const pages = await Promise.all(workspaces.map((workspace) => workspace.read("f")));
  await Promise.all(
    workspaces.map((each, at) => each.edit("f", [`<${pages[at].rows[at].anchor}>${at}`])),
  );
  assert.equal(get(), text("0 / 1 / 2 / 3"));
});

test("edit() writes an HTML tag that happens to be the next line's anchor", async () => {
  const { workspace, anchors, get } = setUp(numbered(1554), { settings: { anchors: "short" } });
  const at = await anchors();
  await workspace.edit("f", [{ anchor: at[at.indexOf("li") - 1], lines: ["<ul>", "<li>a"] }]);
  assert.match(get(), /\n<ul>\n<li>a\n/);
});
