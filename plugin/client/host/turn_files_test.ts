import assert from "node:assert/strict";
import { test } from "node:test";
import { listChangedFiles } from "./turn_files.ts";

test("listChangedFiles() completes the host's list under either name of its events", () => {
  for (const service of ["conversationEvents", "uiConversation"]) {
    let definition, entry;
    const events = { register: (given) => definition = given };
    const list = { locale: "deliverables", select: ({ turn }) => turn.data.get("deliverables") };
    const ctx = {
      [service]: service === "uiConversation" ? { events } : events,
      inject: ([name], start) => name in ctx && start(ctx),
      slots: { inject: (_, fill) => fill(), entries: () => [list], register: (it) => entry = it },
    };
    listChangedFiles(ctx);

    const meta = JSON.stringify({ files: [{ path: "ours.ts", diff: [] }], problems: [] });
    const event = { type: "tool/result", seq: 2, data: { turn: 1, meta } };
    const state = definition.start({}, { event });
    const data = new Map([
      [definition.kind, definition.update({ state }, { event })],
      ["deliverables", { produced: [{ seq: 1, path: "theirs.ts" }] }],
    ]);
    const { produced } = entry.select({ turn: { data } });
    assert.deepEqual(produced.map(({ path }) => path), ["theirs.ts", "ours.ts"]);
  }
});
