import assert from "node:assert/strict";
import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { outliner, stringFinder, Syntax } from "../syntax/mod.ts";
import { numbered, refused, setUp, text } from "../testing/fixture.ts";

const syntax = new Syntax();
after(() => syntax.close());
const HOOKS = { outliner: outliner(syntax), stringFinder: stringFinder(syntax) };

/** Every file of a fixture's top folder, with its text. */
const filesOf = ({ root, get }) =>
  Object.fromEntries(readdirSync(root).map((name) => [name, get(name)]));

const CART = `import x from "x";

/** A cart. */
@tracked
export class Cart {
  add() {}

  // The sum.
  total() {
    return 1;
  }

  clear() {}
}

function helper() {
  return 2;
}
`;
const CLASS = CART.slice(CART.indexOf("/**"), CART.indexOf("\nfunction"));
const TOTAL = "  // The sum.\n  total() {\n    return 1;\n  }\n";
const HELPER = "function helper() {\n  return 2;\n}\n";

// Each case gets the anchors of its first file, then of its second. `null` is a file that is gone.
for (
  const [name, before, edits, changed] of [
    [
      "moves a range down, without a path",
      { f: "a\nb\nc\nd\n" },
      (at) => [{ op: "move", anchor: at[1], end: at[2], after: at[3] }],
      { f: "c\na\nb\nd\n" },
    ],
    [
      "moves a last line that has no ending",
      { f: "\uFEFFa\r\nb" },
      (at) => [{ op: "move", anchor: at[2], before: at[1] }],
      { f: "\uFEFFb\r\na" },
    ],
    [
      "gives moved lines the endings of their destination",
      { f: "a\nb\n", g: "c\r\nd\r\n" },
      (f, g) => [{ op: "move", anchor: f[1], after: g[1] }, { op: "move", anchor: g[2], to: "f" }],
      { f: "b\nd\n", g: "c\r\na\r\n" },
    ],
    [
      "gives a new file the endings of its lines",
      { f: "a\r\nb\r\n" },
      (
        at,
      ) => [{ op: "append", file_path: "g", lines: "top" }, { op: "move", anchor: at[1], to: "g" }],
      { f: "b\r\n", g: "top\r\na\r\n" },
    ],
    [
      "leaves an insertion beside moved lines where they were",
      { f: "a\nb\nc\n" },
      (at) => [{ op: "move", anchor: at[1], after: at[3] }, `<${at[1]}+>x`],
      { f: "x\nb\nc\na\n" },
    ],
    [
      "wraps lines in a try, in the file's own style",
      { "a.js": "function f() {\n\ta();\n\n\tb(`x\n  y`);\n}\n" },
      (at) => [
        `<${at[1]}+>\ttry {`,
        { op: "indent", anchor: at[2], end: at[5] },
        `<${at[5]}+>\t} finally {}`,
      ],
      { "a.js": "function f() {\n\ttry {\n\t\ta();\n\n\t\tb(`x\n  y`);\n\t} finally {}\n}\n" },
    ],
    [
      "dedents, sparing a string and a comment at the margin",
      { "a.py": 'if a:\n    b = """\n    c\n"""\n# d\n    e(1,\n      2)\n' },
      (
        at,
      ) => [{ op: "delete", anchor: at[1] }, {
        op: "indent",
        anchor: at[2],
        end: at[7],
        indent: -1,
      }],
      { "a.py": 'b = """\n    c\n"""\n# d\ne(1,\n  2)\n' },
    ],
    [
      "indents moved lines in the style of their destination",
      { "a.ts": HELPER, "b.ts": "namespace N {\n\tlet a;\n}\n" },
      (_, b) => [{ op: "move", file_path: "a.ts", symbol: "helper", after: b[2], indent: 1 }],
      {
        "a.ts": "",
        "b.ts": "namespace N {\n\tlet a;\n\n\tfunction helper() {\n\t\treturn 2;\n\t}\n}\n",
      },
    ],
    [
      "moves a class to a new file, with its comment and decorator",
      { "a.ts": CART },
      () => [{ op: "move", file_path: "a.ts", symbol: "Cart", to: "cart.ts" }],
      { "a.ts": `import x from "x";\n\n${HELPER}`, "cart.ts": CLASS },
    ],
    [
      "moves neighbouring declarations to the end of a file",
      { "a.ts": CART, "b.ts": "let b;" },
      () =>
        ["helper", "Cart"].map((symbol) => ({ op: "move", file_path: "a.ts", symbol, to: "b.ts" })),
      { "a.ts": 'import x from "x";\n', "b.ts": `let b;\n\n${HELPER}\n${CLASS.trimEnd()}` },
    ],
    [
      "moves a method to the top of its class",
      { "a.ts": CART },
      (at) => [{ op: "move", file_path: "a.ts", symbol: "Cart.total", after: at[5] }],
      { "a.ts": CART.replace(`${TOTAL}\n`, "").replace("  add", `${TOTAL}\n  add`) },
    ],
    [
      "moves a one-line declaration into a list without parting it",
      { "a.ts": "const a = 1;\nconst b = 2;\n\nconst c = 3;\n" },
      (at) => [{ op: "move", file_path: "a.ts", symbol: "c", after: at[1] }],
      { "a.ts": "const a = 1;\nconst c = 3;\nconst b = 2;\n" },
    ],
    [
      "keeps Python's two blank lines",
      {
        "a.py":
          "class A:\n    def m(): pass\n\n    def n(): pass\n\n\ndef f():\n    pass\n\n\ndef g(): pass\n",
      },
      () => [{
        file_path: "a.py",
        edits: [{ op: "delete", symbol: "n" }, { op: "move", symbol: "f", to: "a.py" }],
      }],
      { "a.py": "class A:\n    def m(): pass\n\n\ndef g(): pass\n\n\ndef f():\n    pass\n" },
    ],
    [
      "takes a symbol with any op",
      { "a.ts": CART },
      () => [{
        file_path: "a.ts",
        edits: [
          { op: "delete", symbol: "add" },
          { symbol: "total", old_string: "return", new_string: "yield" },
          { op: "insert_before", symbol: "total", lines: "  a = 1;" },
          { op: "insert_after", symbol: "Cart", lines: "b();" },
          { symbol: "helper", lines: "let helper;" },
        ],
      }],
      {
        "a.ts": CART.replace("  add() {}\n\n", "  a = 1;\n").replace("return 1", "yield 1")
          .replace(`\n${HELPER}`, "b();\n\nlet helper;\n"),
      },
    ],
    [
      "appends, below any insertion and without adding a final newline",
      { f: "a" },
      (at) => [{ op: "append", file_path: "f", lines: "c" }, `<${at[1]}+>b`],
      { f: "a\nb\nc" },
    ],
    [
      "edits a file that it moves, under either name",
      { f: "a\nb\n" },
      (at) => [
        `<${at[1]}>A`,
        { op: "move_file", file_path: "f", to: "g" },
        { file_path: "g", old_string: "b", new_string: "B" },
        { op: "append", file_path: "g", lines: "c" },
      ],
      { f: null, g: "A\nB\nc\n" },
    ],
    [
      "begins a new file at a path that it has vacated",
      { f: "a\n", g: "b\n" },
      () => [
        { op: "move_file", file_path: "f", to: "h" },
        { op: "delete_file", file_path: "g" },
        ...["f", "g"].map((file_path) => ({ op: "append", file_path, lines: "new" })),
      ],
      { f: "new\n", g: "new\n", h: "a\n" },
    ],
    [
      "moves lines out of a file that it deletes",
      { f: "a\nb\n", g: "c\n" },
      (at) => [{ op: "delete_file", file_path: "f" }, { op: "move", anchor: at[2], to: "g" }],
      { f: null, g: "c\nb\n" },
    ],
    [
      "replaces a word in a folder, beside other changes",
      { "a.ts": "a aa $a a.é aé\r\n", "b.sh": "$a\n", "c.ts": "a\n", "d.md": "a\n" },
      () => [
        {
          file_path: ".",
          include: "*.{ts,sh}",
          old_string: "a",
          new_string: "b",
          replace_all: true,
          word: true,
        },
        { op: "move_file", file_path: "b.sh", to: "e.sh" },
        { op: "delete_file", file_path: "c.ts" },
      ],
      { "a.ts": "b aa $a b.é aé\r\n", "b.sh": null, "c.ts": null, "e.sh": "$b\n" },
    ],
  ]
) {
  test(`edit() ${name}, and undo() restores it`, async () => {
    const fixture = setUp(before, HOOKS);
    const anchors = [];
    for (const path of Object.keys(before)) anchors.push(await fixture.anchors(path));
    const { notices } = await fixture.workspace.edit(undefined, edits(...anchors));
    const expected = Object.entries({ ...before, ...changed }).filter(([, text]) => text !== null);
    assert.deepEqual(filesOf(fixture), Object.fromEntries(expected));
    assert.deepEqual(notices, []);
    await fixture.workspace.undo();
    assert.deepEqual(filesOf(fixture), before);
  });
}

