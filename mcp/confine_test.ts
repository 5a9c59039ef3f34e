import assert from "node:assert/strict";
import { lstatSync, readdirSync, readFileSync, readlinkSync, symlinkSync } from "node:fs";
import { homedir } from "node:os";
import { join, relative } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import fc from "fast-check";
import { localFiles } from "../hashline/mod.ts";
import { run } from "../scripts/run.ts";
import { scratchFolder } from "../tests/driver/workspace.ts";
import { Boundary } from "./boundary.ts";
import { confineFiles, confineSearches } from "./confine.ts";
import { readOptions } from "./options.ts";
import { readSettings } from "./settings.ts";
import { anchorOf } from "./testing/connect.ts";
import { Toolbox } from "./toolbox.ts";

const PUBLIC = 'function shared() {\n  return word("open");\n}\n';
const PRIVATE = 'function shared() {\n  return word("PRIVATE");\n}\n';
const LINKS = {
  "in/to_file": "../out/a.ts",
  "in/to_folder": "../out",
  "in/to_git": ".git",
  "in/to_sub": "sub",
  "in/to_link": "to_file",
  "in/dangling": "../out/new.ts",
  "in/dangling_folder": "../out/new/deep",
  "in/dangling_git": ".git/hooks/pre-commit",
  "in/circle": "missing/../circle",
  // This one stays inside only as long as it is not moved up.
  "in/sub/up": "../out",
  "out/back": "../in/a.ts",
};

/** The folder `in`, with ways out of it. `in2` only begins with its name. */
async function setUp(...args) {
  const top = scratchFolder({
    "in/a.ts": PUBLIC,
    "in/sub/a.ts": PUBLIC,
    "in/sub/.git": "gitdir: ../store\n",
    "in/store/HEAD": "ref: refs/heads/main\n",
    "in/store/objects/keep": "",
    "in/store/refs/keep": "",
    "in/own.yml": "",
    "in2/a.ts": PRIVATE,
    "out/a.ts": PRIVATE,
    "out/aPRIVATE.ts": PRIVATE,
    "a.ts": PRIVATE,
  });
  for (const folder of ["in", "out"]) {
    await run(["git", "init", "-q", "--template=", folder], { cwd: top });
  }
  for (const [path, to] of Object.entries(LINKS)) symlinkSync(to, join(top, path));
  const root = join(top, "in");
  const options = readOptions([root, "--config", join(root, "own.yml"), ...args]);
  const toolbox = new Toolbox(
    { ...options, stateFolder: scratchFolder() },
    await readSettings(options),
  );
  const caller = {
    limit: { bytes: 10_000 },
    signal: new AbortController().signal,
    approve: () => Promise.resolve(true),
  };
  const call = (name, args) => toolbox.call(name, args, caller);
  return { top, root, toolbox, call, [Symbol.asyncDispose]: () => toolbox.close() };
}

/** All that is under `path`, without following links. */
function contentOf(path) {
  const info = lstatSync(path);
  if (info.isSymbolicLink()) return `link ${readlinkSync(path)}`;
  if (info.isFile()) return readFileSync(path, "latin1");
  return Object.fromEntries(readdirSync(path).map((name) => [name, contentOf(join(path, name))]));
}

function guardedContent(top) {
  const { in: inside, ...outside } = contentOf(top);
  const gitNames = Object.keys(inside).filter((name) => /^\.git/i.test(name));
  return [outside, gitNames, inside[".git"], inside.sub[".git"], inside.store, inside["own.yml"]];
}

