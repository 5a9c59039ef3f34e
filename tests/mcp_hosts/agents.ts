/** The installed server in the real agents. `scripts/test_mcp_hosts.ts` runs this, offline. */
import assert from "node:assert/strict";
import { spawn } from "node:child_process";
import { once } from "node:events";
import { readFileSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { test } from "node:test";
import { anchorOf } from "../../mcp/testing/connect.ts";
import { run } from "../../scripts/run.ts";
import { NODE } from "../../scripts/setup.ts";
import { drive, scratchFolder } from "../driver/mod.ts";
import { FORMATS, startModel } from "./scripted_model.ts";

assert.deepEqual(Object.keys(networkInterfaces()), ["lo"], "These agents must be run offline");

const TIMEOUT_MS = 150_000;
const installed = (path) => join(import.meta.dirname, "node_modules", path);
const SERVER = { command: NODE, args: [process.env.MCP_CLI, "mcp"] };

const numbered = (count, line) => Array.from({ length: count }, (_, at) => line(at + 1)).join("\n");
const FILES = {
  "a.txt": "one\ntwo\nthree\n",
  "wide.txt": numbered(3000, (number) => `${number} "a\\b" ${"wide ".repeat(12)}`),
  "narrow.txt": numbered(5000, String),
};

/** Reads, edits and undoes. Then reads full pages, which must arrive as they were sent. */
async function play(call, workspace, leastBytes) {
  const text = () => readFileSync(join(workspace, "a.txt"), "utf8");
  const anchor = anchorOf(await call("read", { file_path: "a.txt" }), "two");
  await call("edit", { edits: [{ anchor, lines: "2" }] });
  assert.equal(text(), "one\n2\nthree\n");
  await call("undo_last_edit");
  assert.equal(text(), FILES["a.txt"]);
  assert.match(await call("read", { file_path: "../a.txt" }), /E_OUTSIDE/);

  for (const file_path of ["wide.txt", "narrow.txt"]) {
    const page = await call("read", { file_path, offset: 1 });
    const rows = [...page.matchAll(/^\w+(?::\d+)?\|(.*)$/gm)].map(([, line]) => line);
    assert.deepEqual(rows, FILES[file_path].split("\n").slice(0, rows.length));
    assert.match(page, new RegExp(`offset ${rows.length + 1}\\b`), page.slice(-500));
    if (file_path === "wide.txt") assert.ok(page.length > leastBytes, `${page.length} bytes`);
  }
}

/** Runs an agent in an empty home and environment, with telemetry and updates off. */
async function playIn(format, leastBytes, configure) {
  const stop = new AbortController();
  const model = await startModel(format, stop.signal);
  const { argv, home: homeFiles, env, replaced = [] } = configure(model.url);
  const [workspace, home] = [scratchFolder(FILES), scratchFolder(homeFiles)];
  await run(["git", "init", "-q"], { cwd: workspace });
  const child = spawn(argv[0], argv.slice(1), {
    cwd: workspace,
    env: { PATH: process.env.PATH, HOME: home, DO_NOT_TRACK: "1", ...env },
    stdio: ["ignore", "pipe", "pipe"],
    timeout: TIMEOUT_MS,
  });
  let output = "";
  for (const stream of [child.stdout, child.stderr]) stream.on("data", (text) => output += text);
  const exited = once(child, "exit").finally(() => stop.abort());
  try {
    const request = await model.begin();
    assert.match(JSON.stringify(request), /Paths start from/);
    assert.deepEqual(format.tools(request).filter(({ name }) => replaced.includes(name)), []);
    await play(model.call, workspace, leastBytes);
    model.finish();
    assert.deepEqual(await exited, [0, null]);
  } catch (cause) {
    throw new Error(`${cause.message}\nThe agent printed:\n${output.slice(-3000)}`, { cause });
  } finally {
    child.kill();
    model.close();
    await exited;
  }
}

for (const [model, leastBytes] of [["scripted", 8000], ["gpt-5.5", 30_000]]) {
  test(`Codex reads, edits and undoes, as the model ${model}`, () =>
    playIn(FORMATS.responses, leastBytes, (url) => ({
      argv: [NODE, installed("@openai/codex/bin/codex.js"), "exec", "-s", "read-only", "go"],
      home: {
        ".codex/config.toml": `
model = "${model}"
model_provider = "local"
check_for_update_on_startup = false
web_search = "disabled"
analytics.enabled = false
feedback.enabled = false
otel = { exporter = "none", metrics_exporter = "none", trace_exporter = "none" }
features = { plugins = false, apps = false }
model_providers.local = { name = "local", base_url = "${url}/v1", wire_api = "responses" }

[mcp_servers.hand]
command = ${JSON.stringify(SERVER.command)}
args = ${JSON.stringify(SERVER.args)}
omit_tools_from = ["deferred", "code_mode"]
startup_timeout_sec = 60
required = true
default_tools_approval_mode = "approve"
`,
      },
    })));
}

test("Gemini CLI reads, edits and undoes", () =>
  playIn(FORMATS.gemini, 30_000, (url) => ({
    argv: [NODE, installed(".bin/gemini"), "-m", "gemini-2.5-pro", "-p", "go"],
    env: {
      GOOGLE_GEMINI_BASE_URL: url,
      GEMINI_API_KEY: "placeholder",
      GEMINI_CLI_TRUST_WORKSPACE: "true",
    },
    replaced: ["replace", "write_file", "read_file", "grep_search"],
    home: {
      ".gemini/policies/hand.toml": `
[[rule]]
toolName = ["replace", "write_file", "read_file", "grep_search"]
decision = "deny"
priority = 100
`,
      ".gemini/settings.json": JSON.stringify({
        general: { enableAutoUpdate: false, enableAutoUpdateNotification: false },
        privacy: { usageStatisticsEnabled: false },
        telemetry: { enabled: false },
        security: { auth: { selectedType: "gemini-api-key" } },
        tools: { useRipgrep: false },
        mcpServers: { hand: { ...SERVER, trust: true } },
      }),
    },
  })));

test("opencode reads, edits and undoes", () =>
  playIn(FORMATS.chat, 40_000, (url) => ({
    argv: [installed("opencode-linux-x64/bin/opencode"), "run", "go"],
    replaced: ["edit", "write", "read", "grep"],
    env: {
      OPENCODE_PURE: "1",
      npm_config_offline: "true",
      OPENCODE_DISABLE_AUTOUPDATE: "1",
      OPENCODE_DISABLE_MODELS_FETCH: "1",
      OPENCODE_DISABLE_DEFAULT_PLUGINS: "1",
      OPENCODE_DISABLE_LSP_DOWNLOAD: "1",
      OPENCODE_DISABLE_CLAUDE_CODE: "1",
      OPENCODE_DISABLE_EXTERNAL_SKILLS: "1",
    },
    home: {
      ".config/opencode/opencode.json": JSON.stringify({
        autoupdate: false,
        share: "disabled",
        enabled_providers: ["local"],
        model: "local/m",
        small_model: "local/m",
        provider: {
          local: {
            npm: "@ai-sdk/openai-compatible",
            options: { baseURL: `${url}/v1` },
            models: { m: { tool_call: true } },
          },
        },
        permission: { edit: "deny", read: "deny", grep: "deny" },
        mcp: { hand: { type: "local", command: [SERVER.command, ...SERVER.args] } },
      }),
    },
  })));

test("DSH's own client reads, edits and undoes", () => {
  const config = { serverName: "hand", transport: "stdio", ...SERVER };
  const patch = [{ insert: [{ id: "hand", name: "@deepseek-ai/dsh-mcp-client", config }] }];
  return drive(
    { plugin: false, files: FILES, patch },
    ({ attempt, workspace }) =>
      play((name, args) => attempt(`mcp__hand__${name}`, args), workspace, 40_000),
  );
});
