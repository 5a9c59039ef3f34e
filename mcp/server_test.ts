import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { SERVERS_PATH, TSCONFIG } from "../hashline/lsp/testing/project.ts";
import { run } from "../scripts/run.ts";
import { scratchFolder } from "../tests/driver/workspace.ts";
import { limitOf } from "./clients.ts";
import { readOptions } from "./options.ts";
import { readSettings } from "./settings.ts";
import { Toolbox } from "./toolbox.ts";
import { anchorOf, connect, FROM_SOURCE, homeEnvironment } from "./testing/connect.ts";

const LINES = "one\ntwo\nthree\n";
const READERS = ["read", "grep", "ast_grep"];
const NEWEST = { versionNegotiation: { mode: { pin: "2026-07-28" } } };

const textOf = (cwd, path = "a.txt") => readFileSync(join(cwd, path), "utf8");
const numbered = (count, line) => Array.from({ length: count }, (_, at) => line(at + 1));
const replace = (anchor, lines) => ({ file_path: "a.txt", edits: [{ anchor, lines }] });
const settingsFile = (text) => join(scratchFolder({ "own.yml": text }), "own.yml");

async function repository(files) {
  const cwd = scratchFolder(files);
  const git = (...args) => run(["git", ...args], { cwd });
  await git("init", "-q");
  await git("config", "user.name", "test");
  await git("config", "user.email", "test@example.invalid");
  await git("add", "-A");
  await git("commit", "-q", "--no-gpg-sign", "-m", "First");
  return cwd;
}