/** Each way in which a tool takes a path, given two paths and the anchor of a line inside. */
const CALLS = [
  (path) => ["read", { file_path: path }],
  (path, other) => ["read", { paths: [`${path}:1-5`, `${other}#shared`, `${path}:2`] }],
  (path) => ["grep", { pattern: "word", path }],
  (path, other) => ["grep", { pattern: "word", path, include: `${other}/**`, files_only: true }],
  (path) => ["grep", { pattern: "word", include: path }],
  (path) => ["ast_grep", { pattern: "word($A)", path }],
  (path) => ["ast_edit", { pattern: "word($A)", rewrite: "word($A, 1)", path }],
  (path) => ["write", { file_path: path, content: PUBLIC }],
  (path) => ["edit", { file_path: path, old_string: "return", new_string: "return " }],
  (path) => ["edit", { edits: [{ op: "append", file_path: path, lines: "// more" }] }],
  (path) => ["edit", { edits: [{ op: "delete_file", file_path: path }] }],
  (path, to) => ["edit", { edits: [{ op: "move_file", file_path: path, to }] }],
  (to) => ["edit", { edits: [{ op: "move_file", file_path: "a.ts", to }] }],
  (to, _, anchor) => ["edit", { edits: [{ op: "move", anchor, to }] }],
  (path, to) => ["edit", { edits: [{ op: "move", file_path: path, symbol: "shared", to }] }],
  (path) => ["edit", {
    edits: [{
      file_path: path,
      old_string: "word",
      new_string: "w",
      replace_all: true,
      word: true,
    }],
  }],
  (path) => ["undo_last_edit", { file_path: path }],
  () => ["undo_last_edit", {}],
  (path) => ["lsp", { operation: "symbols", file_path: `${path}/none.txt` }],
];

const NAMES = [
  ...["..", "..", ".", "a.ts", "a.ts", "a.ts", "new.ts", "sub", "out", "in", "in2", "back"],
  ...[".git", ".GIT", "config", "store", "own.yml", "up"],
  ...Object.keys(LINKS).filter((path) => /^in\/\w+$/.test(path)).map((path) => path.slice(3)),
];
const PATHS = fc.record({
  names: fc.oneof(
    fc.constantFrom(["."], ["a.ts"], ["sub"], ["to_sub", "a.ts"], ["to_git", "config"]),
    fc.tuple(fc.constantFrom(...NAMES)),
    fc.tuple(fc.constantFrom(...NAMES), fc.constantFrom("a.ts", "new.ts", "config")),
    fc.array(fc.constantFrom(...NAMES), { minLength: 2, maxLength: 3 }),
  ),
  form: fc.constantFrom("relative", "relative", "absolute", "url", "home"),
});

function spell(root, { names, form }) {
  const start = {
    relative: "",
    absolute: `${root}/`,
    url: `${pathToFileURL(root)}/`,
    home: `~/${relative(homedir(), root)}/`,
  }[form];
  // Not `join`, which would take the `..` out.
  return start + names.join("/");
}

test("no call reads or changes what is outside, or changes git's files", async () => {
  const outcomes = new Map();
  const note = (outcome) => outcomes.set(outcome, (outcomes.get(outcome) ?? 0) + 1);
  const steps = fc.tuple(fc.constantFrom(...CALLS), PATHS, PATHS);
  const scripts = fc.sample(fc.array(steps, { minLength: 100, maxLength: 100 }), {
    seed: 16,
    numRuns: 4,
  });
  // Chance alone may not bring each call to each kind of path.
  const kinds = [["to_file"], ["to_git", "config"], ["sub"]]
    .map((names) => ({ names, form: "relative" }));
  scripts.push(kinds.flatMap((path) => CALLS.map((makeCall) => [makeCall, path, path])));
  for (const script of scripts) {
    await using folder = await setUp("--with", "lsp");
    const { top, root, call, toolbox } = folder;
    const before = guardedContent(top);
    const anchor = anchorOf((await call("read", { file_path: "a.ts" })).text, "}");
    for (const [makeCall, path, other] of script) {
      const [name, args] = makeCall(spell(root, path), spell(root, other), anchor);
      // A file that was read can be replaced, so the guard must not rest on its being unread.
      if (name === "write") await call("read", { file_path: args.file_path });
      const { text, isError } = await call(name, args);
      const label = `${name} ${JSON.stringify(args)} gave ${text}`;
      assert.doesNotMatch(text, /PRIVATE/, label);
      assert.deepEqual(guardedContent(top), before, label);
      note(`${name} ${isError ? /\[(\w+)\]/.exec(text)?.[1] : "done"}`);
    }
    const tried = new Set(CALLS.map((makeCall) => makeCall("a", "b")[0]));
    assert.deepEqual(new Set(toolbox.list().map(({ name }) => name)), tried);
  }
  const expected = ["read", "grep", "ast_grep", "ast_edit", "write", "edit", "undo_last_edit"]
    .flatMap((name) => [`${name} done`, `${name} E_OUTSIDE`])
    .concat("write E_PROTECTED", "edit E_PROTECTED", "lsp E_OUTSIDE");
  assert.deepEqual(expected.filter((outcome) => !outcomes.has(outcome)), []);
});

