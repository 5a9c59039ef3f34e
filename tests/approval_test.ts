import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { drive, scratchFolder } from "./driver/mod.ts";

test("an escalation by anchors names the file that was denied", async () => {
  const asked = join(scratchFolder(), "asked");
  const user = `import { writeFileSync } from "node:fs";
    export function apply(ctx) {
      ctx.on("approval/request", async ({ reason }) => {
        writeFileSync(${JSON.stringify(asked)}, reason);
        return "allowed-once";
      }, true);
    }`;
  const env = { DSH_PERMISSION_MODE: "read-only" };
  await drive({ files: { "a.txt": "one\n" }, extraPlugins: [user], env }, async (agent) => {
    const { call, refused, workspace } = agent;
    const [anchor] = /^\w+(?=:1\|)/m.exec(await call("read", { file_path: "a.txt" }));
    const edits = [`<${anchor}>two`];
    const escalation = { sandbox_permissions: "workspace-write", justification: "To count on" };
    assert.match(await refused("edit", { edits }), /E_SANDBOX_DENIED/);
    await call("edit", { edits, ...escalation });
    assert.equal(
      readFileSync(asked, "utf8"),
      `edit asks for workspace-write to write ${join(workspace, "a.txt")}, ` +
        "and perhaps other files.\nIts reason: To count on",
    );
    await call("undo_last_edit", escalation);
    assert.match(
      readFileSync(asked, "utf8"),
      /^undo_last_edit .* files that the call does not name/,
    );
  });
});
