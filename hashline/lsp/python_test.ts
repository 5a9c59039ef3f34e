import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { rmSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { openProject, places } from "./testing/project.ts";

const FILES = {
  "pyrightconfig.json": '{ "include": ["shop"] }',
  "shop/__init__.py": 'from .prices import total\n\n__all__ = ["total"]\n',
  "shop/prices.py": "\uFEFFdef total(items: list[int]) -> int:\r\n" +
    '    """Adds up."""\r\n    return sum(items)\r\n',
  "shop/my cart.py":
    'from shop import total\n\n\ndef pay() -> str:\n\treturn "😀😀" + str(total([1]))',
  "shop/odd.py": 'from shop import total\nodd = "a\u2028b"\n# one\r# two\ntotal([2])\n',
  // Outside `include`, so pyright does not find it by itself.
  "tests/test_prices.py": "from shop.prices import total\n\nassert total([]) == 0\n",
};

test("pyright", async (t) => {
  const project = openProject(FILES);
  const { ask, change, anchor, replace, read, write, workspace } = project;
  t.after(() => project.servers.close());
  const total = { path: "shop/prices.py", symbol: "total" };

  await t.test("renames every use from a cold start, and undo restores each byte", async () => {
    const result = await change({ operation: "rename", ...total, newName: "合计" });
    for (const [path, text] of Object.entries(FILES)) {
      assert.equal(read(path), text.replaceAll("total", "合计"), path);
    }
    assert.deepEqual(result.notices, ["pyright-langserver: no new errors."]);
    await workspace.undo();
    for (const [path, text] of Object.entries(FILES)) assert.equal(read(path), text, path);
  });

  await t.test("navigates", async () => {
    const path = "shop/my cart.py";
    const use = { path, anchor: await anchor(path, "😀"), symbol: "total" };
    const definition = await ask({ operation: "definition", ...use });
    assert.deepEqual(places(definition.files), ["shop/prices.py:1"]);
    assert.match((await ask({ operation: "hover", ...use })).text, /-> int\nAdds up\.$/);
    const callers = await ask({ operation: "callers", ...total });
    assert.deepEqual(places(callers.files), [
      `${path}:5`,
      "shop/odd.py:4",
      "tests/test_prices.py:3",
    ]);
    assert.deepEqual(places((await ask({ operation: "symbols", path })).files), [`${path}:4`]);
    const found = await ask({ operation: "symbols", symbol: "pay" });
    assert.deepEqual(places(found.files), [`${path}:4`]);
  });

  await t.test("reports the errors that a changed signature causes in its callers", async () => {
    const { problems } = await replace("shop/prices.py", "list[int])", "list[int], tax: int)");
    assert.deepEqual(
      places(problems).sort(),
      ["shop/my cart.py:5", "shop/odd.py:4", "tests/test_prices.py:3"],
    );
    await workspace.undo();
  });

  await t.test("sees files that were created, changed and deleted a moment ago", async () => {
    const errors = async () =>
      (await ask({ operation: "diagnostics", path: "shop/user.py" })).checked.errors;
    write("shop/user.py", "from .rate import rate\n\nx: int = rate\n");
    assert.equal(await errors(), 1);
    write("shop/rate.py", "rate = 1\n");
    assert.equal(await errors(), 0);
    write("shop/rate.py", "rate = ''\n");
    assert.equal(await errors(), 1);
    write("shop/rate.py", "rate = 22\n");
    assert.equal(await errors(), 0);
    rmSync(join(project.root, "shop/rate.py"));
    assert.equal(await errors(), 1);
  });

  await t.test("imports a missing name, although it has no action for that", async () => {
    write("shop/tax.py", "def levy(): ...\n");
    write("shop/bill.py", "print(levy(), levy())\n");
    const request = { operation: "code_actions", path: "shop/bill.py", symbol: "levy" };
    const { actions } = await ask(request);
    assert.deepEqual(actions, ["Add import of levy: from shop.tax import levy"]);
    assert.deepEqual((await change({ ...request, action: actions[0] })).problems, []);
    assert.match(read("shop/bill.py"), /^from shop.tax import levy\n+print/);
  });

  await t.test("says that it cannot format", async () => {
    await assert.rejects(change({ operation: "format", path: "shop/prices.py" }), {
      code: "E_LSP_UNSUPPORTED",
    });
  });

  await t.test("refuses a rename whole if one file is not UTF-8", async () => {
    const latin = "# coding: latin-1\n# caf\xe9\nfrom shop.prices import total\n";
    write("shop/latin.py", Uint8Array.from(latin, (character) => character.charCodeAt(0)));
    await assert.rejects(change({ operation: "rename", ...total, newName: "amount" }), {
      message: /latin\.py .*UTF-8/,
    });
    assert.equal(read("shop/prices.py"), FILES["shop/prices.py"]);
  });
});

// pyright lists a project's files from a timer. With its timers stopped, it is always too early.
const NO_TIMERS = { NODE_OPTIONS: "--import=data:text/javascript,setTimeout=()=>{}" };

test("a rename reaches new files before pyright has listed them", async (t) => {
  const use = "from prices import total\n\ntotal()\n";
  const files = { ".gitignore": "made_*\n", "prices.py": "def total(): ...\n", "made_1.py": use };
  const { ask, change, read, write, servers } = openProject(files, {}, NO_TIMERS);
  t.after(() => servers.close());
  const subject = { path: "prices.py", symbol: "total" };
  assert.equal((await ask({ operation: "references", ...subject })).totalFiles, 2);

  write("new.py", use);
  write("made_2.py", use);
  await change({ operation: "rename", ...subject, newName: "amount" });
  for (const path of ["new.py", "made_1.py", "made_2.py"]) {
    assert.equal(read(path), use.replaceAll("total", "amount"), path);
  }

  write("latin.py", Buffer.from("# caf\xe9\nfrom prices import amount\n", "latin1"));
  const rename = change({ operation: "rename", ...subject, symbol: "amount", newName: "x" });
  await assert.rejects(rename, { code: "E_LSP_EDIT", message: /latin\.py .*UTF-8/ });
});
