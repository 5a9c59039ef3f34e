import assert from "node:assert/strict";
import { existsSync, readdirSync, readFileSync, statSync, utimesSync } from "node:fs";
import { join, relative } from "node:path";
import process from "node:process";
import { test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import fc from "fast-check";
import { Workspace } from "../mod.ts";
import { openProject, places, toyServer, until } from "./testing/project.ts";

const FILES = { "a.toy": "fine\nhang\ncrash\nbabble\nbusy\n", "b.toy": "fine\n" };

function openToy(t, options = {}, settings = {}, files = {}) {
  const project = openProject({ ...FILES, ...files }, {
    lspServers: toyServer(options),
    ...settings,
  });
  t.after(() => project.servers.close());
  return {
    ...project,
    hover: async (symbol) =>
      (await project.ask({ operation: "hover", path: "a.toy", symbol })).text,
    answer: (answers) => project.write("answers.txt", JSON.stringify(answers)),
    log: () => existsSync(join(project.root, "server.log")) ? project.read("server.log") : "",
  };
}

function isRunning(pid) {
  try {
    process.kill(pid, 0);
    // Where nothing reaps orphans, one that has ended is still listed.
    return process.platform !== "linux" || !/\) Z/.test(readFileSync(`/proc/${pid}/stat`, "utf8"));
  } catch {
    return false;
  }
}

const range = (line, from, to) => ({
  start: { line, character: from },
  end: { line, character: to },
});
const edit = (name, newText, version = null, where = range(0, 0, 4)) => ({
  textDocument: { uri: `ROOT/${name}`, version },
  edits: [{ range: where, newText }],
});

test("a hung server times out, is ended, and is replaced on the next request", async (t) => {
  const { hover, settings, started } = openToy(t);
  await hover("fine");
  settings.lspTimeoutMs = 200;
  await assert.rejects(hover("hang"), { code: "E_LSP_TIMEOUT", message: /was stopped/ });
  settings.lspTimeoutMs = 60_000;
  assert.equal(await hover("fine"), "fine");
  assert.deepEqual(started.map(({ running }) => running), [false, true]);
});

test("cancelling ends the call, reaches the server and leaves it running", async (t) => {
  const { root, client, spawn, hover, log, started } = openToy(t);
  const stop = new AbortController();
  const request = { operation: "hover", path: "a.toy", symbol: "hang" };
  const call = client.request(new Workspace({ root, signal: stop.signal }), request, { spawn });
  await until(() => log().includes("hover hang"));
  const queued = hover("fine");
  stop.abort(new Error("Stop"));
  await assert.rejects(call, /Stop/);
  assert.equal(await queued, "fine");
  assert.match(log(), /cancelled/);
  assert.equal(started.length, 1);
});

test("a crashed server is restarted, up to a limit that new settings lift", async (t) => {
  const { hover, started, settings } = openToy(t);
  await assert.rejects(hover("crash"), {
    code: "E_LSP_CRASHED",
    message: /exited with code 3: panic: out of cheese/,
  });
  assert.equal(await hover("fine"), "fine");
  await assert.rejects(hover("babble"), { message: /other than the protocol.*stopped 3 times/ });
  await assert.rejects(hover("fine"), { code: "E_LSP_CRASHED", message: /stays off/ });
  assert.equal(started.length, 3);
  settings.lspServers = toyServer({ delay: 1 });
  assert.equal(await hover("fine"), "fine");
});

test("a request that the server found outdated is made again", async (t) => {
  assert.equal(await openToy(t).hover("busy"), "busy");
});

test("closing ends a server that ignores shutdown and SIGTERM, and its child", async (t) => {
  const { hover, servers, log } = openToy(t, { stubborn: true });
  await hover("fine");
  const pids = [...log().matchAll(/pid (\d+)/g)].map(([, pid]) => Number(pid));
  assert.deepEqual(pids.map(isRunning), [true, true]);
  await servers.close();
  assert.deepEqual(pids.map(isRunning), [false, false]);
  await assert.rejects(hover("fine"), { code: "E_LSP_NO_SERVER" });
});

