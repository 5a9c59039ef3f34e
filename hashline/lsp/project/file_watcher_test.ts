import assert from "node:assert/strict";
import { mkdirSync, readdirSync, readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import process from "node:process";
import { test } from "node:test";
import fc from "fast-check";
import { run } from "../../../scripts/run.ts";
import { NODE } from "../../../scripts/setup.ts";
import { scratchFolder } from "../../../tests/driver/workspace.ts";
import { FileWatcher } from "./file_watcher.ts";
import { WordIndex } from "./word_index.ts";

const isSource = (name) => name.endsWith(".ts");

test("FileWatcher reports every change at once, whatever happens to files and folders", async () => {
  const folder = fc.constantFrom("a", "b", "a/c", "b/c", ".");
  const action = fc.tuple(
    fc.constantFrom("write", "write", "delete", "wipe", "move"),
    folder,
    folder,
  );
  const rounds = fc.array(fc.array(action, { maxLength: 4 }), { minLength: 8, maxLength: 8 });
  await fc.assert(
    fc.asyncProperty(rounds, async (rounds) => {
      const root = scratchFolder();
      const watcher = new FileWatcher(root, isSource);
      const mirror = new Map();
      let count = 100;
      try {
        for (const actions of rounds) {
          for (const [verb, from, to] of actions) {
            const file = join(root, from, "x.ts");
            mkdirSync(dirname(file), { recursive: true });
            if (verb === "write") writeFileSync(file, String(count++));
            if (verb === "delete") rmSync(file, { force: true });
            if (verb === "wipe") rmSync(join(root, from), { recursive: true });
            if (verb === "move" && from !== "." && to !== "." && from[0] !== to[0]) {
              rmSync(join(root, to), { recursive: true, force: true });
              mkdirSync(dirname(join(root, to)), { recursive: true });
              renameSync(join(root, from), join(root, to));
            }
            mkdirSync(root, { recursive: true });
          }
          for (const [path, type] of await watcher.changes()) {
            if (type === 3) mirror.delete(path);
            else mirror.set(path, readFileSync(path, "utf8"));
          }
          const paths = readdirSync(root, { recursive: true }).filter(isSource)
            .map((path) => join(root, path));
          assert.deepEqual(mirror, new Map(paths.map((it) => [it, readFileSync(it, "utf8")])));
        }
      } finally {
        watcher.close();
      }
    }),
    { seed: 6, numRuns: 60 },
  );
});

// Only Node's events are used, so Deno alone would test just the scan.
test("FileWatcher does the same on Node", { skip: !process.versions.deno }, async () => {
  await run([NODE, "--experimental-transform-types", "--test", import.meta.filename]);
});

test("FileWatcher passes over dependencies and caches, and reading is no change", async () => {
  const root = scratchFolder({
    "a.ts": "",
    "node_modules/b.ts": "",
    "target/CACHEDIR.TAG": "",
    "target/c.ts": "",
    "d.txt": "",
  });
  const watcher = new FileWatcher(root, isSource);
  assert.deepEqual([...await watcher.changes()], [[join(root, "a.ts"), 1]]);
  assert.deepEqual([...await watcher.changes(true)], []);
  watcher.close();
});

test("FileWatcher refuses a tree with too many folders", async () => {
  const root = scratchFolder({ "a/x": "", "b/x": "", "c/x": "", "d/x": "" });
  const watcher = new FileWatcher(root, isSource, 3);
  await assert.rejects(watcher.changes(), { code: "E_LSP_LIMIT", message: /more than 3 folders/ });
  await assert.rejects(watcher.changes(), { code: "E_LSP_LIMIT" });
  watcher.close();
});

test("WordIndex finds whole words in the files that git does not ignore", async () => {
  const files = {
    ".gitignore": "dist/\n*.gen.ts\n",
    "a.ts": "总计(total)",
    "b.ts": "subtotal",
    "b.gen.ts": "total",
    "dist/c.ts": "total",
    "kept/.gitignore": "!d.gen.ts\n",
    "kept/d.gen.ts": "total",
  };
  const root = scratchFolder(files);
  const index = new WordIndex(root, isSource);
  const [a, d] = [join(root, "a.ts"), join(root, "kept/d.gen.ts")];
  index.update(new Map(Object.keys(files).map((path) => [join(root, path), 1])));
  assert.deepEqual(await index.mentioning("total"), [a, d]);
  assert.deepEqual(await index.mentioning("总计"), [a]);
  writeFileSync(a, "sum");
  index.update(new Map([[a, 2], [d, 3]]));
  assert.deepEqual(await index.mentioning("total"), []);
});
