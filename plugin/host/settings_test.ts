import assert from "node:assert/strict";
import { test } from "node:test";
import { Context } from "@deepseek-ai/cordis";
import Schema from "@deepseek-ai/schemastery";
import { editable, liveSettings } from "./settings.ts";

test("liveSettings() follows volatile fields on a host without settings.register", () => {
  const schema = Schema.object({ width: Schema.number().default(80), cwd: Schema.string() });
  const config = editable(schema)({});
  const ctx = new Context();
  const changes = [];
  const settings = liveSettings(ctx, "row", schema, config, {
    onChange: (...change) => changes.push(change),
  });
  assert.deepEqual(settings(), { width: 80 });

  ctx.emit("loader/volatile-update");
  config.width[Symbol.for("cosmokit.volatile.write")](100);
  ctx.emit("loader/volatile-update");
  assert.deepEqual(settings(), { width: 100 });
  assert.deepEqual(changes, [[{ width: 100 }, { width: 80 }]]);
});
