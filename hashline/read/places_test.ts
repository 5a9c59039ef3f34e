import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { symlinkSync } from "node:fs";
import process from "node:process";
import { after, test } from "node:test";
import fc from "fast-check";
import { formatFiles } from "../anchors/format_rows.ts";
import { outliner, Syntax } from "../syntax/mod.ts";
import { anchorOf, numbered, refused, setUp } from "../testing/fixture.ts";
import { shareFairly } from "./show_part.ts";

const syntax = new Syntax();
after(() => syntax.close());
const parsing = { outliner: outliner(syntax) };
const lines = ({ rows }) => rows.map(({ line }) => line);

const CART = `import { price } from "./price.ts";

export class Cart {
  /** Adds up. */
  total() {
    return price(1);
  }

  clear() {
    this.items = [];
  }
}
`;
const PROJECT = {
  "src/cart.ts": CART,
  "src/price.ts": "export function price(n) {\n  return n;\n}\n",
  "docs/a.md": "# total\n",
  "a:1": "a file with an odd name\n",
  "a": numbered(100),
};
const functions = (count) =>
  Array.from({ length: count }, (_, at) => `function f${at}() {\n${"  run();\n".repeat(9)}}\n`)
    .join("");

test("read() takes ranges, lines and symbols in the path, unless a file has that name", async () => {
  const { workspace } = setUp(PROJECT, parsing);
  const cases = {
    "a:3-5": [3, 4, 5],
    "a#L3-L4": [3, 4],
    "a:98-": [98, 99, 100],
    "a:1-2,7-8": [1, 2, 7, 8],
    "src/cart.ts:6": [4, 5, 6, 7],
    "src/cart.ts:6:12": [4, 5, 6, 7],
    "src/cart.ts#Cart.clear": [9, 10, 11],
    "#total": [4, 5, 6, 7],
    "src#Cart.total": [4, 5, 6, 7],
    "a:1": [1],
    "    at Cart.total (src/cart.ts:6:12)": [4, 5, 6, 7],
    "--> src/cart.ts:6:12": [4, 5, 6, 7],
    'File "src/cart.ts", line 6, in total': [4, 5, 6, 7],
    "from src/cart.ts:6:in 'Cart#total'": [4, 5, 6, 7],
    "src/cart.ts(6,12): error TS2322: Type 'x' is not assignable": [4, 5, 6, 7],
    "  #3 0x55d1 in Cart::total(int) src/cart.ts:6:5": [4, 5, 6, 7],
    "src/cart.ts::Cart::total[a-1]": [4, 5, 6, 7],
    "#shop::cart::Cart::total": [4, 5, 6, 7],
    "#shop.cart.Cart.total": [4, 5, 6, 7],
    "src/cart.ts#Cart<K, V>::total(int, int)": [4, 5, 6, 7],
  };
  for (const [place, expected] of Object.entries(cases)) {
    assert.deepEqual(lines(await workspace.read(place)), expected, place);
  }
  assert.equal((await workspace.read("a:50")).rows.length, 41);
  assert.equal((await workspace.read(".", { symbol: "price" })).path, "src/price.ts");
  await refused(workspace.read("a:101"), "E_BAD_REQUEST");
  await refused(workspace.read("a:9-3"), "E_BAD_REQUEST");
  await refused(workspace.read("#absent"), "E_NO_MATCH");
  assert.deepEqual((await workspace.read("old src/cart.ts:6")).notices, ["Read as src/cart.ts:6."]);
});

test("readMany() shows no line twice, reports each failure, and joins neighbours", async () => {
  const { workspace, get } = setUp(PROJECT, parsing);
  const places = ["src/cart.ts#total", "src/prices.ts", "./src/cart.ts:5-6", "#clear", "a:1-1"];
  const result = await workspace.readMany(places);
  assert.deepEqual(result.files.map(lines), [[4, 5, 6, 7, 8, 9, 10, 11], [1]]);
  assert.match(result.failures[0].message, /Did you mean src\/price\.ts\?/);
  const end = result.files[0].rows.at(-1).anchor;
  await workspace.edit("src/cart.ts", [
    `<${anchorOf(result, "  /** Adds up. */")}-${end}>  x = 1;`,
  ]);
  assert.match(get("src/cart.ts"), /Cart \{\n {2}x = 1;\n\}/);
  assert.match((await refused(workspace.readMany(["x", "y"]), "E_NOT_FOUND")).message, /x.*\ny/);
});

