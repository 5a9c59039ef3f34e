import assert from "node:assert/strict";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { installTypeScript5, openProject, places, TSCONFIG } from "./testing/project.ts";

const FILES = {
  "package.json": '{ "type": "module" }',
  "src/greet.ts": [
    "\uFEFF/* 😀😀 */ export function greet(name: string): string {",
    '  return "hi " + name;',
    "}",
    "export interface Shape {",
    "  area(): number;",
    "}",
    "",
  ].join("\r\n"),
  "src/index.ts": 'export { greet } from "./greet.ts";\n',
  "src/my app.ts": [
    'import { greet } from "./index.ts";',
    'import type { Shape } from "./greet.ts";',
    "export class Square implements Shape {",
    "  area(): number {",
    '    const text = "😀 greet" + greet("𝒳") + greet("y");',
    "    return text.length;",
    "  }",
    "}",
    "export const shape: Shape = new Square();",
    "export const api = { greet };",
    'api.greet("z");',
    "export const copy = (name: string, user: { name: string }) => user.name + name;",
  ].join("\n"),
  "src/odd.ts":
    'import { greet } from "./greet.ts";\nexport const odd = "a\u2028b";\n/* \r */ greet(odd);\n',
  "src/old.ts": 'export const wrong: number = "old";\nexport const right = 1;\n',
  "src/ugly.ts": "export function ugly( a:number ){\r\n  return a+1;\r\n}\r\nugly(1);\n",
  // Left out of tsconfig.json, so no server finds it by itself.
  "test/greet_test.ts": 'import { greet } from "../src/greet.ts";\ngreet("test");\n',
};
const APP = "src/my app.ts";

const SERVERS = {
  "tsc": { "tsconfig.json": TSCONFIG },
  "typescript-language-server": { "tsconfig.json": TSCONFIG },
  "deno": { "deno.json": "{}" },
};

