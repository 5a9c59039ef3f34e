import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { join, relative } from "node:path";
import process from "node:process";
import { test } from "node:test";
import { scratchFolder } from "../../../tests/driver/workspace.ts";
import { findServerProgram } from "./find_program.ts";
import { LanguageServers } from "../language_servers.ts";

const isWindows = process.platform === "win32";

/** The language and root of the first file, in a session that works in `session`. */
function identify(paths, session = ".") {
  const top = scratchFolder(Object.fromEntries(paths.map((path) => [path, ""])));
  const found = new LanguageServers().identify(join(top, paths[0]), { folder: join(top, session) });
  return found && `${found.language.name} ${relative(top, found.root) || "."}`;
}

test("a project's root is its outermost marked folder", () => {
  assert.equal(identify(["p/a/x.ts", "p/a/tsconfig.json", "package.json"]), "TypeScript .");
  assert.equal(identify(["api/x.py", "api/pyproject.toml", "package.json"]), "Python api");
  assert.equal(identify(["a/x.rs", "a/Cargo.toml", "Cargo.toml", ".git/HEAD"], "a"), "Rust .");
  assert.equal(identify(["a/x.go", "a/go.mod", "a/.git/HEAD", "go.mod"]), "Go a");
});

test("with no marker the root is the repository or the workspace, or a project above it", () => {
  assert.equal(identify(["a/b/x.c", ".git/HEAD"], "a"), "C/C++ .");
  assert.equal(identify(["a/b/x.c"], "a"), "C/C++ a");
  assert.equal(identify(["src/x.py", "setup.py"], "src"), "Python .");
});

test("the nearest configuration chooses between Deno and TypeScript", () => {
  assert.equal(identify(["a/x.ts", "a/package.json", "deno.json"]), "Deno .");
  assert.equal(identify(["a/x.ts", "a/tsconfig.json", "deno.json"]), "TypeScript a");
  assert.equal(identify(["constructor"]), undefined);
});

test(
  "findServerProgram prefers the project's own copy to the one on PATH",
  { skip: isWindows },
  () => {
    const root = scratchFolder({ "node_modules/.bin/git": "", "src/x": "" });
    const local = join(root, "node_modules/.bin/git");
    assert.notEqual(findServerProgram("git", join(root, "src")).path, local);
    chmodSync(local, 0o755);
    assert.equal(findServerProgram("git", join(root, "src")).path, local);
  },
);

test("findServerProgram starts npm's batch file through its script", { skip: !isWindows }, () => {
  const root = scratchFolder({
    "node_modules/.bin/serve": "",
    "node_modules/.bin/serve.cmd": "",
    "node_modules/toy/package.json": '{ "name": "toy", "bin": { "serve": "cli.js" } }',
  });
  const script = join(root, "node_modules/toy/cli.js");
  assert.deepEqual(findServerProgram("serve", root, "toy").argv, ["node", script]);
});