for (
  const [name, edits, code, message] of [
    [
      "a move into its own range",
      (at) => [{ op: "move", symbol: "Cart", after: at[6] }],
      "E_OVERLAP",
      /among the moved lines 3-14/,
    ],
    [
      "a move without a destination",
      () => [{ op: "move", symbol: "Cart" }],
      "E_BAD_REQUEST",
      /destination/,
    ],
    [
      "two destinations",
      (at) => [{ op: "move", symbol: "Cart", after: at[1], before: at[1] }],
      "E_BAD_REQUEST",
      /one destination/,
    ],
    [
      "a destination that is no anchor",
      () => [{ op: "move", symbol: "Cart", after: "dorf" }],
      "E_BAD_ANCHOR",
      /dorf/,
    ],
    [
      "a destination in a missing file",
      (at) => [{ op: "move", symbol: "Cart", after: at[1], to: "no.ts" }],
      "E_NOT_FOUND",
      /no\.ts/,
    ],
    [
      "an edit of lines that are moved and indented",
      (at) => [{ op: "move", symbol: "Cart", to: "n/b.ts", indent: 1 }, `<${at[6]}>x`],
      "E_OVERLAP",
      /edits\[1\].*edits\[0\].*same anchors/,
    ],
    [
      "two moves of one line",
      () => ["Cart", "total"].map((symbol) => ({ op: "move", symbol, to: "b.ts" })),
      "E_OVERLAP",
      /overlaps/,
    ],
    [
      "an edit of a deleted file",
      (at) => [`<${at[6]}>x`, { op: "delete_file" }],
      "E_OVERLAP",
      /deletes/,
    ],
    [
      "a dedent that a line cannot follow",
      () => [{ op: "indent", symbol: "helper", indent: -1 }],
      "E_BAD_REQUEST",
      /Line 16 has 0/,
    ],
    [
      "a destination beside no move",
      (at) => [{ anchor: at[1], lines: "x", after: at[2] }],
      "E_BAD_REQUEST",
      /op move/,
    ],
    [
      "an anchor beside delete_file",
      (at) => [{ op: "delete_file", anchor: at[1] }],
      "E_BAD_REQUEST",
      /no anchor/,
    ],
    [
      "an unknown symbol",
      () => [{ op: "delete", symbol: "Cart.sum" }],
      "E_NO_MATCH",
      /Cart\.total/,
    ],
    [
      "a slip in a new path",
      () => [{ op: "move", symbol: "Cart", to: "b.ts\n" }],
      "E_BAD_REQUEST",
      /Use "b.ts"/,
    ],
    [
      "a part of a word",
      () => [{ old_string: "help", new_string: "x", word: true }],
      "E_NO_MATCH",
      /longer words/,
    ],
    [
      "a folder without replace_all",
      () => [{ file_path: ".", old_string: "add", new_string: "x" }],
      "E_NOT_FILE",
      /replace_all/,
    ],
  ]
) {
  test(`edit() refuses ${name}`, async () => {
    const fixture = setUp({ "a.ts": CART }, HOOKS);
    const sent = edits(await fixture.anchors("a.ts"));
    assert.match((await refused(fixture.workspace.edit("a.ts", sent), code)).message, message);
    assert.deepEqual(filesOf(fixture), { "a.ts": CART });
  });
}

