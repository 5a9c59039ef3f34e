import assert from "node:assert/strict";
import { test } from "node:test";
import { installTypeScript5, openProject, places } from "./testing/project.ts";

const FILES = {
  "package.json": '{ "type": "module" }',
  ".gitignore": ".kit\n",
  "src/lib/store.ts": "export function get() {}\nget();\n",
  "src/named.ts": 'import { get } from "$lib/store";\nget();\n',
  "src/aliased.ts": 'import { get as take } from "$lib/store";\ntake();\n',
  "src/whole.ts": 'import * as store from "$lib/store";\nstore.get();\n',
  "src/other.ts": '// get it\nnew Headers().get("get");\n' +
    "export class A {\n  get size() { return 1; }\n  get(get: any) { return get; }\n}\n",
};
const UNGENERATED = {
  "tsconfig.json": '{ "extends": "./.kit/tsconfig.json", "compilerOptions": { "allowJs": true } }',
  // Without the generated `noEmit`, this causes a second error in the configuration.
  "script.js": "export {};\n",
};
const GENERATED =
  '{ "compilerOptions": { "noEmit": true, "paths": { "$lib/*": ["../src/lib/*"] } } }';
const GET = { path: "src/lib/store.ts", symbol: "get" };

for (const name of ["tsc", "typescript-language-server", "deno"]) {
  test(`${name} with imports that do not resolve`, async (t) => {
    const project = openProject({
      ...FILES,
      ...name === "deno" ? { "deno.json": "{}" } : UNGENERATED,
    });
    if (name === "typescript-language-server") installTypeScript5(project.root);
    t.after(() => project.servers.close());
    const { ask, replace, write } = project;
    const cause = name === "tsc"
      ? /tsconfig\.json is broken.*Cannot read file '\.kit\/tsconfig\.json'/
      : /failed in the same way before/;

    await t.test("a search names the files that it may have missed, and no others", async () => {
      for (const operation of ["references", "callers"]) {
        const { notices } = await ask({ operation, ...GET });
        assert.match(
          notices[0],
          /^"get" is unresolved in src\/aliased\.ts, src\/named\.ts, src\/whole\.ts,? [^/]*$/,
        );
        if (name === "tsc") assert.match(notices[1], cause);
      }
    });

    await t.test("the cause is told once, and every new error is shown", async () => {
      const first = await replace("src/named.ts", "$lib/store", "$lib/shop");
      assert.deepEqual(places(first.problems), ["src/named.ts:1"]);
      assert.match(first.notices.join(), cause);
      const second = await replace("src/whole.ts", "$lib/store", "$lib/shop");
      assert.deepEqual(places(second.problems), ["src/whole.ts:1"]);
      assert.doesNotMatch(second.notices.join(), cause);
    });

    await t.test("earlier errors are listed again only when they have changed", async () => {
      const reminder = async (old, text) => (await replace("src/other.ts", old, text)).notices[1];
      assert.match(await reminder("return 1", "return 2"), /^2 errors .* at src\/named\.ts:1, src/);
      assert.equal(
        await reminder("return 2", "return 3"),
        "2 errors from your earlier edits remain, as before.",
      );
      write("src/whole.ts", "export {};\n");
      assert.match(await reminder("return 3", "return 4"), /^1 error .* at src\/named\.ts:1: /);
    });

    if (name !== "tsc") return;
    await t.test("diagnostics name the cause, until it is mended", async () => {
      const diagnose = () => ask({ operation: "diagnostics", path: "src/aliased.ts" });
      assert.match((await diagnose()).notices.join(), cause);
      write(".kit/tsconfig.json", GENERATED);
      write("src/named.ts", FILES["src/named.ts"]);
      const { checked, notices } = await diagnose();
      assert.deepEqual([checked.errors, notices], [0, []]);
      const found = await ask({ operation: "references", ...GET });
      assert.deepEqual([found.totalFiles, found.notices], [3, []]);
    });
  });
}

test("an import that the agent broke itself is not laid to the set-up", async (t) => {
  const { ask, replace, servers } = openProject({
    ...FILES,
    ...UNGENERATED,
    ".kit/tsconfig.json": GENERATED,
  });
  t.after(() => servers.close());
  await ask({ operation: "hover", ...GET });
  for (const [old, text] of [["$lib/store", "$lib/stor"], ["$lib/stor", "$lib/sto"]]) {
    const { problems, notices } = await replace("src/named.ts", old, text);
    assert.deepEqual([places(problems), notices], [["src/named.ts:1"], []]);
  }
});

test("pyright's search names failed imports and untyped values, but not other symbols", async (t) => {
  const { ask, servers } = openProject({
    "pyrightconfig.json": "{}",
    "store.py": "def get(): pass\n",
    "failed.py": "from unbuilt.store import get\nget()\n",
    "other.py": '# get it\n{"a": 1}.get("get")\n',
    "untyped.py": "def use(store):\n    store.get()\n",
  });
  t.after(() => servers.close());
  const { notices } = await ask({ operation: "references", path: "store.py", symbol: "get" });
  assert.match(notices.join(), /^"get" is unresolved in failed\.py, untyped\.py,? [^/]*$/);
});