for (const [name, configuration] of Object.entries(SERVERS)) {
  test(name, async (t) => {
    const project = openProject({ ...FILES, ...configuration });
    const { ask, change, anchor, replace, read, write, workspace } = project;
    if (name === "typescript-language-server") installTypeScript5(project.root);
    t.after(() => project.servers.close());
    const at = async (path, text, symbol) => ({ path, anchor: await anchor(path, text), symbol });

    await t.test("renames every use from a cold start, and undo restores each byte", async () => {
      const place = await at(APP, "const text", "greet");
      const result = await change({ operation: "rename", ...place, newName: "hail" });
      assert.ok(project.started[0].argv[0].endsWith(name));
      const expected = {
        ...FILES,
        "src/greet.ts": FILES["src/greet.ts"].replace("greet", "hail"),
        "src/index.ts": 'export { hail } from "./greet.ts";\n',
        [APP]: FILES[APP].replace("{ greet } from", "{ hail } from").replaceAll(" greet(", " hail(")
          .replace("= { greet }", "= { greet: hail }"),
        ...Object.fromEntries(["src/odd.ts", "test/greet_test.ts"].map((path) => [
          path,
          FILES[path].replace("{ greet }", "{ hail }").replace("greet(", "hail("),
        ])),
      };
      for (const [path, text] of Object.entries(expected)) assert.equal(read(path), text, path);
      assert.deepEqual(result.problems, []);
      assert.equal(result.notices.at(-1), `${name}: no new errors.`);
      await workspace.undo();
      for (const [path, text] of Object.entries(FILES)) assert.equal(read(path), text, path);
    });

    await t.test("navigates, and its rows can be edited at once", async () => {
      const found = async (operation, ...place) =>
        places((await ask({ operation, ...await at(...place) })).files);
      assert.deepEqual(await found("definition", APP, "const text", "greet"), ["src/greet.ts:1"]);
      assert.deepEqual(await found("definition", "src/odd.ts", "greet(", "odd"), ["src/odd.ts:2"]);
      assert.deepEqual(await found("type_definition", APP, "shape", "shape"), ["src/greet.ts:4"]);
      assert.deepEqual(await found("implementation", "src/greet.ts", "area", "area"), [`${APP}:4`]);

      const callers = await ask({ operation: "callers", path: "src/greet.ts", symbol: "greet" });
      const [row] = callers.files.find(({ path }) => path === APP).rows;
      assert.deepEqual([row.line, row.note], [5, "in area"]);
      assert.deepEqual(row.marks.map((mark) => row.text.slice(...mark)), ["greet", "greet"]);

      const { files } = await ask({
        operation: "references",
        path: "src/greet.ts",
        symbol: "greet",
      });
      assert.ok(places(files).includes("src/odd.ts:3"));
      const { rows } = files.find(({ path }) => path === "test/greet_test.ts");
      await workspace.edit("test/greet_test.ts", [{
        anchor: rows[1].anchor,
        lines: 'greet("x");',
      }]);
      assert.match(read("test/greet_test.ts"), /\ngreet\("x"\);\n$/);

      const { text } = await ask({ operation: "hover", path: "src/greet.ts", symbol: "greet" });
      assert.equal(text, "function greet(name: string): string");
    });

    await t.test("takes the file from an anchor, but never from a mistyped one", async () => {
      const { path, ...place } = await at(APP, "const text", "greet");
      const { files } = await ask({ operation: "definition", ...place });
      assert.deepEqual(places(files), ["src/greet.ts:1"]);
      await assert.rejects(ask({ operation: "hover", ...place, symbol: "absent" }), {
        message: /is not on line 5 of src\/my app\.ts,/,
      });
      const typo = place.anchor + place.anchor.at(-1);
      await assert.rejects(change({ operation: "rename_file", anchor: typo, newName: "b.ts" }), {
        code: "E_BAD_ANCHOR",
      });
      assert.equal(read(path), FILES[APP]);
    });

    await t.test("lists a file's symbols without its locals, and finds one by name", async () => {
      const { files: [{ rows }] } = await ask({ operation: "symbols", path: APP });
      assert.deepEqual(rows.map(({ line }) => line).filter((line) => line > 2), [3, 4, 9, 10, 12]);
      const { files } = await ask({ operation: "symbols", symbol: "Square" });
      assert.deepEqual(places(files), [`${APP}:3`]);
    });

    await t.test("asks which is meant where one name is two symbols", async () => {
      const place = await at(APP, "copy", "name");
      await assert.rejects(change({ operation: "rename", ...place, newName: "id" }), {
        code: "E_LSP_AMBIGUOUS",
        message: /"name#1" to "name#4"/,
      });
      await change({ operation: "rename", ...place, symbol: "user.name", newName: "id" });
      assert.match(read(APP), /\(name: string, user: \{ id: string \}\) => user\.id \+ name;$/);
      await workspace.undo();
      await change({ operation: "rename", ...await at(APP, "copy", "name#1"), newName: "id" });
      assert.match(read(APP), /\(id: string, user: \{ name: string \}\) => user\.name \+ id;$/);
      await workspace.undo();
    });

    await t.test("refuses a bad name, a keyword and a symbol of the standard library", async () => {
      const rename = async (symbol, newName) =>
        change({ operation: "rename", ...await at(APP, "text.length", symbol), newName });
      await assert.rejects(rename("text", "two words"), { code: "E_LSP_ARGUMENT" });
      await assert.rejects(rename("return", "x"), { code: "E_LSP_REFUSED" });
      await assert.rejects(rename("length", "size"), { code: /E_LSP_(REFUSED|EDIT)/ });
      await assert.rejects(rename("tex", "x"), { code: "E_LSP_SYMBOL" });
      assert.equal(read(APP), FILES[APP]);
    });

    await t.test("reports only the errors that an edit introduced", async () => {
      const moved = await replace(
        "src/old.ts",
        "export const wrong",
        "// Note\nexport const wrong",
      );
      assert.deepEqual([moved.problems, moved.notices], [[], [`${name}: no new errors.`]]);
      const broken = await replace("src/old.ts", "right = 1", 'right: number = "new"');
      assert.deepEqual(places(broken.problems), ["src/old.ts:3"]);
      assert.match(broken.problems[0].rows[0].note, /not assignable to type 'number'/);
      const all = await ask({ operation: "diagnostics", path: "src/old.ts" });
      assert.deepEqual(places(all.files), ["src/old.ts:2", "src/old.ts:3"]);
      assert.deepEqual(all.problems, []);
      await workspace.undo();
      const folder = await ask({ operation: "diagnostics", path: "src" });
      assert.deepEqual([folder.checked.files, folder.checked.errors], [6, 1]);
    });

    await t.test("reports the errors that an edit causes in other files", async () => {
      const { problems } = await replace("src/greet.ts", "area(): number", "area(): string");
      assert.deepEqual(places(problems), [`${APP}:4`, `${APP}:9`]);
      assert.deepEqual((await workspace.undo()).problems, []);
    });

    await t.test("sees files that were created, changed and deleted a moment ago", async () => {
      const uses = async () =>
        places((await ask({ operation: "references", path: "src/old.ts", symbol: "right" })).files);
      const errors = async () =>
        (await ask({ operation: "diagnostics", path: "src/new/user.ts" })).checked.errors;
      write("src/new/user.ts", 'import { right } from "../old.ts";\nexport const a = right;\n');
      assert.deepEqual(await uses(), ["src/new/user.ts:1", "src/new/user.ts:2", "src/old.ts:3"]);
      write("src/new/user.ts", '\nimport { n } from "./n.ts";\nexport const a: number = n;\n');
      assert.deepEqual(await uses(), ["src/old.ts:3"]);
      assert.equal(await errors(), 1);
      write("src/new/n.ts", "export const n = 1;\n");
      assert.equal(await errors(), 0);
      write("src/new/n.ts", "export const n = {};\n");
      assert.equal(await errors(), 1);
      write("src/new/n.ts", "export const n = 22;\n");
      assert.equal(await errors(), 0);
      rmSync(join(project.root, "src/new/n.ts"));
      assert.equal(await errors(), 1);
    });

    await t.test("lists code actions and applies one", async () => {
      write("src/fix.ts", "export const square = new Square();\r\n");
      const place = await at("src/fix.ts", "Square", undefined);
      const { actions } = await ask({ operation: "code_actions", ...place });
      const action = actions.find((title) => title.startsWith("Add import"));
      await assert.rejects(change({ operation: "code_actions", ...place, action: "Fly" }), {
        code: "E_LSP_ARGUMENT",
        message: /Add import/,
      });
      await change({ operation: "code_actions", ...place, action });
      assert.match(
        read("src/fix.ts"),
        /^import \{ Square \} from "[^\n]*";\r\n(\r\n)?export const/,
      );
    });

    await t.test("formats, keeping line endings and the anchors of other lines", async () => {
      const last = await anchor("src/ugly.ts", "ugly(1)");
      await change({ operation: "format", path: "src/ugly.ts" });
      assert.equal(
        read("src/ugly.ts"),
        "export function ugly(a: number) {\r\n  return a + 1;\r\n}\r\nugly(1);\n",
      );
      await workspace.edit("src/ugly.ts", [{ anchor: last, lines: "ugly(2);" }]);
    });

    if (name !== "tsc") {
      await t.test("applies a refactoring", async () => {
        const place = await at("src/ugly.ts", "return", "a + 1");
        await change({ operation: "code_actions", ...place, action: "constant in enclosing" });
        assert.match(read("src/ugly.ts"), /const newLocal = a \+ 1;\r\n {2}return newLocal;\r\n/);
      });
    }

    await t.test("uses one server throughout, and restarts it for a new configuration", async () => {
      assert.equal(project.started.length, 1);
      write("src/loose.ts", "export const loose = (a) => a;\n");
      const errors = async () =>
        (await ask({ operation: "diagnostics", path: "src/loose.ts" })).checked.errors;
      assert.equal(await errors(), 1);
      write(Object.keys(configuration)[0], '{ "compilerOptions": { "strict": false } }');
      assert.equal(await errors(), 0);
      await project.servers.close();
      assert.deepEqual(project.started.map(({ running }) => running), [false, false]);
    });
  });
}