test("edit() refuses a symbol that is ambiguous, shares a line or has no outline", async () => {
  const source = "class A { m() {} }\nclass B {\n  m() {}\n}\nfunction f() {} function g() {}\n";
  const { workspace } = setUp({ "a.ts": source, f: "a\n" }, HOOKS);
  const remove = (symbol, path = "a.ts") => workspace.edit(path, [{ op: "delete", symbol }]);
  assert.match((await refused(remove("m"), "E_AMBIGUOUS")).message, /A\.m .*B\.m/);
  for (const symbol of ["A.m", "f"]) {
    assert.match((await refused(remove(symbol), "E_AMBIGUOUS")).message, /shares a line/);
  }
  await refused(remove("a", "f"), "E_NO_OUTLINE");
});

test("edit() replaces a symbol only once it was shown, and tells of a dropped comment", async () => {
  const { workspace } = setUp({ "a.ts": CART }, HOOKS);
  const replace = () => workspace.edit("a.ts", [{ symbol: "total", lines: "  total() {}" }]);
  await refused(replace(), "E_RANGE_UNSERVED");
  assert.match((await replace()).notices[0], /comment or decorators/);
});

test("edit() does not replace several declarations of one name by fewer", async () => {
  const cases = {
    "a.rs": ["A", "/// An A.\nstruct A {\n  a: u8,\n}", "impl A {\n  fn f() {}\n}", "", ""],
    "a.ts": ["n", "  get n() {\n    return 1;\n  }", "  set n(to) {}", "class A {\n", "}\n"],
    "A.java": ["f", "  void f() {}", "  void f(int a) {\n    f();\n  }", "class A {\n", "}\n"],
  };
  for (const [path, [symbol, one, other, before, after]] of Object.entries(cases)) {
    const text = `${before}${one}\n\n${other}\n${after}`;
    const { workspace, get } = setUp({ [path]: text }, HOOKS);
    await workspace.read(path);
    for (const lines of [one, other]) {
      const { message } = await refused(workspace.edit(path, [{ symbol, lines }]), "E_AMBIGUOUS");
      assert.match(message, /is 2 declarations/);
    }
    await workspace.edit(path, [{ symbol, lines: `${one}\n${other}` }]);
    assert.equal(get(path), text.replace("\n\n", "\n"));
  }
});