test("git's files and the settings can be read, but not written in any spelling", async () => {
  await using folder = await setUp();
  const { call } = folder;
  for (const file_path of [".git/config", "to_git/config", "sub/.git", "store/HEAD", "own.yml"]) {
    assert.equal((await call("read", { file_path })).isError, false, file_path);
    assert.match((await call("write", { file_path, content: "x" })).text, /E_PROTECTED/, file_path);
  }
  for (const file_path of [".Git/a", "new/.git", ".git./a", "GIT~1/a", ".g\u200cit/a"]) {
    assert.match((await call("write", { file_path, content: "x" })).text, /E_PROTECTED/, file_path);
  }
  for (const file_path of [".gitignore", ".github/a.yml", "to_sub/b.ts"]) {
    assert.equal((await call("write", { file_path, content: "a: 1" })).isError, false, file_path);
  }
});

test("a refusal does not tell what exists outside", async () => {
  await using folder = await setUp();
  const texts = new Set();
  for (const path of ["../out/a.ts", "../out/b.ts", "../out/a.ts/c", "to_file/c", "dangling"]) {
    texts.add((await folder.call("read", { file_path: path })).text.replace(path, "PATH"));
  }
  assert.equal(texts.size, 1, [...texts].join("\n"));
});

test("a second folder is open too", async () => {
  const other = scratchFolder({ "b.ts": PUBLIC });
  await using folder = await setUp(other);
  const { text } = await folder.call("grep", { pattern: "open", path: other });
  const anchor = anchorOf(text, '  return word("open");');
  assert.equal((await folder.call("edit", { edits: [{ anchor, op: "delete" }] })).isError, false);
  assert.equal(readFileSync(join(other, "b.ts"), "utf8"), "function shared() {\n}\n");
});

test("git works only in a repository that is inside as a whole", async () => {
  await using folder = await setUp("--with", "git");
  for (const repo of ["../out", "to_folder", pathToFileURL(join(folder.top, "out")).href]) {
    for (const name of ["git_status", "git_diff", "git_reset"]) {
      assert.match((await folder.call(name, { repo })).text, /E_OUTSIDE/);
    }
  }
  assert.match((await folder.call("git_status", {})).text, /a\.ts/);
  await run(["git", "config", "core.worktree", folder.top], { cwd: folder.root });
  assert.match((await folder.call("git_status", {})).text, /E_OUTSIDE.*reaches outside/);
});

test("a link that appears after a path was resolved is not followed out", async () => {
  const [root, outside] = [scratchFolder({ "b": "" }), scratchFolder({ "a": PRIVATE })];
  const boundary = new Boundary([root], []);
  const files = confineFiles(localFiles(root), boundary);
  const [late, inside] = [await files.resolve("late/a"), await files.resolve("b")];
  const { version } = await files.stat(inside);
  symlinkSync(outside, join(root, "late"));
  for (
    const attempt of [
      () => files.stat(late),
      () => files.read(late, 100),
      () => Array.fromAsync(files.stream(late)),
      () => files.write(late, "x", undefined),
      () => files.writeBytes(late, new Uint8Array(), undefined),
      () => files.link(late, "b"),
      () => files.move(inside, late, version),
      () => files.move(late, inside, version),
      () => files.remove(late, version),
      () => files.removeFolder(late),
    ]
  ) await assert.rejects(attempt, { code: "E_OUTSIDE" }, String(attempt));
  const spawn = confineSearches(boundary);
  assert.throws(() => spawn({ argv: ["rg", "--", "late"], cwd: root }), { code: "E_OUTSIDE" });
  assert.throws(() => spawn({ argv: ["rg"], cwd: outside }), { code: "E_OUTSIDE" });
});
