// Runs the installed plugin on real Cordis with the host's own agent, tool, file and process
// services, for runtimes on which DSH's launcher does not start. Run it inside a DSH profile.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { Context } from "@deepseek-ai/cordis";

const cwd = process.argv[2];
const ctx = new Context();
const rows = {
  "@deepseek-ai/dsh-llm": {},
  "@deepseek-ai/dsh-session": {},
  "@deepseek-ai/dsh-system-prompt": {},
  "@deepseek-ai/dsh-tools": {},
  "@deepseek-ai/dsh-agent": {},
  "@deepseek-ai/dsh-agent-loop": { agents: [] },
  "@deepseek-ai/dsh-subprocess-local": {},
  "@deepseek-ai/dsh-fs-local": {},
  "@deepseek-ai/dsh-fs-observation-policy": {},
  "@deepseek-ai/dsh-tool-fs": {},
  "@deepseek-ai/dsh-tool-fs-search": { sampleOverCapGlobResults: false },
  "dsh-handtools": {},
  "dsh-handtools/plugin/tables": {},
  "dsh-handtools/plugin/hashline": {},
  "dsh-handtools/plugin/git": {},
};
for (const [specifier, config] of Object.entries(rows)) {
  const module = await import(specifier);
  await ctx.plugin(module.default ?? module, config);
}

const { agent } = await ctx.agents.create({ sessionId: "runtime-check", meta: { cwd } });
let calls = 0;
async function call(name, args) {
  const { signal } = new AbortController();
  const result = await ctx.tools.execute({
    callId: `call-${++calls}`,
    name,
    arguments: args,
    agent,
    signal,
  });
  const text = result.content.map((block) => block.text).join("");
  assert.ok(!result.isError, text);
  return text;
}

execFileSync("git", ["init", "-q"], { cwd });
assert.match(
  await call("write", { file_path: "a.md", content: "|a|b|\n|-|-|\n|wide|x|\n" }),
  /realigned/,
);
assert.equal(
  readFileSync(join(cwd, "a.md"), "utf8"),
  "| a    | b   |\n| ---- | --- |\n| wide | x   |\n",
);
const [, anchor] = /^(\w+):3\|/m.exec(await call("grep", { pattern: "wide" }));
await call("edit", { file_path: "a.md", edits: [{ anchor, lines: "|wider|y|" }] });
assert.match(await call("read", { file_path: "a.md" }), /\|\| wider \| y {3}\|/);
await call("write", { file_path: "a.py", content: "print(1)\n" });
assert.match(await call("ast_grep", { pattern: "print($A)" }), /\|print\(1\)/);
assert.match(await call("git_status", {}), /a\.md/);

await ctx.fiber.dispose();
console.log("ok");