test("a rename crosses packages and plain scripts, and only aliases a dependency", async (t) => {
  const project = openProject({
    "package.json": "{}",
    "node_modules/pad/package.json": '{ "name": "pad", "types": "index.d.ts" }',
    "node_modules/pad/index.d.ts": "export declare function pad(text: string): string;\n",
    "a/tsconfig.json": TSCONFIG,
    "a/src/x.ts": 'import { pad } from "pad";\nconst size = pad("");\nexport { size };\n',
    "b/tsconfig.json": TSCONFIG,
    "b/src/y.ts": 'import { size as s } from "../../a/src/x.ts";\nexport const y = s;\n',
    "tool.mjs": 'import * as x from "./a/src/x.ts";\nx.size;\n',
    "other.ts": "export const size = 2;\n",
  });
  t.after(() => project.servers.close());
  const rename = (symbol, newName) =>
    project.change({ operation: "rename", path: "a/src/x.ts", symbol, newName });
  const { notices } = await rename("size", "width");
  assert.match(notices[0], /^"size" remains in other\.ts:/);
  await rename("pad#1", "fill");
  assert.deepEqual(["a/src/x.ts", "b/src/y.ts", "tool.mjs"].map(project.read), [
    'import { pad as fill } from "pad";\nconst width = fill("");\nexport { width };\n',
    'import { width as s } from "../../a/src/x.ts";\nexport const y = s;\n',
    'import * as x from "./a/src/x.ts";\nx.width;\n',
  ]);
});

