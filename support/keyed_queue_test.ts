import assert from "node:assert/strict";
import { test } from "node:test";
import { KeyedQueue } from "./keyed_queue.ts";

test("KeyedQueue keeps the order when a waiter gives up, and lets other keys pass", async () => {
  const queue = new KeyedQueue();
  const order = [];
  const note = (name) => () => Promise.resolve(order.push(name));
  let release;
  const gate = new Promise((resolve) => release = resolve);
  const first = queue.run(["a"], () => gate.then(note("first")));
  const controller = new AbortController();
  const second = queue.run(["a"], note("second"), controller.signal);
  const third = queue.run(["a", "b"], note("third"));
  controller.abort(new Error("Enough"));
  await assert.rejects(second, /Enough/);
  await queue.run(["c"], note("other"));
  release();
  await Promise.all([first, third]);
  assert.deepEqual(order, ["other", "first", "third"]);
});

test("KeyedQueue goes on after work that failed", async () => {
  const queue = new KeyedQueue();
  const failed = queue.run(["a"], () => Promise.reject(new Error("Oops")));
  const next = queue.run(["a"], () => Promise.resolve(1));
  await assert.rejects(failed, /Oops/);
  assert.equal(await next, 1);
});