test("a server stops when idle or switched off, and is shared only under one policy", async (t) => {
  const { hover, started, settings, servers, client, workspace, spawn } = openToy(t);
  await Promise.all([hover("fine"), hover("fine")]);
  assert.equal(started.length, 1);
  settings.lspIdleMs = 50;
  const request = { operation: "hover", path: "a.toy", symbol: "fine" };
  await client.request(workspace, request, { spawn, policy: "read-only" });
  await until(() => !started[1].running);
  assert.equal(started[0].running, true);
  settings.lsp = false;
  servers.settings();
  await until(() => !started[0].running);
  await assert.rejects(hover("fine"), { code: "E_LSP_NO_SERVER", message: /switched off/ });
});

test("references wait for indexing, and a server that is indexing is not ended", async (t) => {
  const { ask, answer, hover, settings, started, write } = openToy(t, { indexing: true });
  answer({
    references: ["a", "b"].map((it) => ({ uri: `ROOT/${it}.toy`, range: range(0, 0, 4) })),
  });
  await hover("fine");
  const request = { operation: "references", path: "a.toy", symbol: "fine" };
  settings.lspTimeoutMs = 100;
  await assert.rejects(ask(request), { code: "E_LSP_TIMEOUT", message: /still at work/ });
  settings.lspTimeoutMs = 60_000;
  write("indexed.txt", "");
  assert.deepEqual(places((await ask(request)).files), ["a.toy:1", "b.toy:1"]);
  assert.equal(started.length, 1);
});

test("locations are paged and counted, and those that cannot be shown are named", async (t) => {
  const long = `fine ${"x".repeat(1500)}\n`;
  const { ask, answer } = openToy(t, {}, {}, { "b.toy": "fine\n".repeat(150) + long.repeat(40) });
  const lines = Array.from({ length: 190 }, (_, line) => line);
  answer({
    references: [
      ...lines.toReversed().map((line) => ({ uri: "ROOT/b.toy", range: range(line, 0, 4) })),
      { uri: "ROOT/gone.toy", range: range(0, 0, 4) },
      { uri: "jar://library/Main.class", range: range(6, 0, 4) },
    ],
  });
  const pages = [];
  for (let skip = 0; skip !== undefined; skip = pages.at(-1).nextSkip) {
    pages.push(await ask({ operation: "references", path: "a.toy", symbol: "fine", skip }));
  }
  assert.deepEqual([pages[0].totalLines, pages[0].totalFiles, pages[0].nextSkip], [192, 3, 100]);
  assert.deepEqual(pages.flatMap(({ files }) => places(files)), lines.map((i) => `b.toy:${i + 1}`));
  assert.ok(pages.every((page) => JSON.stringify(page).length < 25_000));
  assert.match(pages.at(-1).notices.join("\n"), /gone\.toy line 1.*\n.*Main\.class line 7/);
});

test("a change that cannot be applied whole is refused whole", async (t) => {
  const { change, answer, read } = openToy(t, {}, {}, {
    "node_modules/c.toy": "fine\n",
    "folder/d.toy": "",
  });
  const overlap = edit("b.toy", "x");
  overlap.edits.push({ range: range(0, 2, 3), newText: "y" });
  const cases = [
    [{ kind: "rename", oldUri: "ROOT/b.toy", newUri: "ROOT/a.toy" }, /overwrite .*a\.toy/],
    [{ kind: "create", uri: "ROOT/b.toy", options: { overwrite: true } }, /overwrite .*b\.toy/],
    [{ kind: "delete", uri: "ROOT/gone.toy" }, /gone\.toy, which is missing/],
    [{ kind: "delete", uri: "ROOT/folder" }, /not empty/],
    [{ kind: "delete", uri: "ROOT/node_modules/c.toy" }, /installed package/],
    [{ kind: "create", uri: "ROOT/../outside.toy" }, /not in the project/],
    [edit("b.toy", "x", 999), /another version/],
    [edit("gone.toy", "x"), /missing/],
    [edit("node_modules/c.toy", "x"), /installed package/],
    [{ ...edit("b.toy", "x"), textDocument: { uri: "untitled:1" } }, /not a local file/],
    [overlap, /overlap/],
  ];
  for (const [second, message] of cases) {
    answer({ rename: { documentChanges: [edit("a.toy", "good"), second] } });
    const request = { operation: "rename", path: "a.toy", symbol: "fine", newName: "good" };
    await assert.rejects(change(request), { message });
    assert.deepEqual([read("a.toy"), read("b.toy")], Object.values(FILES));
  }
});