function isRunning(pid) {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

test("the options decide the tools, and the annotations say what each does", async () => {
  const cwd = scratchFolder({ "a.ts": "let a = 1;\n" });
  const namesOf = (tools) => tools.map(({ name }) => name);
  const list = async (server) => (await server.client.listTools()).tools;

  await using plain = await connect({ cwd });
  assert.deepEqual(
    namesOf(await list(plain)),
    ["read", "grep", "edit", "write", "undo_last_edit", "ast_grep", "ast_edit"],
  );
  assert.match(await plain.refused("git_status"), /no tool git_status/);
  assert.match(await plain.refused("read", { file_path: "a.ts", colour: 1 }), /E_BAD_REQUEST/);
  assert.ok(plain.client.getInstructions().length < 700);

  await using whole = await connect({ cwd, args: ["--with", "lsp,git"] });
  const tools = await list(whole);
  const where = (hint) => namesOf(tools.filter(({ annotations }) => annotations[hint]));
  const gitReaders = ["git_repo", "git_status", "git_log", "git_branch", "git_diff"];
  assert.deepEqual(where("readOnlyHint"), [...READERS, ...gitReaders]);
  assert.deepEqual(where("openWorldHint"), ["git_push", "git_fetch"]);
  JSON.stringify(tools, (key, value) => {
    assert.notEqual(key, "oneOf");
    if (value?.type === "array") assert.ok(value.items);
    return value;
  });

  await using reader = await connect({ cwd, args: ["--read-only", "--with", "lsp", "--with=git"] });
  assert.deepEqual(namesOf(await list(reader)), [...READERS, "lsp", ...gitReaders]);
  assert.match(await reader.refused("write", { file_path: "b", content: "" }), /no tool write/);
  const rename = { operation: "rename_file", file_path: "a.ts", new_name: "b.ts" };
  assert.match(await reader.refused("lsp", rename), /E_LSP_DENIED/);
  assert.deepEqual(readdirSync(cwd), ["a.ts"]);
});

test("a bad option, folder or setting is named on standard error", async () => {
  const home = scratchFolder({ "project/a.txt": "" });
  const project = join(home, "project");
  const withSettings = (text) => [project, "--config", settingsFile(text)];
  for (
    const [args, expected] of [
      [[], /is a home or root folder/],
      [["."], /is a home or root folder/],
      [["missing"], /"missing" is not a folder/],
      [[project, "--with", "svn"], /not "svn"/],
      [[project, "--config", "none.yml"], /none\.yml: .*ENOENT/],
      [withSettings("hashline: { contextLines: many }"), /own\.yml: hashline: .*contextLines/],
      [withSettings("git-tools: { logcount: 3 }"), /git-tools has no key "logcount"/],
    ]
  ) {
    const options = { cwd: home, noThrow: true, env: homeEnvironment(home) };
    const { code, stdout, stderr } = await run([...FROM_SOURCE, ...args], options);
    assert.deepEqual([code, stdout], [2, ""]);
    assert.match(stderr, expected);
  }
  await using named = await connect({ cwd: home, home, args: [home] });
  await named.call("read", { file_path: "project/a.txt" });
});

test("the rows' settings apply, an external fixer included", async () => {
  const cwd = scratchFolder({ "a.txt": LINES });
  const fixer = { command: "sh", commandArgs: ["-c", 'echo fixed >> "$0"'] };
  const settings = { "hashline": { separator: "→", ast: false }, "md-fix-tables": fixer };
  await using server = await connect({
    cwd,
    args: ["--config", settingsFile(JSON.stringify(settings))],
  });
  assert.match(await server.call("read", { file_path: "a.txt" }), /^\w+→two$/m);
  await server.refused("ast_grep", { pattern: "a" });
  const result = await server.call("write", { file_path: "a.md", content: "|a|\n|-|\n" });
  assert.match(result, /\[md-fix-tables\] realigned a\.md, 1\/3 lines changed$/);
  assert.equal(textOf(cwd, "a.md"), "|a|\n|-|\nfixed\n");
});

test("no other server, later or alongside, takes an anchor for another line", async () => {
  const [cwd, home] = [scratchFolder({ "a.txt": LINES }), scratchFolder()];
  await using first = await connect({ cwd, home });
  const anchor = anchorOf(await first.call("read", { file_path: "a.txt" }), "two");
  writeFileSync(join(cwd, "a.txt"), `zero\n${LINES}`);

  await using second = await connect({ cwd, home });
  assert.equal(anchorOf(await second.call("read", { file_path: "a.txt" }), "two"), anchor);
  await second.call("edit", { file_path: "a.txt", old_string: "zero\n", new_string: "" });
  await first.refused("undo_last_edit");
  await first.call("edit", replace(anchor, "2"));
  assert.equal(textOf(cwd), "one\n2\nthree\n");
  const last = anchorOf(await first.call("read", { file_path: "a.txt" }), "three");
  process.kill(first.pid, "SIGKILL");

  await using third = await connect({ cwd, home });
  await third.refused("write", { file_path: "a.txt", content: "unread" });
  assert.equal(anchorOf(await third.refused("edit", replace(last, "3")), "three"), last);
  await third.call("edit", replace(last, "3"));
  assert.equal(textOf(cwd), "one\n2\n3\n");

  assert.deepEqual(readdirSync(cwd), ["a.txt"]);
  const entries = readdirSync(home, { recursive: true }).filter((path) => /handtools./.test(path));
  assert.ok(entries.length > 0);
  assert.deepEqual(entries.filter((path) => statSync(join(home, path)).mode & 0o077), []);
});

test("named sub-agents have their own rows and undo steps, also after a restart", async () => {
  const [cwd, home] = [scratchFolder({ "a.txt": LINES }), scratchFolder()];
  const [parent, child] = [{ threadId: "parent" }, { threadId: "child" }];
  {
    await using server = await connect({ cwd, home });
    const anchor = anchorOf(await server.call("read", { file_path: "a.txt" }, parent), "two");
    await server.refused("write", { file_path: "a.txt", content: "unread" }, child);
    await server.call("edit", replace(anchor, "2"), parent);
    await server.refused("undo_last_edit", {}, child);
  }
  await using server = await connect({ cwd, home });
  await server.call("undo_last_edit", {}, parent);
  assert.equal(textOf(cwd), LINES);
});

test("whole results fit each client's limit", async () => {
  const wide = (number) => `let name${number} = "${"字".repeat(30)}";`;
  const long = (number) => `${"folder/".repeat(8)}${number}`;
  const files = Object.fromEntries(numbered(120, (it) => [`${long(it)}.ts`, `${wide(it)}\n`]));
  for (const name of ["unknown", "opencode"]) {
    const cwd = await repository({ ...files, "big.ts": numbered(2000, wide).join("\n") });
    await using server = await connect({ cwd, name, args: ["--with", "git"], ...NEWEST });
    const tables = numbered(120, (it) => ({
      op: "append",
      file_path: `${long(it)}.md`,
      lines: "|a|\n|-|",
    }));
    const { bytes, lines = Infinity } = limitOf(name);
    for (
      const [tool, args, expected] of [
        ["read", { file_path: "big.ts", offset: 1 }, /continue with offset \d+/],
        [
          "read",
          { paths: [...Object.keys(files).slice(100), "big.ts"] },
          /name120[^]*big\.ts:\d+-/,
        ],
        ["read", { paths: Object.keys(files).slice(20) }, /21\.ts/],
        ["read", { paths: numbered(100, (it) => `../${long(it)}`) }, /E_OUTSIDE/],
        ["grep", { pattern: "name", context: 20 }, /skip \d+\)$/],
        ["edit", { file_path: "big.ts", old_string: "let", new_string: "var" }, /^Error/],
        ["edit", { edits: numbered(900, (it) => ({ anchor: `no${it}`, lines: "" })) }, /^Error/],
        ["edit", { edits: tables }, /\[md-fix-tables\] realigned 120 files/],
        ["ast_edit", { pattern: "let $A = $B", rewrite: "const $A = $B" }, /big\.ts/],
        ["git_status", {}, /big\.ts/],
        ["git_diff", {}, /big\.ts/],
        ["undo_last_edit", {}, /^Undid/],
      ]
    ) {
      const { text } = await server.attempt(tool, args);
      const label = `${tool} for ${name}: ${text.slice(0, 300)} … ${text.slice(-300)}`;
      assert.match(text, expected, label);
      assert.ok(Buffer.byteLength(text) <= bytes && text.split("\n").length <= lines, label);
    }
  }
});

