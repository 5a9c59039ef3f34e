import assert from "node:assert/strict";
import { once } from "node:events";
import process from "node:process";
import { test } from "node:test";
import { collect, spawnLocal } from "./spawn.ts";

const shell = (script, more = {}) => spawnLocal({ argv: ["sh", "-c", script], cwd: ".", ...more });

test("collect() keeps the head of each output and the true exit code", async () => {
  const result = await collect(shell("seq 100000; echo oops >&2; exit 3"), 6);
  assert.deepEqual(
    { ...result, stdout: String(result.stdout), stderr: String(result.stderr) },
    { exitCode: 3, stdout: "1\n2\n3\n", stderr: "oops\n", truncated: true },
  );
  assert.equal((await collect(shell("printf abcdef"), 6)).truncated, false);
});

test("collect() does not wait for a daemon that holds the pipes", async () => {
  const daemon = Number((await collect(shell("sleep 600 & echo $!"), 100)).stdout);
  assert.ok(process.kill(daemon));
});

test("spawnLocal() lays env over the inherited one, and undefined deletes", async () => {
  const env = { ADDED: "yes", HOME: undefined };
  const { stdout } = await collect(shell('echo "$ADDED ${HOME-unset} $PATH"', { env }), 1e5);
  assert.equal(String(stdout), `yes unset ${process.env.PATH}\n`);
});

test("spawnLocal() gives empty input unless stdin is asked for", async () => {
  assert.equal((await collect(shell("cat"), 10)).stdout.length, 0);
  const child = shell("cat", { stdin: true });
  child.stdin.end("é");
  assert.equal(String((await collect(child, 10)).stdout), "é");
});

test("spawnLocal() rejects when the program is missing", async () => {
  const child = spawnLocal({ argv: ["no-such-program-here"], cwd: "." });
  await assert.rejects(collect(child, 10), { code: "ENOENT" });
});

test("spawnLocal() ends the whole group on abort, even one that ignores SIGTERM", async () => {
  const stop = new AbortController();
  const child = shell("trap '' TERM; sleep 600 & echo ready; wait", { signal: stop.signal });
  child.stderr.resume();
  await once(child.stdout, "data");
  // The pipe ends only when the grandchild, which shares it, is gone too.
  const ended = once(child.stdout.resume(), "end");
  stop.abort();
  assert.deepEqual(await child.done, { exitCode: null });
  await ended;
  assert.throws(() => shell("true", { signal: stop.signal }), { name: "AbortError" });
});