test("readMany() shares one budget, and counts a file as read only if it showed rows", async () => {
  const wide = `${"长".repeat(1900)}\n`;
  const files = { small: "a\n", b: numbered(1500), c: numbered(1500), wide };
  const { workspace } = setUp(files, { resultBytes: 9000 });
  const result = await workspace.readMany(Object.keys(files));
  const [small, b, c, none] = result.files;
  assert.ok(Buffer.byteLength(formatFiles(result.files, { lineNumbers: "all" })) < 9000);
  assert.deepEqual([small.rows.length, none.rows.length, none.nextOffset], [1, 0, 1]);
  assert.ok(b.rows.length > 100 && Math.abs(b.rows.length - c.rows.length) < 10);
  assert.equal(c.nextOffset, c.rows.length + 1);
  await workspace.write("small", "b\n");
  await refused(workspace.write("wide", "b\n"), "E_NOT_READ");
});

test("shareFairly() stays within its total, and cuts only the largest demands", () => {
  const property = fc.property(fc.nat(1000), fc.array(fc.nat(500)), (bytes, demands) => {
    const shares = shareFairly(bytes, demands);
    assert.ok(shares.reduce((sum, share) => sum + share, 0) <= bytes);
    for (const [at, share] of shares.entries()) {
      assert.ok(share === demands[at] || (share < demands[at] && share >= Math.max(...shares) - 1));
    }
  });
  fc.assert(property, { seed: 1 });
});

test("read() folds a large file of declarations, when asked to and no part is named", async () => {
  const text = `import "a";\n${functions(40)}`;
  const { workspace } = setUp({ "a.ts": text, "a.log": numbered(500) }, parsing);
  const folded = await workspace.read("a.ts", { foldOverBytes: 2000 });
  assert.equal(folded.view, "folded");
  assert.equal(folded.rows.filter((row) => row.through).length, 40);
  await refused(workspace.write("a.ts", ""), "E_NOT_READ");
  for (const options of [{}, { foldOverBytes: 2000, offset: 1 }, { foldOverBytes: 9000 }]) {
    assert.equal((await workspace.read("a.ts", options)).rows.length, 441);
  }
  assert.equal((await workspace.read("a.log", { foldOverBytes: 2000 })).rows.length, 500);
});

test("read() keeps a long outline within bounds, and says how to get the rest", async () => {
  const methods = functions(12).replaceAll("function ", "");
  const text = Array.from({ length: 60 }, (_, at) => `class C${at} {\n${methods}}\n`).join("");
  const { workspace } = setUp({ "a.ts": text, "flat.ts": functions(1500) }, parsing);
  const outline = await workspace.read("a.ts", { outline: true });
  assert.deepEqual([outline.rows.length, outline.notices[0].slice(0, 9)], [60, "720 inner"]);
  assert.equal((await workspace.read("a.ts#C7", { outline: true })).rows.length, 13);
  const flat = await workspace.read("flat.ts", { outline: true });
  assert.ok(flat.rows.length < 700 && flat.nextOffset === flat.rows.length * 11 + 1);
});

test("read() lists a folder as deep as stays brief", async () => {
  const many = Object.fromEntries(Array.from({ length: 90 }, (_, at) => [`src/gen/${at}`, ""]));
  const { workspace } = setUp({ ...many, "src/a.ts": "", "b.md": "" });
  assert.deepEqual((await workspace.read(".")).entries, [
    { name: "b.md" },
    { name: "src/a.ts" },
    { name: "src/gen", files: 90 },
  ]);
});

test("readMany() survives a circle of links, and a listing names what it leaves out", {
  skip: process.platform === "win32",
}, async () => {
  const { workspace, root } = setUp({ ".gitignore": "out", "a": "1", "out/b": "" });
  symlinkSync("loop", `${root}/loop`);
  const { files: [, folder], failures } = await workspace.readMany(["a", "loop", "."]);
  assert.deepEqual([failures[0].place, failures[0].code], ["loop", "E_NOT_FILE"]);
  assert.match(folder.notices[0], /^Not listed.*: \.gitignore, loop, out\.$/);
});