test("a rename is refused while files keep changing", async (t) => {
  const { change, answer, read } = openToy(t, { restless: true });
  answer({ rename: { documentChanges: [edit("a.toy", "good")] } });
  const request = { operation: "rename", path: "a.toy", symbol: "fine", newName: "good" };
  await assert.rejects(change(request), { code: "E_LSP_STALE" });
  assert.equal(read("a.toy"), FILES["a.toy"]);
});

test("an action's edit and those of its command are one undo step, or nothing", async (t) => {
  const { ask, change, answer, read, workspace, hover } = openToy(t);
  const action = (title, ...later) => ({
    title,
    edit: { documentChanges: [edit("a.toy", "one\ntwo")] },
    command: { title, command: "edit", arguments: later.map((it) => ({ documentChanges: [it] })) },
  });
  answer({
    codeAction: [
      action("Split", edit("a.toy", "2", null, range(1, 0, 3)), edit("b.toy", "three")),
      action("Split and delete", { kind: "delete", uri: "ROOT/gone.toy" }),
      { title: "Open a dialog", command: "editor.dialog" },
      { title: "Greyed out", disabled: { reason: "No" } },
    ],
  });
  const request = { operation: "code_actions", path: "a.toy" };
  assert.deepEqual((await ask(request)).actions, ["Split", "Split and delete"]);
  await assert.rejects(change({ ...request, action: "spl" }), { code: "E_LSP_AMBIGUOUS" });
  await assert.rejects(change({ ...request, action: "delete" }), { code: "E_LSP_EDIT" });
  assert.equal(await hover("fine"), "fine");
  await change({ ...request, action: "Split" });
  assert.deepEqual([read("a.toy"), read("b.toy")], [
    "one\n2\nhang\ncrash\nbabble\nbusy\n",
    "three\n",
  ]);
  await workspace.undo();
  assert.deepEqual([read("a.toy"), read("b.toy")], Object.values(FILES));
});

for (const unversioned of [false, true]) {
  test(`late errors come once, and never stale ones (unversioned: ${unversioned})`, async (t) => {
    const toy = openToy(t, { delay: 150, unversioned }, { lspDiagnosticsWaitMs: 0 });
    const { hover, replace, client, workspace, write } = toy;
    const drain = async () => {
      const told = [];
      await until(async () => {
        const { problems, notices } = await client.late(workspace);
        told.push(...problems.flatMap(({ rows }) => rows.map((it) => `${it.line} ${it.note}`)));
        told.push(...notices);
        return !client.awaitsErrors;
      });
      return told;
    };
    await hover("fine");
    const { problems, notices } = await replace("b.toy", "fine", "BAD one");
    assert.deepEqual(problems, []);
    assert.match(notices.join(), /^Errors are unknown: node has not answered yet/);
    await delay(20);
    await replace("b.toy", "BAD one", "fine\nBAD two");
    assert.deepEqual(await drain(), ["2 BAD two"]);
    assert.deepEqual(await drain(), []);

    await replace("b.toy", "fine", "BAD three");
    await delay(900);
    write("b.toy", "mended\nBAD two\n");
    assert.deepEqual(await drain(), [
      "node: no new errors from the earlier change.",
      "1 error from your earlier edits remains, at b.toy:2: BAD two",
    ]);
  });
}

test("an error that came from outside is not laid at the next write's door", async (t) => {
  const { hover, replace, write } = openToy(t);
  await hover("fine");
  assert.deepEqual(places((await replace("b.toy", "fine", "BAD\nfine")).problems), ["b.toy:1"]);
  assert.deepEqual((await replace("b.toy", "fine", "good")).problems, []);
  write("b.toy", "BAD\ngood\nBAD outside\n");
  assert.deepEqual(places((await replace("b.toy", "good", "BAD too")).problems), ["b.toy:2"]);
});

test("a server that says nothing is not taken to mean that all is well", async (t) => {
  const { hover, replace } = openToy(t, { silent: true });
  await hover("fine");
  const { notices } = await replace("b.toy", "fine", "BAD");
  assert.deepEqual(notices, ["Errors are unknown: node did not report on b.toy."]);
});

