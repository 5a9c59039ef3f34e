import assert from "node:assert/strict";
import { test } from "node:test";
import { HASHLINE_SETTINGS } from "../../tools/hashline/settings.ts";
import { resolveSettings } from "./resolve_settings.ts";

test("resolveSettings() ignores only what is invalid, and keeps its last good value", () => {
  const good = { command: ["a"], extensions: [".a"] };
  const lspServers = Object.freeze({ good, bad: { command: "b" }, empty: null });
  const given = { lsp: "no", contextLines: 3, lspServers, astGrammars: "lua", typo: 1 };
  const lastGood = HASHLINE_SETTINGS({ lsp: false });
  const { options, problems } = resolveSettings(HASHLINE_SETTINGS, given, lastGood);
  assert.deepEqual(
    options,
    HASHLINE_SETTINGS({ lsp: false, contextLines: 3, lspServers: { good } }),
  );
  assert.deepEqual(problems.map(({ kind, key, entry }) => [kind, key, entry]), [
    ["invalid", "astGrammars", undefined],
    ["invalid", "lsp", undefined],
    ["invalid", "lspServers", "bad"],
    ["invalid", "lspServers", "empty"],
    ["unknown", "typo", undefined],
  ]);
});
