import assert from "node:assert/strict";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { Pool } from "./pool.ts";

// Answers with its own identity, unless the job tells it to fail in some way.
const entry = new URL(`data:text/javascript,${
  encodeURIComponent(`
  import { parentPort } from "node:worker_threads";
  const id = Math.random();
  let jobs = 0;
  parentPort.on("message", ({ job: { type, text, language }, cancelled }) => {
    if (type === "prepare" && language === "unloadable") throw new Error("boom");
    while (type === "prepare" && language === "endless");
    if (text === "throw" || (text === "throw unless fresh" && jobs > 0)) throw new Error("boom");
    if (text === "trap") return parentPort.postMessage({ message: "out of bounds" });
    while (text === "hang" || (text === "slow" && Atomics.load(cancelled, 0) === 0));
    jobs++;
    parentPort.postMessage({ result: id });
  });`)
}`);

function start(t, options = {}) {
  const pool = new Pool({ size: 1, timeoutMs: 20_000, idleMs: 20_000, entry, ...options });
  t.after(() => pool.close());
  return { pool, run: (text, more) => pool.run({ type: "parse", text }, more) };
}

test("Pool fails only the job that crashes its worker", async (t) => {
  const { run } = start(t);
  for (const fault of ["throw", "trap"]) {
    const [before, crash, next] = await Promise.allSettled([run("a"), run(fault), run("b")]);
    assert.equal(crash.reason.code, "E_PARSER");
    assert.equal(typeof next.value, "number");
    assert.notEqual(next.value, before.value);
  }
});

test("Pool tries a job again on a fresh worker", async (t) => {
  const { run } = start(t);
  assert.notEqual(await run("a"), await run("throw unless fresh"));
});

test("Pool ends a worker that hangs", async (t) => {
  const { run } = start(t, { timeoutMs: 2000 });
  await assert.rejects(run("hang"), { code: "E_PARSER", message: /took over 2 s/ });
  assert.equal(typeof await run("a"), "number");
});

test("Pool cancels running and waiting jobs, and keeps the worker", async (t) => {
  const { run } = start(t);
  const id = await run("a");
  const controller = new AbortController();
  const jobs = ["slow", "hang"].map((text) => run(text, { signal: controller.signal }));
  controller.abort(new Error("stop"));
  await Promise.all(jobs.map((job) => assert.rejects(job, /stop/)));
  await assert.rejects(run("hang", { signal: controller.signal }), /stop/);
  assert.equal(await run("a"), id);
});

test("Pool runs an urgent job before those that wait", async (t) => {
  const { run } = start(t);
  const order = [];
  await Promise.all(
    ["a", "b", "c"].map((name) => run(name, { urgent: name === "c" }).then(() => order.push(name))),
  );
  assert.deepEqual(order, ["a", "c", "b"]);
});

test("Pool gives a waiting job to the first free worker, not to one that is starting", async (t) => {
  for (const language of ["endless", "unloadable"]) {
    const { pool, run } = start(t, { size: 2 });
    const id = await run("a");
    const jobs = ["a", "b", "c"].map((text) => pool.run({ type: "parse", text, language }));
    assert.deepEqual(await Promise.all(jobs), [id, id, id]);
  }
});

test("Pool adds a worker for a job that would wait", async (t) => {
  const { run } = start(t, { size: 2 });
  const id = await run("a");
  const controller = new AbortController();
  const slow = run("slow", { signal: controller.signal });
  assert.notEqual(await run("a"), id);
  controller.abort(new Error("stop"));
  await assert.rejects(slow, /stop/);
});

test("Pool serves jobs although its workers crashed while warming up", async (t) => {
  const { pool, run } = start(t, { size: 2 });
  pool.warmUp("unloadable", 2);
  assert.equal(typeof await run("a"), "number");
});

test("Pool ends an idle worker, and works again after closing", async (t) => {
  const { pool, run } = start(t, { idleMs: 10 });
  const id = await run("a");
  await sleep(50);
  assert.notEqual(await run("a"), id);
  const refused = assert.rejects(run("slow"), /shut down/);
  await pool.close();
  await refused;
  assert.equal(typeof await run("a"), "number");
});