test("read() and grep() name the file that was probably meant", async () => {
  const { workspace } = setUp({ "CHANGES.md": "", "2026年计划.md": "", "src/app.txt": "" });
  const cases = {
    "CHANGES.rst": "CHANGES.md",
    "2026 年计划.md": "2026年计划.md",
    "src/App.txt": "src/app.txt",
    "@src/app.txt": "src/app.txt",
    "lib/app.txt:1-5": "src/app.txt",
  };
  for (const [wanted, close] of Object.entries(cases)) {
    const { message } = await refused(workspace.read(wanted), "E_NOT_FOUND");
    assert.ok(message.endsWith(`Did you mean ${close}?`), message);
  }
  assert.match((await refused(workspace.read("zoo.c"), "E_NOT_FOUND")).message, /the path\.$/);
  const { message } = await refused(workspace.grep("a", { path: "source" }), "E_NOT_FOUND");
  assert.match(message, /Check the path\. The top folders are src\.$/);
  assert.match(
    (await refused(workspace.grep("a", { path: "Src" }), "E_NOT_FOUND")).message,
    /src\?/,
  );
});

test("grep() shows one side of a hit, whole declarations, or only counts", async () => {
  const { workspace } = setUp(PROJECT, parsing);
  const grep = async (pattern, options) => (await workspace.grep(pattern, options)).files;
  assert.deepEqual((await grep("line 50", { context: 1, after: 2 })).map(lines), [[
    49,
    50,
    51,
    52,
  ]]);
  assert.deepEqual((await grep("price\\(1", { expand: true })).map(lines), [[4, 5, 6, 7]]);
  assert.deepEqual((await grep("price\\(1|items", { expand: true })).map(lines), [[
    4,
    5,
    6,
    7,
    8,
    9,
    10,
    11,
  ]]);
  assert.deepEqual(await grep("price", { filesOnly: true, skip: 1 }), [
    { path: "src/price.ts", rows: [], hits: 1 },
  ]);
});

test("grep() explains few hits: it names their declarations and shows a definition", async () => {
  // Declarations that are known at once, as parsing has a time limit here.
  const known = new Map();
  for (const path of ["src/cart.ts", "src/price.ts"]) {
    known.set(path, await syntax.outline({ path, text: PROJECT[path] }));
  }
  const { workspace, open } = setUp(PROJECT, {
    outliner: ({ displayPath }) => Promise.resolve(known.get(displayPath)),
  });
  const [uses, definition] = (await workspace.grep("price", { explain: true })).files;
  assert.deepEqual(uses.rows.map(({ note }) => note), [undefined, "in Cart.total 5-7"]);
  assert.deepEqual(lines(definition), [1, 2, 3]);
  const stuck = open({ outliner: () => new Promise(() => {}) });
  assert.deepEqual((await stuck.grep("price", { explain: true })).files.map(lines), [[1, 6], [1]]);
});

test("grep() does not expand a long module for a hit between its members", async () => {
  const text = `module A\n${"  def f\n    1\n  end\n".repeat(50)}  puts :hit\nend\n`;
  const { workspace } = setUp({ "a.rb": text }, parsing);
  const [file] = (await workspace.grep("hit", { expand: true })).files;
  assert.deepEqual(lines(file), [149, 150, 151, 152, 153]);
});

test("grep() expands the smallest declarations when not all fit, and keeps every hit", async () => {
  const text = `function big() {\n${
    "  run();\n".repeat(400)
  }  hit();\n}\nfunction small() {\n  hit();\n}\n`;
  const { workspace } = setUp({ "a.ts": text }, { ...parsing, resultBytes: 3000 });
  const { files: [file], notices } = await workspace.grep("hit", { expand: true });
  assert.deepEqual(lines(file), [399, 400, 401, 402, 403, 404, 405, 406]);
  assert.deepEqual([file.rows[3].note, notices], ["in big 1-403", ["No room for all of big."]]);
});

