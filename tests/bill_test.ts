/** `npm run play` and the live benchmark, in the real DSH, and the bill that they give. */
import assert from "node:assert/strict";
import { once } from "node:events";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { playFromEndpoint } from "../bench/live/endpoint.ts";
import { parseCalls } from "../bench/play/parse_calls.ts";
import { billOf } from "../bench/session/bill.ts";
import { whatIsNew } from "../bench/session/exchange.ts";
import { compare } from "../bench/session/report.ts";
import { playSession } from "../bench/session/session.ts";
import { loadTranscripts } from "../bench/session/transcript.ts";
import { checkTask } from "../bench/tasks/check.ts";
import { Project } from "../bench/tasks/project.ts";
import { run } from "../scripts/run.ts";
import { DENO } from "../scripts/setup.ts";
import { scratchFolder, toSentCall } from "./driver/mod.ts";

/** A project whose second commit fixes `answer.txt` and adds the test for it. */
async function toyTask() {
  const clones = scratchFolder({ "toy/answer.txt": "41\n" });
  const cwd = join(clones, "toy");
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
  const git = async (...args) => (await run(["git", ...identity, ...args], { cwd })).stdout.trim();
  async function commit(message) {
    await git("add", "-A");
    await git("commit", "--no-gpg-sign", "--no-verify", "-m", message);
  }
  await git("init");
  await commit("Begin");
  writeFileSync(join(cwd, "answer.txt"), "42\n");
  writeFileSync(join(cwd, "test.sh"), "grep -qx 42 answer.txt\n");
  await commit("Give the answer away");
  const task = {
    name: "toy",
    kind: "bug",
    repository: "example/toy",
    commit: await git("rev-parse", "HEAD"),
    prompt: "The answer is off by one.",
    runner: "sh",
    tests: ["test.sh"],
    gone: [{ pattern: "41", path: "." }],
  };
  return { task, clones };
}