test("a write starts no server, and is not checked once that is switched off", async (t) => {
  const { hover, replace, started, settings } = openToy(t);
  assert.deepEqual((await replace("b.toy", "fine", "BAD")).notices, []);
  assert.equal(started.length, 0);
  await hover("fine");
  assert.deepEqual(places((await replace("a.toy", "busy", "BAD")).problems), ["a.toy:5"]);
  settings.lspDiagnostics = false;
  const { problems, notices } = await replace("a.toy", "hang", "BAD too");
  assert.deepEqual([problems, notices], [[], []]);
});

test("without a server, the error says which to install and symbols gives the outline", async (t) => {
  const { root, ask, client } = openToy(t, {}, {}, { "a.go": "func main() {}\n", "a.txt": "x\n" });
  process.env.PATH = "";
  await assert.rejects(ask({ operation: "hover", path: "a.go", symbol: "main" }), {
    code: "E_LSP_NO_SERVER",
    message: /go install .*gopls/,
  });
  await assert.rejects(ask({ operation: "symbols", path: "a.txt" }), { message: /lspServers/ });
  const main = { name: "main", path: ["main"], kind: "", commentLine: 1, line: 1, endLine: 1 };
  const workspace = new Workspace({ root, outliner: () => [{ ...main, depth: 0 }] });
  const outline = await client.request(workspace, { operation: "symbols", path: "a.go" });
  assert.deepEqual(places(outline.files), ["a.go:1"]);
  assert.match(outline.notices[0], /outline.*gopls/);
});

test("a request that lacks something says what, and starts nothing", async (t) => {
  const { ask, started } = openToy(t);
  const cases = [
    [{ operation: "fly" }, /Use one of definition/],
    [{ operation: "hover", symbol: "a" }, /Give a path/],
    [{ operation: "references", path: "a.toy" }, /needs a symbol/],
    [{ operation: "rename", path: "a.toy", symbol: "fine" }, /Give newName/],
    [{ operation: "symbols", path: "a.toy", skip: -1 }, /0 or more/],
    [{ operation: "format", path: "gone.toy" }, /does not exist/],
  ];
  for (const [request, message] of cases) await assert.rejects(ask(request), { message });
  assert.equal(started.length, 0);
});

test("past each limit on files, the answer says so", async (t) => {
  const { root, ask, change, answer, hover, replace, write, started } = openToy(t);
  answer({ references: [] });
  await hover("fine");
  for (let count = 0; count < 2000; count++) write(`many/${count}.toy`, "fine\n");
  const subject = { path: "a.toy", symbol: "fine" };
  const { notices } = await ask({ operation: "references", ...subject });
  assert.match(notices[0], /^Over 2000 files hold "fine"/);
  assert.deepEqual(started.map(({ running }) => running), [false, true]);
  await assert.rejects(change({ operation: "rename", ...subject, newName: "x" }), {
    code: "E_LSP_LIMIT",
  });

  await replace("b.toy", "fine", "BAD");
  // Even where every other file is newer.
  utimesSync(join(root, "b.toy"), 1, 1);
  const sampled = await ask({ operation: "diagnostics" });
  assert.deepEqual(places(sampled.files), ["b.toy:1"]);
  assert.match(sampled.notices[0], /^Only 100 of 2002 files were checked/);
});

test("a ninth server stops the one that was used longest ago", async (t) => {
  const { client, workspace, spawn, started } = openToy(t);
  const request = { operation: "hover", path: "a.toy", symbol: "fine" };
  for (const policy of "1234567819") await client.request(workspace, request, { spawn, policy });
  await until(() => !started[1].running);
  assert.equal(started.filter(({ running }) => running).length, 8);
});

test("every provider of diagnostics that selects a file is asked", async (t) => {
  const providers = {
    all: null,
    language: [{ language: "toy" }],
    glob: [{ pattern: "**/{a,z}.{toy,txt}" }],
    other: [{ language: "python" }, { scheme: "untitled" }, { pattern: "**/b.toy" }],
  };
  const { ask, hover } = openToy(t, { providers });
  await hover("fine");
  const { files, checked } = await ask({ operation: "diagnostics", path: "a.toy" });
  assert.deepEqual([files[0].rows[0].note, checked.errors], ["all; shared; language; glob", 4]);
});