for (const [name, configuration] of Object.entries(SERVERS)) {
  test(`${name} renames in files that it was never sent, as they are now`, async (t) => {
    const use = (index) =>
      `${index % 2 ? "\uFEFF" : ""}import { hot } from "../src/a.ts"; /* 😀 */ hot();\r\n`;
    const files = Object.fromEntries([
      ["src/a.ts", "export function hot() {}\n"],
      ...Array.from({ length: 40 }, (_, index) => [`src/${index}.ts`, use(index)]),
      ["test/left_out.ts", use(0)],
    ]);
    const project = openProject({ ...files, ...configuration }, { lspDiagnostics: false });
    if (name === "typescript-language-server") installTypeScript5(project.root);
    t.after(() => project.servers.close());
    const hot = { path: "src/a.ts", symbol: "hot" };
    assert.equal((await project.ask({ operation: "references", ...hot })).totalFiles, 42);
    project.write("src/2.ts", files["src/2.ts"] += "hot();\n");
    await project.change({ operation: "rename", ...hot, newName: "cold" });
    for (const [path, text] of Object.entries(files)) {
      assert.equal(project.read(path), text.replaceAll("hot", "cold"), path);
    }
  });
}

test("a qualifier chooses the symbol, and a deleted line's users are checked", async (t) => {
  const project = openProject({
    "tsconfig.json": TSCONFIG,
    "src/x.ts": "export class A { run() {} }\nexport class B { run() {} }\nexport class C {}\n" +
      "export function add(\n  one: number,\n  two: number,\n) {}\n",
    "src/index.ts": 'export * from "./x.ts";\n',
    "src/use.ts": 'import { add } from "./index.ts";\nadd(1, 2);\n',
  });
  t.after(() => project.servers.close());
  const rename = (symbol) =>
    project.change({ operation: "rename", path: "src/x.ts", symbol, newName: "go" });
  await rename("B.run");
  await assert.rejects(rename("C.run"), { code: "E_LSP_SYMBOL" });
  assert.match(project.read("src/x.ts"), /A \{ run.*\n.*B \{ go/);
  const { problems } = await project.replace("src/x.ts", "  two: number,\n", "");
  assert.deepEqual(places(problems), ["src/use.ts:2"]);
});

test("a result says where a change may reach that the server was not asked about", async (t) => {
  const { change, replace, servers } = openProject({
    "tsconfig.json": TSCONFIG,
    "src/util.ts": "export function first() {\n  return 1;\n}\n",
    "src/use.ts": 'import { first } from "./util.ts";\nexport const get = () => first();\n',
    "src/far.ts": 'import { get } from "./use.ts";\nexport const n: number = get();\n',
    "src/page.vue": "<script>first()</script>",
    "src/other.vue": "<script>firstly()</script>",
  });
  t.after(() => servers.close());
  const path = "src/util.ts";
  const { notices } = await change({ operation: "rename", path, symbol: "first", newName: "one" });
  assert.match(notices[0], /^"first" also stands in src\/page\.vue, which/);
  assert.deepEqual((await replace(path, "return 1", 'return "1"')).notices, [
    "tsc: no new errors in the 2 files checked.",
  ]);
});

test("errors from an earlier edit are named until they are mended, in however many files", async (t) => {
  const use = 'import { add } from "./sum.ts";\nadd(1);\n';
  const users = Array.from({ length: 33 }, (_, index) => `src/use${index}.ts`);
  const { ask, replace, write, servers } = openProject({
    "tsconfig.json": TSCONFIG,
    "src/sum.ts": "export function add(a: number) {}\n",
    "src/other.ts": 'export const other = 1;\nexport const old: number = "";\n',
    ...Object.fromEntries(users.map((path) => [path, use])),
  });
  t.after(() => servers.close());
  await ask({ operation: "hover", path: "src/sum.ts", symbol: "add" });
  const broken = await replace("src/sum.ts", "a: number", "a: number, b: number");
  assert.deepEqual([broken.totalProblems, places(broken.problems).length], [33, 3]);
  const told = [...places(broken.problems), ...broken.notices].join();
  for (const path of users) assert.ok(told.includes(`${path}:2`), path);

  for (const path of users.slice(1)) write(path, use.replace("(1)", "(1, 2)"));
  write(users[0], `// Moved\n${use}`);
  const { notices } = await replace("src/other.ts", "= 1", "= 2");
  assert.match(
    notices[1],
    /^1 error from your earlier edits remains, at src\/use0\.ts:3: Expected 2/,
  );
  assert.deepEqual((await replace(users[0], "(1)", "(1, 2)")).notices, ["tsc: no new errors."]);
});

for (const [name, configuration] of Object.entries(SERVERS)) {
  test(`${name} leaves nothing out in silence`, async (t) => {
    const many = Array.from({ length: 300 }, (_, index) => `export const many${index} = 1;\n`);
    const project = openProject({
      ...configuration,
      "package.json": '{ "type": "module" }',
      "src/a.ts": "export function total() {}\nexport const item = 1, items = 2;\n",
      "src/b.ts": "// total\nexport const b = [total(), total()];\n",
      "src/c.ts": "export const c = nowhere;\n",
      "src/many.ts": many.join(""),
      "src/page.svelte": "<script>total()</script>",
      "huge.js": `/* total${" ".repeat(5 * 2 ** 20)}*/`,
    });
    const { ask, change, read } = project;
    if (name === "typescript-language-server") installTypeScript5(project.root);
    t.after(() => project.servers.close());

    for (const operation of ["references", "callers"]) {
      const { notices } = await ask({ operation, path: "src/a.ts", symbol: "total" });
      assert.match(notices[0], /^"total" is unresolved in src\/b\.ts, so/);
      assert.match(notices[1], /^"total" also stands in huge\.js, src\/page\.svelte, which/);
    }

    const item = await ask({ operation: "symbols", path: "src", symbol: "item" });
    assert.equal(item.totalLines, places(item.files).length);
    const capped = await ask({ operation: "symbols", path: "src", symbol: "many" });
    assert.equal(capped.nextSkip, 100);
    assert.equal(capped.totalLines < 300, /stops at 256 symbols/.test(capped.notices.join()));

    const fixes = { operation: "code_actions", path: "src/b.ts" };
    assert.ok((await ask(fixes)).actions.some((title) => title.startsWith("Add import")));
    await change({ ...fixes, symbol: "total", action: "Add import" });
    assert.match(read("src/b.ts"), /import \{ total \} from "\.\/a/);
    const none = await ask({ operation: "code_actions", path: "src/c.ts", symbol: "nowhere" });
    assert.match(none.notices.join(), /has no fix for `Cannot find name 'nowhere'/);
  });
}