/** An endpoint on loopback that gives `answers` in turn: a status, or the calls of a message. */
async function scriptedEndpoint(t, answers) {
  const requests = [];
  const server = createServer(async (request, response) => {
    const { authorization } = request.headers;
    requests.push({ path: request.url, authorization, body: await json(request) });
    const answer = answers.shift();
    if (typeof answer === "number") return response.writeHead(answer).end(`No: ${authorization}`);
    const message = answer
      ? { content: null, reasoning_content: "Hm.", tool_calls: answer.map(toSentCall) }
      : { content: "Fixed.", tool_calls: null };
    response.end(JSON.stringify({ choices: [{ message }] }));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  t.after(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${server.address().port}`;
  return { requests, endpoint: { url, key: "secret", model: "toy-model", maxMessages: 3 } };
}

test("billOf prices held input at a tenth and output at four times, and sees a broken prefix", () => {
  // A message costs the last number in it, so that "read {"n":20}" is 20 tokens.
  const count = (text) => Number(/(\d+)\D*$/.exec(text)?.[1] ?? 0);
  const reply = { tool_calls: [toSentCall(["read", { n: 20 }])] };
  const opening = [{ role: "system", content: "1000" }, { role: "user", content: "50" }];
  const call = { role: "assistant", content: "", ...reply };
  const result = { role: "tool", content: "Error: 300" };
  const billWith = (start) =>
    billOf([
      { ...whatIsNew({ messages: opening }), reply },
      {
        ...whatIsNew({ messages: [...start, call, result] }, { messages: opening }),
        reply: { content: "5", reasoning_content: "999" },
      },
    ], count);
  assert.deepEqual(billWith(opening), {
    messages: 1,
    calls: 1,
    failedCalls: 1,
    written: 25,
    results: 300,
    prompt: 1000,
    total: 230 + 105 + 320 + 20,
  });
  assert.equal(billWith([opening[0], { role: "user", content: "10" }]).total, 230 + 100 + 330 + 20);
  assert.equal(billWith([{ role: "system", content: "900" }, opening[1]]).total, 230 + 1270 + 20);
});

test("compare takes each task's mean, and only tasks that both tool sets played", () => {
  const session = (name, tools, total, passed = true) => ({
    task: { name },
    tools,
    bill: { total },
    verdict: { passed },
  });
  const { tasks, ours, builtIns } = compare([
    session("a", "plugin", 10),
    session("a", "plugin", 30, false),
    session("a", "built-ins", 40),
    session("b", "plugin", 1000),
  ], "plugin");
  assert.deepEqual([tasks, ours.total, ours.passed, builtIns.total], [1, 20, 0.5, 40]);
});

test("parseCalls reads several calls, over several lines, and names a broken one", () => {
  assert.deepEqual(parseCalls('read {\n"a": "b\\nc {"\n}\r\n\ngit_status\r\ngrep{"c":1}\n'), [
    ["read", { a: "b\nc {" }],
    ["git_status", {}],
    ["grep", { c: 1 }],
  ]);
  assert.throws(() => parseCalls('read {}\nedit {"a":'), /Nothing was sent\. Call 2/);
  assert.throws(() => parseCalls('{"name":"read"}'), /tool's name/);
  assert.throws(() => parseCalls("\n"), /No call/);
});

test("a task's project hides its future, and its judge cannot be talked round", async () => {
  const { task, clones } = await toyTask();
  await checkTask(task, clones);
  await assert.rejects(checkTask({ ...task, runner: "true", gone: [] }, clones), /nothing done/);
  await assert.rejects(checkTask({ ...task, runner: "false" }, clones), /the real commit/);

  const project = await Project.checkOut(task, clones);
  const put = (path, text) => writeFileSync(join(project.folder, path), text);
  await assert.rejects(run(["git", "cat-file", "-t", task.commit], { cwd: project.folder }));
  assert.ok(!existsSync(join(project.folder, "test.sh")));
  put("answer.txt", "43\n");
  put("test.sh", "true\n");
  assert.equal((await project.judge()).passed, false);
  put("answer.txt", "42\n");
  assert.equal((await project.judge()).passed, true);
  put("copy.txt", "41\n");
  const { passed, output } = await project.judge();
  assert.equal(passed, false);
  assert.match(output, /Should be gone:\ncopy\.txt/);
});

test("live: an endpoint plays a task with either tool set, and is judged and billed", async (t) => {
  const { task: work, clones } = await toyTask();
  const file_path = "answer.txt";
  const read = ["read", { file_path }];
  const { requests, endpoint } = await scriptedEndpoint(t, [
    429,
    [read, ["read", { file_path: "missing" }]],
    [["edit", { file_path, old_string: "41", new_string: "42" }]],
    undefined,
    ...Array(3).fill([read]),
    401,
  ]);
  const play = (plugin) =>
    playSession({ work, clones, plugin, label: "test" }, playFromEndpoint(endpoint));
  const offered = () => requests.at(-1).body.tools.map((tool) => tool.function.name);

  const ours = await play(true);
  assert.deepEqual([ours.tools, ours.verdict.passed, ours.stopped], ["plugin", true, undefined]);
  assert.deepEqual([ours.bill.messages, ours.bill.calls, ours.bill.failedCalls], [2, 3, 1]);
  assert.match(ours.diff, /^-41\n\+42$/m);
  assert.ok(offered().includes("undo_last_edit"));
  const { path, authorization, body } = requests.at(-1);
  assert.deepEqual([path, authorization], ["/chat/completions", "Bearer secret"]);
  assert.deepEqual([body.model, body.stream, body.stream_options], ["toy-model", false, undefined]);
  assert.ok(body.messages.some(({ content }) => content?.startsWith(work.prompt)));
  assert.equal(body.messages.find(({ role }) => role === "assistant").reasoning_content, "Hm.");

  const theirs = await play(false);
  assert.deepEqual([theirs.tools, theirs.verdict.passed], ["built-ins", false]);
  assert.equal(theirs.stopped, "stopped at 3 messages");
  assert.ok(!offered().includes("undo_last_edit"));

  await assert.rejects(playFromEndpoint(endpoint)({ messages: [] }), /401: No: Bearer \*\*\*$/);
});

test("live: without its own key, nothing is requested", async (t) => {
  const { requests, endpoint } = await scriptedEndpoint(t, []);
  const { stdout } = await run([DENO, "run", "-A", "bench/live/mod.ts", "--url", endpoint.url], {
    env: { BENCH_API_KEY: "", DEEPSEEK_API_KEY: "for-daily-work" },
  });
  assert.match(stdout, /^Skipped.*BENCH_API_KEY/);
  assert.deepEqual(requests, []);
});

test("play: sessions run side by side from the shell, and end by finish or when idle", async () => {
  const sessions = scratchFolder();
  const folder = scratchFolder({ "a.txt": "one\n" });
  const play = async (...args) =>
    (await run([DENO, "run", "-A", "bench/play/cli.ts", "--sessions", sessions, ...args])).stdout;
  const [opening] = await Promise.all([
    play("start", "ours", "--folder", folder, "--prompt", "Count on.", "--idle", "2"),
    play("start", "idle", "--folder", folder, "--built-ins", "--idle", "0.001"),
  ]);
  assert.match(opening, /^=== system ===\n[^]*^\{"name":"undo_last_edit"[^]*^Count on\.$/m);
  assert.equal(await play("show", "ours"), opening);
  await assert.rejects(play("start", "ours", "--folder", folder), /Choose another name/);
  await assert.rejects(play("call", "ours", "read", "{"), /Nothing was sent/);

  const write = JSON.stringify({ file_path: "b.txt", content: "two\n" });
  assert.match(
    await play("call", "ours", "read", '{"file_path": "a.txt"}', "write", write),
    /^=== result of read ===\n[^]*\|one\n[^]*^=== result of write ===\n/m,
  );
  assert.equal(readFileSync(join(folder, "b.txt"), "utf8"), "two\n");
  assert.match(await play("finish", "ours"), /^\| ours .*\| plugin .*\| 1 +\| 2 +\| 0 +\|/m);
  await assert.rejects(play("call", "ours", "git_status"), /has ended/);
  assert.match(
    readFileSync(join(sessions, "ours/transcript.txt"), "utf8"),
    /^write \{"file_path"/m,
  );

  while (existsSync(join(sessions, "idle/address"))) await sleep(50);
  assert.equal(loadTranscripts(sessions).get("idle").stopped, "left idle");
  assert.match(await play("report"), /^\| idle .*built-ins.*\n\| ours /m);
});
