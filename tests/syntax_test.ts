/** Structural search and rewrite, outlines and the syntax check, in the real DSH. */

import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { fileURLToPath } from "node:url";
import { SAMPLES } from "../hashline/syntax/testing/samples.ts";
import { drive } from "./driver/mod.ts";

const TESTDATA = new URL("../hashline/syntax/testdata/", import.meta.url);
const FILES = Object.fromEntries(
  readdirSync(TESTDATA).map((name) => [
    name.replace(/\.txt$/, ""),
    readFileSync(new URL(name, TESTDATA), "utf8"),
  ]),
);
const NO_SERVERS = [{ id: "hashline", config: { lsp: false } }];

const read = (folder, path) => readFileSync(join(folder, path), "utf8");
const withoutAnchors = (text) => text.replace(/^\w+:?([\d-]*)\|/gm, "$1|");
const anchorOf = (text, line) => new RegExp(`^(\\w+):${line}\\|`, "m").exec(text)[1];

test("the structural tools work from the installed package", async (t) => {
  const files = { ...FILES, "guide.md": "# Guide\n\n## Install\n\nRun it.\n\n## Use\n" };
  await drive(
    { files, patch: NO_SERVERS, timeoutMs: 180_000 },
    async ({ call, refused, workspace }) => {
      await t.test("every grammar loads", async () => {
        for (const { file, patterns } of SAMPLES) {
          const [[pattern, lines]] = Object.entries(patterns);
          const result = await call("ast_grep", { pattern, path: file });
          assert.match(
            result,
            new RegExp(`^\\w+:${lines[0]}\\|[^]*^\\(${lines.length} match`, "m"),
          );
        }
      });

      await t.test("a match can be edited at once", async () => {
        const found = await call("ast_grep", { pattern: "fmt.Println($A)", language: "go" });
        assert.equal(
          withoutAnchors(found),
          "queue.go\n40|\t\tfmt.Println(name)\n(1 match in 1 file)",
        );
        await call("edit", {
          file_path: "queue.go",
          edits: [{ op: "delete", anchor: anchorOf(found, 40) }],
        });
        assert.equal(
          read(workspace, "queue.go"),
          FILES["queue.go"].replace(/.*Println\(name.*\n/, ""),
        );
      });

      await t.test("a malformed pattern gets a hint, which works", async () => {
        const args = { pattern: "free($P", language: "c" };
        assert.match(await refused("ast_grep", args), /\[E_PATTERN\].*Add the missing "\)"/);
        assert.match(await call("ast_grep", { ...args, pattern: "free($P)" }), /\(2 matches in 1 /);
        assert.match(await call("ast_grep", { ...args, pattern: "absent($P)" }), /^No matches/);
      });

      await t.test("a rewrite is previewed, made and undone as one", async () => {
        const args = { pattern: "console.error($$$A)", rewrite: "log.error($$$A)" };
        const both = () => ["orders.ts", "server.js"].map((path) => read(workspace, path));
        const before = both();
        const preview = await call("ast_edit", { ...args, dry_run: true });
        assert.match(preview, /^Would rewrite 2 matches in 2 files\.[^]*^41\|\s+log\.error\(/m);
        assert.deepEqual(both(), before);
        const result = await call("ast_edit", args);
        assert.match(result, /^Rewrote 2 matches in 2 files\.\norders\.ts: replaced 41\n\w+:41\|/);
        assert.deepEqual(both(), before.map((text) => text.replace("console.error", "log.error")));
        await call("undo_last_edit");
        assert.deepEqual(both(), before);
        assert.match(await refused("ast_edit", { ...args, rewrite: "log($$$A" }), /\[E_SYNTAX\]/);
        assert.deepEqual(both(), before);
      });

      await t.test("an empty rewrite deletes", async () => {
        await call("ast_edit", { pattern: "var_dump($A)", rewrite: "" });
        assert.equal(
          read(workspace, "Users.php"),
          FILES["Users.php"].replace(/.*var_dump.*\n/, ""),
        );
      });

      await t.test("read gives an outline, a symbol, or the candidates", async () => {
        const view = async (file_path, args) =>
          withoutAnchors(await call("read", { file_path, ...args }));
        const outline = await view("inventory.py", { outline: true });
        assert.match(outline, /^20-28\| {4}def load\(self\):$/m);
        assert.doesNotMatch(outline, /json\.load/);
        const symbol = await view("inventory.py", { symbol: "Inventory.load" });
        assert.deepEqual([/^\d+/m.exec(symbol)[0], symbol.match(/^\d*\|/gm).length], ["19", 10]);
        assert.match(
          await view("guide.md", { symbol: "Install" }),
          /^3\|## Install\n\|\n\|Run it\.$/m,
        );
        await call("write", {
          file_path: "two.ts",
          content: "class A { f() {} }\nclass B { f() {} }",
        });
        assert.match(await view("two.ts", { symbol: "f" }), /ambiguous[^]*A\.f[^]*B\.f/);
      });

      await t.test("a read that is cut short offers both", async () => {
        await call("write", { file_path: "long.py", content: "x = 1\n".repeat(2500) });
        assert.match(await call("read", { file_path: "long.py" }), /outline or symbol\)$/);
      });

      await t.test("an edit reports the error that it adds, once, as a row to fix", async () => {
        const edit = (old_string, new_string) =>
          call("edit", { file_path: "config.rs", old_string, new_string });
        await call("read", { file_path: "config.rs" });
        const broken = await edit("Config::default();", "Config::default(;");
        assert.match(broken, /New errors.*\nconfig\.rs\n\w+:16\|.*\n \^ syntax: unexpected `\(`$/);
        assert.doesNotMatch(await edit("bad line", "odd line"), /errors|syntax/i);
        const fixed = await call("edit", {
          file_path: "config.rs",
          edits: [{ anchor: anchorOf(broken, 16), old_string: "(;", new_string: "();" }],
        });
        assert.doesNotMatch(fixed, /errors|syntax/i);
        assert.equal(
          read(workspace, "config.rs"),
          FILES["config.rs"].replace("bad line", "odd line"),
        );
        const written = await call("write", { file_path: "new.json", content: "[1,]\n" });
        assert.match(written, /\^ syntax: /);
      });
    },
  );
});

test("the syntax settings apply without a restart", async () => {
  const files = { "a.go": "package a\n", "a.ini": "[web]\nport=80\n" };
  await drive({ files, patch: NO_SERVERS }, async (turn) => {
    const { call, refused, saveSettings } = turn;
    async function configure(settings, isApplied) {
      saveSettings(JSON.stringify({ hashline: settings }));
      for (let tries = 0; !await isApplied(); tries++) {
        assert.ok(tries < 100, `${JSON.stringify(settings)} never applied`);
        await delay(100);
      }
    }
    const answers = (name, args, expected) => async () =>
      expected.test(await turn.attempt(name, args));
    const outline = ["read", { file_path: "a.go", outline: true }];
    const breakFile = (name) => call("write", { file_path: name, content: "func (" });
    const offered = async () => {
      await call("read", { file_path: "a.go" });
      return JSON.stringify(turn.tools().filter(({ name }) => /^(read|ast_.*)$/.test(name)));
    };

    await configure({ astDisabledLanguages: ["go"] }, answers(...outline, /E_NO_OUTLINE/));
    assert.match(await refused("ast_grep", { pattern: "a", language: "go" }), /switched off/);
    assert.doesNotMatch(await breakFile("b.go"), /syntax/i);

    const wasm = new URL("tree-sitter-ini.wasm", import.meta.resolve("@vscode/tree-sitter-wasm"));
    await configure(
      { astGrammars: [{ name: "ini", path: fileURLToPath(wasm), extensions: [".ini"] }] },
      answers("ast_grep", { pattern: "[$S]", language: "ini" }, /^a\.ini\n\w+:1\|\[web\]/),
    );
    assert.match(await breakFile("c.go"), /syntax/i);

    assert.match(await offered(), /ast_grep[^]*ast_edit|ast_edit[^]*ast_grep/);
    await configure({ ast: false }, async () => !/ast_grep|ast_edit|outline/.test(await offered()));
    assert.doesNotMatch(await breakFile("d.go"), /syntax/i);
    await configure({ ast: true }, answers("ast_grep", { pattern: "package $P" }, /1 match/));
  });
});

test("ast_edit keeps to a read-only sandbox, where a preview still works", async () => {
  const options = { files: { "a.js": "f(1);\n" }, env: { DSH_PERMISSION_MODE: "read-only" } };
  await drive({ ...options, patch: NO_SERVERS }, async ({ call, refused, workspace }) => {
    const args = { pattern: "f($A)", rewrite: "g($A)" };
    assert.match(await call("ast_edit", { ...args, dry_run: true }), /^1\|g\(1\);$/m);
    assert.match(await refused("ast_edit", args), /^Error: .*sandbox/is);
    assert.equal(read(workspace, "a.js"), "f(1);\n");
  });
});

test("a program in code mode gets anchors from ast_grep", async () => {
  const options = { files: { "a.js": "f(1);\nf(2);\n" }, env: { DSH_TOOLS_MODE: "code" } };
  await drive({ ...options, patch: NO_SERVERS }, async ({ call, workspace }) => {
    const code = `
      const { files: [{ path, rows }] } = await tools.ast_grep({ pattern: "f(2)" });
      await tools.edit({ file_path: path, edits: [{ op: "delete", anchor: rows[0].anchor }] });
      return (await tools.ast_edit({ pattern: "f($A)", rewrite: "g($A)" })).files.length;`;
    await call("run_code", { code, description: "Tidy up" });
    assert.equal(read(workspace, "a.js"), "g(1);\n");
  });
});
