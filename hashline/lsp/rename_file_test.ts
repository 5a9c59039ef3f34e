import assert from "node:assert/strict";
import { existsSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { installTypeScript5, openProject, places, TSCONFIG } from "./testing/project.ts";

const FILES = {
  "package.json": '{ "type": "module" }',
  "src/tax.ts": "export const tax = 2;\n",
  "src/price.ts": '\uFEFFimport { tax } from "./tax.ts";\r\nexport const price = tax;\r\n' +
    'export const old: number = "wrong before";\r\n',
  "src/cart.ts": '/* 😀 */ import { price } from "./price.ts";\nexport const due = price;\n',
  "src/page.vue": '<script>import { price } from "./price";</script>',
  "logo.png": "\0price.ts",
  "docs/other.md": 'import "./price.ts", another file of that name',
  // Left out of tsconfig.json, so no server finds it by itself.
  "test/a_test.ts": 'import { price } from "../src/price.ts";\nconsole.log(price);\n',
};

const SERVERS = {
  "tsc": { "tsconfig.json": TSCONFIG },
  "typescript-language-server": { "tsconfig.json": TSCONFIG },
  "deno": { "deno.json": "{}" },
};

for (const [name, configuration] of Object.entries(SERVERS)) {
  test(`${name}: rename_file fixes the imports of a file and its own, as one undo`, async (t) => {
    const project = openProject({ ...FILES, ...configuration });
    const { root, ask, change, read, workspace } = project;
    if (name === "typescript-language-server") installTypeScript5(root);
    t.after(() => project.servers.close());
    const newName = "src/money/cost.ts";
    const result = await change({ operation: "rename_file", path: "src/price.ts", newName });
    assert.equal(existsSync(join(root, "src/price.ts")), false);
    assert.equal(read(newName), FILES["src/price.ts"].replace("./tax", "../tax"));
    for (const path of ["src/cart.ts", "test/a_test.ts"]) {
      assert.equal(read(path), FILES[path].replace("/price.ts", "/money/cost.ts"));
    }
    assert.deepEqual([result.newName, result.problems], [newName, []]);
    assert.equal(result.notices[0], "The old path may still stand in src/page.vue.");
    const { files } = await ask({
      operation: "definition",
      path: "src/cart.ts",
      symbol: "price#1",
    });
    assert.deepEqual(places(files), [`${newName}:2`]);

    assert.deepEqual((await workspace.undo()).problems, []);
    for (const [path, text] of Object.entries(FILES)) assert.equal(read(path), text, path);
    assert.equal(existsSync(join(root, "src/money")), false);

    await change({ operation: "rename_file", path: "src/tax.ts", newName: "levy.ts" });
    assert.match(read("src/price.ts"), /"\.\/levy\.ts"/);
    const { problems } = await workspace.apply([{ kind: "remove", path: "src/levy.ts" }]);
    assert.deepEqual(places(problems), ["src/price.ts:1"]);
  });
}

test("deno: an action may create a file", async (t) => {
  const text = "export function one() {}\nexport const two = one();\n";
  const { root, change, anchor, read, workspace, servers } = openProject({
    "deno.json": "{}",
    "a.ts": text,
  });
  t.after(() => servers.close());
  const place = { path: "a.ts", anchor: await anchor("a.ts", "one") };
  await change({ operation: "code_actions", ...place, action: "new file" });
  assert.match(read("one.ts"), /export function one/);
  assert.match(read("a.ts"), /^import \{ one \}/);
  await workspace.undo();
  assert.deepEqual([read("a.ts"), existsSync(join(root, "one.ts"))], [text, false]);
});

test("where no server can fix imports, rename_file moves the file and says so", async (t) => {
  const { change, read, servers } = openProject({
    "shop/tax.py": "tax = 1\n",
    "shop/price.py": "from .tax import tax\n",
    "cart.py": "from shop.price import tax\n",
    "logo.png": new Uint8Array([0x89, 0, 0xff]),
    "index.html": '<img src="logo.png">',
  });
  t.after(() => servers.close());
  const moved = await change({ operation: "rename_file", path: "shop/price.py", newName: "lib/" });
  assert.equal(read("lib/price.py"), "from .tax import tax\n");
  assert.equal(
    moved.notices[0],
    "No imports were fixed, nor the file's own. pyright-langserver cannot do that. Check cart.py.",
  );
  assert.deepEqual(places(moved.problems).sort(), ["cart.py:1", "lib/price.py:1"]);
  const image = await change({ operation: "rename_file", path: "logo.png", newName: "icon.png" });
  assert.match(image.notices[0], /^No imports were fixed\. No language .* Check index\.html\.$/);
});

test("rename_file refuses what it cannot mean, and starts no server", async () => {
  const { root, change, started } = openProject(FILES);
  symlinkSync("tax.ts", join(root, "src/link.ts"));
  const cases = [
    ["src/price.ts", undefined, /needs a new name/],
    ["src/price.ts", "cart.ts", /src\/cart\.ts exists/],
    ["src/price.ts", "cost", /Give "cost\.ts"/],
    ["src/gone.ts", "b.ts", /does not exist/],
    ["src/link.ts", "b.ts", /is a link/],
    ["src", "lib", /is a folder, and only files .* Rename each file/],
  ];
  for (const [path, newName, message] of cases) {
    await assert.rejects(change({ operation: "rename_file", path, newName }), { message });
  }
  assert.equal(started.length, 0);
});
