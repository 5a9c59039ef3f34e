import assert from "node:assert/strict";
import { test } from "node:test";
import { retryWhileBusy } from "./retry_while_busy.ts";

/** An operation that fails with each of the codes, and then succeeds. */
const failing = (...codes) => () =>
  codes.length ? Promise.reject({ code: codes.shift() }) : Promise.resolve("done");

test("retryWhileBusy() waits out an open file on Windows alone", async () => {
  assert.equal(await retryWhileBusy(failing("EPERM", "EBUSY", "EACCES"), "win32"), "done");
  await assert.rejects(retryWhileBusy(failing("EPERM"), "linux"), { code: "EPERM" });
});

test("retryWhileBusy() gives up on other errors, and on a file that stays open", async () => {
  await assert.rejects(retryWhileBusy(failing("ENOENT"), "win32"), { code: "ENOENT" });
  const held = failing(...Array(50).fill("EBUSY"));
  await assert.rejects(retryWhileBusy(held, "win32"), { code: "EBUSY" });
});