test("diagnostics of many pages begin with the files that changed last", async (t) => {
  const files = { "c.toy": "BAD\n".repeat(150), "y.toy": "BAD\n", "z.toy": "fine\n", "p.vue": "" };
  const { root, ask, replace } = openToy(t, {}, {}, files);
  await replace("z.toy", "fine", "BAD");
  ["z.toy", "c.toy", "y.toy"].forEach((name, time) => utimesSync(join(root, name), time, time));
  const first = await ask({ operation: "diagnostics" });
  assert.deepEqual(places(first.files).slice(0, 3), ["z.toy:1", "y.toy:1", "c.toy:1"]);
  assert.deepEqual(first.notices, ["Not checked, as no server reads them: p.vue."]);
  const second = await ask({ operation: "diagnostics", skip: first.nextSkip });
  assert.deepEqual([second.skip, places(second.files)[0]], [100, "c.toy:99"]);
});

test("a symbol costs linear time, however it and the file are made", async (t) => {
  const { ask } = openToy(t, {}, {}, { "c.toy": "x ".repeat(300_000) });
  const hover = (symbol) => ask({ operation: "hover", path: "c.toy", symbol });
  await assert.rejects(hover("owner.x"), { code: "E_LSP_UNSUPPORTED" });
  await assert.rejects(hover("(".repeat(1e6)), { code: "E_LSP_ARGUMENT" });
});

test("any sequence of file operations is one undo step, or is refused whole", async (t) => {
  const files = { "x/1.toy": "one\n", "x/2.toy": "two\n", "y/1.toy": "three\n" };
  const { root, change, answer, workspace } = openToy(t, {}, { lspDiagnostics: false }, files);
  const onDisk = () =>
    Object.fromEntries(
      readdirSync(root, { recursive: true }).map((path) => join(root, path))
        .filter((path) => statSync(path).isFile() && /^[xyz]\//.test(relative(root, path)))
        .map((path) => [relative(root, path), readFileSync(path, "utf8")]),
    );
  const file = fc.constantFrom("x/1.toy", "x/2.toy", "y/1.toy", "z/1.toy");
  const folder = fc.constantFrom("x", "y", "z");
  const operation = fc.oneof(
    fc.tuple(fc.constantFrom("create", "delete", "edit"), file),
    fc.tuple(fc.constant("rename"), file, file),
    fc.tuple(fc.constantFrom("rename", "delete"), folder, folder),
  );
  let applied = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(operation, { minLength: 1, maxLength: 12 }), async (operations) => {
      const model = { ...files };
      const at = (path) => Object.keys(model).filter((it) => `${it}/`.startsWith(`${path}/`));
      const documentChanges = [];
      for (const [kind, path, to] of operations) {
        const possible = kind === "create" ? !at(path).length : at(path).length &&
          (kind !== "rename" || !at(to).length);
        if (!possible) continue;
        const [uri, newUri] = [`ROOT/${path}`, `ROOT/${to}`];
        documentChanges.push(
          kind === "edit"
            ? edit(path, "+", null, range(0, 0, 0))
            : { kind, uri, oldUri: uri, newUri, options: { recursive: true } },
        );
        if (kind === "create") model[path] = "";
        else if (kind === "edit") model[path] = `+${model[path]}`;
        else {
          for (const source of at(path)) {
            if (kind === "rename") model[to + source.slice(path.length)] = model[source];
            delete model[source];
          }
        }
      }
      const act = (...last) => {
        const edit = { documentChanges: [...documentChanges, ...last] };
        answer({ codeAction: [{ title: "Go", edit }] });
        return change({ operation: "code_actions", path: "a.toy", action: "Go" });
      };
      await assert.rejects(act({ kind: "create", uri: "ROOT/a.toy" }), { code: "E_LSP_EDIT" });
      assert.deepEqual(onDisk(), files);
      const result = await act();
      assert.deepEqual(onDisk(), model);
      if (result.files.length === 0) return;
      applied++;
      await workspace.undo();
      assert.deepEqual(onDisk(), files);
    }),
    { seed: 13, numRuns: 60 },
  );
  assert.ok(applied > 40);
});