test("a cancelled call's rows do not count as shown", async () => {
  const cwd = scratchFolder({ "a.txt": LINES });
  const options = {
    ...readOptions([cwd, "--config", settingsFile("")]),
    stateFolder: scratchFolder(),
  };
  const toolbox = new Toolbox(options, await readSettings(options));
  const call = (name, args, signal = new AbortController().signal) =>
    toolbox.call(name, args, { limit: limitOf(), signal });
  const anchor = anchorOf((await call("read", { file_path: "a.txt:1-1" })).text, "one");
  // A cancellation that comes too late to stop the work.
  const late = Object.assign(new EventTarget(), { aborted: true, throwIfAborted() {} });
  await call("read", { file_path: "a.txt" }, late);
  const end = anchorOf((await call("read", { file_path: "a.txt:3-3" })).text, "three");
  assert.ok((await call("edit", { edits: [{ op: "delete", anchor, end }] })).isError);
  assert.equal(textOf(cwd), LINES);
  await toolbox.close();
});

test("rows that are cut to fit do not count as shown", async () => {
  const paths = ["b.txt", "a.txt"];
  const text = `${numbered(1200, String).join("\n")}\n`;
  const cwd = scratchFolder(Object.fromEntries(paths.map((path) => [path, text])));
  await using server = await connect({ cwd, name: "opencode" });
  const page = await server.call("read", { paths });
  assert.match(page, /The rest is cut/);
  const part = page.slice(page.indexOf("a.txt"));
  const end = anchorOf(await server.call("read", { file_path: "a.txt:1200-1200" }), "1200");
  const range = (anchor, end) => ({ edits: [{ op: "delete", anchor, end }] });
  await server.refused("edit", range(anchorOf(part, "1"), end));
  await server.call("edit", range(anchorOf(part, "1"), anchorOf(part, "700")));
});

for (const [protocol, options] of [["2025", {}], ["2026", NEWEST]]) {
  test(`a guarded git call asks the user, in the ${protocol} protocol`, async () => {
    const cwd = await repository({ "a.txt": LINES });
    const start = { cwd, args: ["--with", "git"], ...options };
    await using server = await connect({ ...start, capabilities: { elicitation: {} } });
    const answers = [];
    server.client.setRequestHandler("elicitation/create", ({ params }) => {
      assert.match(params.message, /a\.txt/);
      return { action: answers.shift()(), content: {} };
    });
    const work = (text) => writeFileSync(join(cwd, "a.txt"), text);
    const reset = { mode: "hard", confirm: true };

    work("work");
    assert.match(await server.refused("git_reset", { mode: "hard" }), /E_GIT_CONFIRM/);
    // The first answer is about work that has changed since, so the user is asked again.
    answers.push(() => (work("more work"), "accept"), () => "decline");
    assert.match(await server.refused("git_reset", reset), /E_GIT_DECLINED/);
    assert.equal(textOf(cwd), "more work");
    answers.push(() => "accept");
    await server.call("git_reset", reset);
    assert.deepEqual([textOf(cwd), answers], [LINES, []]);

    work("work");
    await using unasked = await connect(start);
    await unasked.call("git_reset", reset);
    assert.equal(textOf(cwd), LINES);
  });
}