test("replace_all passes over lines that another item replaces, unless they keep the word", async () => {
  const all = { old_string: "old", new_string: "new", replace_all: true };
  for (const ending of ["\n", "\r\n"]) {
    const { workspace, anchors, get } = setUp(["old 1", "old 2", "3 old", "old 4"].join(ending));
    const at = await anchors();
    await refused(workspace.edit("f", [all, `<${at[2]}>still old`]), "E_OVERLAP");
    const one = { old_string: "old 2", new_string: "x" };
    await refused(workspace.edit("f", [one, `<${at[2]}>two`]), "E_OVERLAP");
    await workspace.edit("f", [all, `<${at[2]}>two`, { op: "delete", anchor: at[3] }]);
    assert.equal(get("f"), ["new 1", "two", "new 4"].join(ending));
  }
});

test("moved and indented lines keep their anchors, and count as shown", async () => {
  const { workspace, anchors, get } = setUp(numbered(6));
  const at = await anchors();
  await workspace.edit("f", [
    { op: "move", anchor: at[1], end: at[3], to: "g" },
    { op: "indent", anchor: at[4], end: at[6] },
  ]);
  await workspace.edit(undefined, [`<${at[2]}-${at[3]}>x`, `<${at[5]}-${at[6]}>y`]);
  assert.equal(get("g") + get(), text("line 1 / x /   line 4 / y"));
});

test("moved lines that were not shown stay so", async () => {
  const { workspace } = setUp(numbered(9));
  const [anchor, end] = (await workspace.grep("1|9")).files[0].rows.map((row) => row.anchor);
  await workspace.edit("f", [{ op: "move", anchor, end, to: "g" }]);
  await refused(workspace.edit("g", [{ op: "delete", anchor, end }]), "E_RANGE_UNSERVED");
});

test("edit() says so when it cannot tell strings from code", async () => {
  const { workspace, anchors } = setUp('a = """\nb"""\n', HOOKS);
  const [, anchor, end] = await anchors();
  const { notices } = await workspace.edit("f", [{ op: "indent", anchor, end }]);
  assert.match(notices[0], /Strings are not recognised/);
});

test("a word across a folder is counted by file, spares ignored files and names skipped ones", async () => {
  const { workspace, get, root } = setUp({
    ".gitignore": "dist\n",
    "dist/a": "old\n",
    "src/a": "old old\n",
    "src/b": "older\nold",
    "src/binary": "old\0",
  });
  const edit = (old_string) =>
    workspace.edit(".", [{ old_string, new_string: "new", replace_all: true, word: true }]);
  const { files, notices } = await edit("old");
  assert.deepEqual(files.map(({ path, replacements }) => [path, replacements]), [["src/a", 2], [
    "src/b",
    1,
  ]]);
  assert.match(notices.join(), /src\/binary/);
  assert.equal(get("dist/a") + get("src/a") + get("src/b"), "old\nnew new\nolder\nnew");
  assert.match((await refused(edit("old"), "E_NO_MATCH")).message, /src\/binary/);
  await workspace.edit("n/m/a", [{ op: "append", lines: "a" }]);
  await workspace.undo();
  assert(!existsSync(join(root, "n")));
});

test("edit() names the file that a missing one is close to", async () => {
  const { workspace } = setUp({ "app.ts": "a\n" });
  const edit = workspace.edit("App.js", [{ old_string: "a", new_string: "b" }]);
  assert.match((await refused(edit, "E_NOT_FOUND")).message, /Did you mean app\.ts/);
});

test("with short anchors, a move to another file names it", async () => {
  const { workspace, anchors, get } = setUp({ f: "a\nb\n", g: "c\n" }, {
    settings: { anchors: "short" },
  });
  const [f, g] = [await anchors("f"), await anchors("g")];
  await refused(workspace.edit("f", [{ op: "move", anchor: f[1], before: g[1] }]), "E_BAD_ANCHOR");
  await workspace.edit("f", [{ op: "move", anchor: f[1], before: g[1], to: "g" }]);
  assert.equal(get("f") + get("g"), "b\na\nc\n");
});

test("edit() stops planning items that claim a large file over and over", async () => {
  const { workspace } = setUp(`${"a".repeat(999)}\n`.repeat(600));
  const edit = { old_string: "a".repeat(999), new_string: "b", replace_all: true };
  const { message } = await refused(workspace.edit("f", Array(4).fill(edit)), "E_OVERLAP");
  assert.match(message, /edits\[3\]: It overlaps earlier items/);
});