test("grep() expands a long definition, but only so much of what mentions it", async () => {
  const declare = (name, calls) => `function ${name}() {\n${"  run();\n".repeat(calls)}}\n`;
  const callers = Array.from({ length: 40 }, (_, n) => declare(`f${n}`, 20).replace("run", "big"));
  const { workspace } = setUp({ "a.ts": callers.join(""), "b.ts": declare("big", 700) }, parsing);
  const [mentions, definition] = (await workspace.grep("big", { expand: true })).files;
  assert.equal(definition.rows.length, 702);
  assert.equal(mentions.rows.filter(({ marks }) => marks).length, 40);
  const named = mentions.rows.filter(({ note }) => note).length;
  assert.ok(named > 5 && named < 20, `${named} are only named`);
});

test("grep() leaves out a long comment if the hit is only in the body below it", async () => {
  const text = `/**\n${" * Words.\n".repeat(20)} */\nfunction total() {\n  hit();\n}\n`;
  const { workspace } = setUp({ "a.ts": text }, parsing);
  const firstRow = async (pattern) =>
    (await workspace.grep(pattern, { expand: true })).files[0].rows[0].line;
  assert.deepEqual([await firstRow("hit"), await firstRow("total"), await firstRow("Words")], [
    23,
    1,
    1,
  ]);
});

const MACROS = ["one", "two"].map((name) =>
  `check!(${name}, |x| {\n${"  go();\n".repeat(8)}});\n\n`
)
  .join("");

test("grep() expands a hit outside declarations to its indented block", async () => {
  for (const text of [MACROS, MACROS.replaceAll("\n", "\r\n").replaceAll("  ", "\t").trimEnd()]) {
    const { workspace } = setUp({ "a.rs": text }, parsing);
    const [file] = (await workspace.grep("two", { expand: true })).files;
    assert.deepEqual(lines(file), [12, 13, 14, 15, 16, 17, 18, 19, 20, 21]);
  }
});

test("read() of a symbol that is not declared shows what was probably meant", async () => {
  const { workspace } = setUp({ ...PROJECT, "a.rs": MACROS }, parsing);
  const closest = "The closest is Cart.clear.";
  const cases = {
    "src/cart.ts#Clear": [closest, 9, 11],
    "src/cart.ts#cleer": [closest, 9, 11],
    "src/cart.ts#Basket.clear": [closest, 9, 11],
    "src/cart.ts#fn clear": [closest, 9, 11],
    "a.rs#two": ["The name stands in line 12.", 12, 21],
    "a.rs#three": ["No declarations. Use grep.", undefined, undefined],
  };
  for (const [place, [notice, first, last]] of Object.entries(cases)) {
    const file = await workspace.read(place);
    assert.equal(file.notices.join(" "), `No symbol ${place.split("#")[1]}. ${notice}`);
    assert.deepEqual([lines(file)[0], lines(file).at(-1)], [first, last], place);
  }
});

test("read() of a line in a long declaration says that it shows a part", async () => {
  const { workspace } = setUp(
    { "a.ts": `function big() {\n${"  run();\n".repeat(200)}}\n` },
    parsing,
  );
  assert.deepEqual((await workspace.read("a.ts:100")).notices, ["A part of big 1-202."]);
});

test("read() of a symbol names the files that declare it only inside a function", async () => {
  const inner = "function make() {\n  function price() {}\n}\n";
  const { workspace } = setUp({ ...PROJECT, "inner.ts": inner }, parsing);
  const { path, notices } = await workspace.read("#price");
  assert.equal(path, "src/price.ts");
  assert.deepEqual(notices, ["Inner declarations of that name are in inner.ts."]);
});

test("an outline that stands in for a missing symbol is not the name of the other rows", async () => {
  const { workspace } = setUp(PROJECT, parsing);
  const notices = async (...places) => (await workspace.readMany(places)).files[0].notices;
  assert.deepEqual(await notices("src/cart.ts#nope"), ["No symbol nope.", "This is the outline."]);
  assert.deepEqual(await notices("src/cart.ts#total", "src/cart.ts#nope"), [
    "No symbol nope.",
    "The rows also hold the outline.",
  ]);
});

test("a function outranks the tests that are titled after it", async () => {
  const titled = (outer) => `describe("${outer}", () => {\n  it("price", () => {\n  });\n});\n`;
  const { workspace } = setUp({ ...PROJECT, "src/a.test.ts": titled("a") + titled("b") }, parsing);
  const { files } = await workspace.readMany(["src#price"]);
  assert.deepEqual(files.map(({ path, notices }) => [path, notices]), [["src/price.ts", []]]);
});