test("a long call reports progress, and cancelling it or leaving ends its programs", async () => {
  const cwd = await repository({ "a.txt": LINES });
  const hook =
    "#!/bin/sh\necho $$ > .git/draft && mv .git/draft .git/pid$(cat a.txt)\nexec sleep 99";
  writeFileSync(join(cwd, ".git/hooks/pre-commit"), hook, { mode: 0o755 });
  for (const ending of ["cancel", "close", "signal"]) {
    writeFileSync(join(cwd, "a.txt"), ending);
    await run(["git", "add", "a.txt"], { cwd });
    await using server = await connect({ cwd, args: ["--with", "git"] });
    const [stop, progress] = [new AbortController(), Promise.withResolvers()];
    const call = server.client.callTool(
      { name: "git_commit", arguments: { message: "Second" } },
      { signal: stop.signal, onprogress: progress.resolve },
    ).catch((error) => error);
    while (!existsSync(join(cwd, `.git/pid${ending}`))) await delay(20);
    const hookPid = Number(textOf(cwd, `.git/pid${ending}`));
    assert.ok(isRunning(hookPid));
    if (ending === "cancel") {
      assert.ok((await progress.promise).progress > 0);
      stop.abort();
    } else if (ending === "close") await server.client.close();
    else process.kill(server.pid, "SIGTERM");
    assert.ok(await call instanceof Error);
    for (let tries = 0; isRunning(hookPid); tries++) {
      assert.ok(tries < 500, `The hook outlives a ${ending}`);
      await delay(20);
    }
    if (ending === "cancel") assert.doesNotMatch(await server.call("git_log"), /Second/);
  }
});

test("the server leaves by itself when its input ends, with parsers running", async () => {
  const cwd = scratchFolder({ "a.ts": "log(1);\n" });
  const env = { ...process.env, ...homeEnvironment(scratchFolder()) };
  const child = spawn(FROM_SOURCE[0], FROM_SOURCE.slice(1), { cwd, env, timeout: 60_000 });
  const params = { name: "ast_grep", arguments: { pattern: "log($A)" } };
  child.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", id: 1, method: "tools/call", params })}\n`);
  assert.match(String(await once(child.stdout, "data")), /log\(1\)/);
  child.stdin.end();
  assert.deepEqual(await once(child, "close"), [0, null]);
  assert.ok(!child.killed);
});

test("a language server sees the whole project, but shows and changes only the folder", async () => {
  const top = await repository({
    "tsconfig.json": TSCONFIG,
    "src/in/a.ts": "export const total = 1;\nconst own = 2;\nown;\n",
    "src/b.ts": 'import { total } from "./in/a.ts";\ntotal + "PRIVATE".length;\n',
  });
  const cwd = join(top, "src/in");
  const settings = settingsFile("hashline: { lspTimeoutMs: 100000, lspDiagnosticsWaitMs: 0 }");
  const args = ["--with", "lsp", "--config", settings];
  await using server = await connect({ cwd, args, env: { PATH: SERVERS_PATH } });
  const about = (symbol, rest) => ({ file_path: "a.ts", symbol, ...rest });

  const references = await server.call("lsp", about("total", { operation: "references" }));
  assert.match(references, /b\.ts line 2, which cannot be shown/);
  assert.doesNotMatch(references, /PRIVATE/);
  const rename = { operation: "rename", new_name: "sum" };
  assert.doesNotMatch(await server.refused("lsp", about("total", rename)), /PRIVATE/);
  await server.refused("lsp", { operation: "rename_file", file_path: "a.ts", new_name: "../c.ts" });
  assert.equal((await run(["git", "status", "--porcelain"], { cwd })).stdout, "");
  await server.call("lsp", about("own", rename));

  const faults = numbered(400, (it) => `no${"_long".repeat(40)}${it};`).join("\n");
  const edit = { file_path: "a.ts", old_string: "sum;", new_string: faults };
  let text = await server.call("edit", edit);
  for (let tries = 0; !text.includes("Cannot find name 'no_long"); tries++) {
    assert.ok(tries < 600, "The late error never came");
    await delay(100);
    text = await server.call("read", { file_path: "." });
  }
  assert.ok(Buffer.byteLength(text) <= limitOf().bytes);
});

test("a repository whose git folder is outside is refused, until that folder is given", async () => {
  const top = await repository({ "a.txt": LINES });
  const cwd = join(top, "linked");
  await run(["git", "worktree", "add", "-q", "-b", "side", cwd], { cwd: top });
  await using server = await connect({ cwd, args: ["--with", "git"] });
  assert.match(await server.refused("git_log"), /E_OUTSIDE.*, to .*\.git/);
  await using wider = await connect({ cwd, args: [cwd, top, "--with", "git"] });
  assert.match(await wider.call("git_status"), /^side/);
});
