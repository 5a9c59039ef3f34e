import assert from "node:assert/strict";
import { test } from "node:test";
import { mayHaveCalled, modelMessages, progressOf } from "./history.ts";

const said = (id) => ({ type: "assistant/message", data: { message: { id } } });
const EVENTS = [
  said("first"),
  { type: "tool/call", data: { name: "read" } },
  { type: "session/end-seed", data: {} },
  said("second"),
].map((event, seq) => ({ ...event, seq }));

test("history is read from `events` or from snapshotEvents()", () => {
  for (const session of [{ events: EVENTS }, { snapshotEvents: () => EVENTS }]) {
    assert.equal(mayHaveCalled({ session }, ["read"]), true);
    assert.equal(mayHaveCalled({ session }, ["edit"]), false);
    assert.equal(progressOf({ session }), 1);
    assert.deepEqual(modelMessages({ session }), [
      { id: "second", runEnd: 4 },
      { id: "first", runEnd: 2 },
    ]);
  }
});

test("with neither, any session in which the model has spoken counts as resumed", () => {
  const withMessages = (...messages) => ({ session: { seq: 9, deriveMessages: () => messages } });
  const asked = { id: "task", role: "user" };
  const resumed = withMessages(asked, { id: "answer", role: "assistant" });
  assert.equal(mayHaveCalled(withMessages(asked), ["read"]), false);
  assert.equal(mayHaveCalled(resumed, ["read"]), true);
  assert.equal(progressOf(resumed), 9);
  assert.deepEqual(modelMessages(resumed), [{ id: "answer", runEnd: 0 }]);
});
