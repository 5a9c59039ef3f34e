import assert from "node:assert/strict";
import { existsSync, readFileSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import * as esbuild from "esbuild";
import { TestRepo } from "../git/testing/test_repo.ts";
import { APPROVE_ALL, drive, driveWeb, scratchFolder, toSentCall } from "./driver/mod.ts";

const PROBE = { probe: `loadRow("probe", "old-probe", () => import("./testdata/probe_row.ts"))` };

/** Driver options for a DSH whose only additions are these rows, each made by `loadRow`. */
async function withRows(rows, options = {}) {
  const home = scratchFolder();
  const insert = [];
  for (const [id, entry] of Object.entries(rows)) {
    // Under profiles/, the host's packages resolve as they do for an installed plugin.
    const outfile = join(home, "profiles", `${id}.mjs`);
    const contents = `import { loadRow } from "../plugin/host/row.ts";
      export const { name, Config, apply } = await ${entry};`;
    const stdin = { contents, resolveDir: import.meta.dirname };
    await esbuild.build({
      stdin,
      outfile,
      bundle: true,
      format: "esm",
      platform: "node",
      packages: "external",
    });
    insert.push({ id, name: pathToFileURL(outfile).href });
  }
  await esbuild.stop();
  return { ...options, home, plugin: false, patch: [{ insert }, ...options.patch ?? []] };
}

const names = (turn) => turn.tools().map(({ name }) => name);

test("tools, prompt sections, settings and the write transform work in the host", async () => {
  await drive(await withRows(PROBE), async (agent) => {
    const { call, system, saveSettings } = agent;
    assert.equal(await call("read"), "shadowed");
    assert.ok(!names(agent).includes("str_replace_editor"));
    assert.match(system(), /PROBE READ[^]*the edit tool[^]*PROBE AFTER EDIT\s+Use the glob tool/);
    assert.doesNotMatch(system(), /Use the read tool/);

    assert.equal(await call("probe_transform", { text: "a" }), "A\nnote 1");
    assert.equal(await call("probe_transform", { text: "grow" }), "grow");
    assert.equal(await call("probe_transform", { text: "throw" }), "throw\nnote Error: broken");

    saveSettings("probe:\n  shadow: false\n");
    while (await agent.attempt("read", { file_path: crypto.randomUUID() }) === "shadowed") {
      await sleep(100);
    }
    assert.match(system(), /Use the read tool/);
    assert.equal(agent.output(), "");
  });
});

test("a note reaches the model in code mode", async () => {
  await drive(
    await withRows(PROBE, { env: { DSH_TOOLS_MODE: "code" } }),
    async ({ call, messages }) => {
      await call("run_code", {
        description: "probe",
        code: `await tools.probe_transform({ text: "a" })`,
      });
      assert.deepEqual(messages().at(-1), { role: "user", content: "note 1" });
    },
  );
});

test("programs run confined, and only an approved escalation widens that", async () => {
  const env = {
    DSH_PERMISSION_MODE: "read-only",
    GIT_CONFIG_COUNT: "1",
    GIT_CONFIG_KEY_0: "probe.value",
    GIT_CONFIG_VALUE_0: "kept",
  };
  const touch = { argv: ["touch", "made"] };
  const escalated = { ...touch, sandbox_permissions: "workspace-write", justification: "To test." };
  await drive(await withRows(PROBE, { env }), async ({ call, refused, workspace }) => {
    const run = (args) => call("probe_run", args);
    const refusal = (args) => refused("probe_run", args);
    assert.equal(await run({ argv: ["cat"], input: "é" }), "0 é");
    assert.match(await run({ argv: ["seq", "1000000"] }), /^0 1\n2\n3\n/);
    assert.equal(await run({ argv: ["git", "config", "probe.value"] }), "0 kept");
    assert.equal(await run({ argv: ["sleep", "600"], timeoutMs: 100 }), "null");
    assert.match(await refusal({ argv: ["no-such-program-here"] }), /ENOENT/);
    assert.equal(await run(touch), "1");
    assert.equal(await run({ ...touch, sandbox_permissions: "read-only" }), "1");
    assert.match(
      await refusal({ ...touch, sandbox_permissions: "all" }),
      /^Error: \[E_ESCALATION\] "all"/,
    );
    assert.match(await refusal(escalated), /\[E_ESCALATION\] Nobody can approve/);
    assert.ok(!existsSync(join(workspace, "made")));
  });
  await drive(await withRows(PROBE, { env, extraPlugins: [APPROVE_ALL] }), async (agent) => {
    const { call, refused } = agent;
    assert.match(
      await refused("probe_run", { ...escalated, justification: " " }),
      /needs a justif/,
    );
    assert.equal(await call("probe_run", escalated), "0");
    assert.equal(await call("probe_run", { argv: ["touch", "again"] }), "1");
  });
});

test("each web session gets its own folder and the tools that its preset allows", async () => {
  await driveWeb(await withRows(PROBE), async ({ startSession, rpc, prompt }) => {
    const cwd = scratchFolder();
    const standard = await startSession({ cwd });
    assert.equal(await standard.call("probe_run", { argv: ["pwd"] }), `0 ${cwd}`);
    assert.equal(await standard.call("read"), "shadowed");

    const minimal = await startSession({ agentPreset: "minimal" });
    assert.deepEqual(names(minimal), ["bash", "str_replace_editor"]);

    const { sessionId } = await rpc("session.create", { cwd, agentPreset: "minimal" });
    await rpc("agentPreset.select", { sessionId, agentPreset: "standard" });
    assert.deepEqual(names(await prompt(sessionId)), names(standard));
  });
});

/** The plugin's tools that declare the sandbox arguments. */
const escalating = (turn) =>
  turn.tools()
    .filter(({ name, parameters }) => name !== "bash" && parameters.properties.sandbox_permissions)
    .map(({ name }) => name);

test("with nobody to ask, no tool offers escalation and a denial says so", async () => {
  await drive({ env: { DSH_PERMISSION_MODE: "read-only" } }, async (agent) => {
    assert.deepEqual(escalating(agent), []);
    assert.ok(!names(agent).includes("str_replace_editor"));
    const write = { file_path: "a", content: "a" };
    const denial = await agent.refused("write", write);
    assert.match(denial, /E_SANDBOX_DENIED.*Nobody can approve/);
    assert.doesNotMatch(denial, /sandbox_permissions/);
    assert.match(
      await agent.refused("write", { ...write, sandbox_permissions: "workspace-write" }),
      /E_ESCALATION\] Nobody can approve/,
    );
  });
});

test("escalation is offered from the step in which the user narrows the mode, and stays", async () => {
  // Stands for the user, who switches the mode while a step's calls are pending.
  const user = `export function apply(ctx) {
    ctx.on("tools/pre-execute", ({ agent: { session }, arguments: { command } }, next) => {
      const mode = /^echo (.*)/.exec(command)?.[1];
      if (mode) session.append("sandbox/mode", { mode });
      if (mode) session.append("approval/policy", { policy: mode === "read-only" ? "ask" : "never" });
      return next();
    });
  }`;
  const env = { DSH_PERMISSION_MODE: "danger-full-access" };
  await drive({ env, extraPlugins: [APPROVE_ALL, user] }, async (agent) => {
    const switchTo = (mode) => agent.call("bash", { command: `echo ${mode}`, description: mode });
    assert.deepEqual(escalating(agent), []);
    await switchTo("read-only");
    for (const name of ["edit", "write", "git_commit"]) assert.ok(escalating(agent).includes(name));
    assert.match(
      await agent.refused("write", { file_path: "a", content: "a" }),
      /E_SANDBOX_DENIED.*retry once with sandbox_permissions/,
    );
    const offered = agent.tools();
    await switchTo("danger-full-access");
    assert.deepEqual(agent.tools(), offered);
  });
});

test("the newer hosts' asynchronous sandbox, moving folder and section orders are followed", async () => {
  const moved = scratchFolder();
  // Reshapes the real services as the newer sources declare them.
  const newer = `export const inject = ["sandbox", "systemPrompt"];
    export function apply(ctx) {
      const sandbox = Object.getPrototypeOf(ctx.sandbox), { confine } = sandbox;
      sandbox.confine = async function (...args) { return confine.apply(this, args); };
      Object.getPrototypeOf(ctx.systemPrompt).getSectionOrder = (name) => ({ TOOL_READ: 1100 })[name];
      ctx.provide("workingDirectory", { get: () => ${JSON.stringify(moved)} });
    }`;
  const options = { extraPlugins: [newer], env: { DSH_PERMISSION_MODE: "read-only" } };
  await drive(await withRows(PROBE, options), async ({ call, system }) => {
    assert.equal(await call("probe_run", { argv: ["pwd"] }), `0 ${moved}`);
    assert.equal(await call("probe_run", { argv: ["touch", "made"] }), "1");
    assert.match(system(), /Use the grep tool[^]*PROBE READ/);
  });
});

test("a row that cannot load is switched off with one warning, and DSH boots", async () => {
  const row = (id, body) => `loadRow("${id}", "old-${id}", async () => (${body}))`;
  const rows = {
    absent: `loadRow("absent", "old-absent", () => import("@deepseek-ai/no-such-package"))`,
    waits: row("waits", `{ inject: ["noSuchService"], apply() {} }`),
    throws: row(
      "throws",
      `{ inject: ["systemPrompt"], apply(ctx) {
      ctx.systemPrompt.section({ name: "half", order: 1, text: "HALF LOADED" });
      ctx.systemPrompt.removed();
    } }`,
    ),
    ...PROBE,
  };
  const old = join(
    scratchFolder({ "old-probe/index.mjs": "export function apply() {}" }),
    "old-probe/index.mjs",
  );
  const patch = [{ insert: [{ id: "old", name: pathToFileURL(old).href }] }];
  await drive(
    await withRows(rows, { patch, files: { a: "built in" } }),
    async ({ call, system, output }) => {
      assert.match(await call("read", { file_path: "a" }), /built in/);
      assert.doesNotMatch(system(), /HALF LOADED/);
      const warnings = output().trim().split("\n").sort();
      assert.equal(warnings.length, 4);
      assert.match(warnings[0], /absent entry is off: .*no-such-package/);
      assert.match(
        warnings[1],
        /probe entry is off: old-probe, which it replaces, is still installed/,
      );
      assert.match(warnings[2], /throws entry is off: .*removed is not a function/);
      assert.match(warnings[3], /waits entry is off: this profile has no "noSuchService" service/);
    },
  );
});

test("a folder's AGENTS.md reaches the model once, whatever shows or changes a file there", async () => {
  const calls = {
    alias: ["read", { path: "alias/a.ts" }],
    place: ["read", { file_path: "place/a.ts:1-1" }],
    listed: ["read", { paths: ["alias/a.ts", "listed/a.ts"] }],
    found: ["grep", { pattern: "const found" }],
    parsed: ["ast_grep", { pattern: "const parsed = $A" }],
    item: ["edit", { edits: [{ file_path: "item/a.ts", old_string: "1", new_string: "2" }] }],
    written: ["write", { path: "written/deep/new.ts", content: "1;\n" }],
  };
  const folders = [...Object.keys(calls), "unseen"];
  const real = scratchFolder(Object.fromEntries(folders.flatMap((folder) => [
    [`${folder}/AGENTS.md`, `RULE OF ${folder}\n`],
    [`${folder}/a.ts`, `const ${folder} = 1;\n`],
  ])));
  const cwd = join(scratchFolder(), "link");
  symlinkSync(real, cwd);
  const listener = `export function apply(ctx) {
    ctx.on("tools/result", ({ name }) => console.log("result of", name));
  }`;
  await driveWeb({ extraPlugins: [listener] }, async ({ startSession, output }) => {
    const turn = await startSession({ cwd });
    const rules = () => JSON.stringify(turn.messages()).match(/(?<=RULE OF )\w+/g) ?? [];
    for (const [folder, [name, args]] of Object.entries(calls)) {
      const before = rules();
      await turn.call(name, args);
      assert.deepEqual(rules(), [...before, folder]);
    }
    await turn.call("write", { file_path: "found/new.ts", content: "1;\n" });
    await turn.refused("read", { file_path: "unseen/missing.ts" });
    assert.deepEqual(rules(), Object.keys(calls));
    // Other plugins hear only of the real calls.
    assert.equal(output().match(/result of read/g).length, 4);
  });
});

test("a folder's AGENTS.md reaches the model when git shows or changes a file there", async () => {
  const folders = ["shown", "staged", "discarded", "rewound", "unseen"];
  const repo = TestRepo.create(Object.fromEntries(folders.flatMap((folder) => [
    [`${folder}/AGENTS.md`, `RULE OF ${folder}\n`],
    [`${folder}/a.txt`, "one\n"],
  ])));
  repo.commit("Second", { "rewound/a.txt": "two\n" });
  repo.write({ "shown/a.txt": "two\n", "staged/a.txt": "two\n", "discarded/a.txt": "two\n" });
  const patch = [{ id: "hashline", disabled: true }];
  await drive({ workspace: repo.root, patch }, async (agent) => {
    const rules = () => JSON.stringify(agent.messages()).match(/(?<=RULE OF )\w+/g) ?? [];
    await agent.call("git_diff", { format: "stat" });
    await agent.call("git_stage", { paths: ["staged"] });
    await agent.call("git_reset");
    assert.deepEqual(rules(), []);
    await agent.call("git_diff", { repo: "unseen", path: "../shown" });
    assert.deepEqual(rules(), ["shown"]);
    await agent.call("git_reset", { mode: "hard", target: "HEAD~1", confirm: true });
    assert.deepEqual(rules().sort(), ["discarded", "rewound", "shown", "staged"]);
  });
});

test("what Windows' sandbox breaks is reported as a denial, with what would lift it", async () => {
  const { repo } = TestRepo.withRemote({ "a.toy": "one\n" });
  // Each program prints what its Windows counterpart does inside that sandbox.
  const failing = (text) => `#!/bin/sh\necho "${text}" >&2\nexit 1\n`;
  const scripts = {
    "pre-commit": failing(
      "0 [main] sh (7412) C:/Git/usr/bin/sh.exe: *** fatal error - couldn't create signal pipe, Win32 error 5",
    ),
    "upload": failing(
      "schannel: AcquireCredentialsHandle failed: SEC_E_NO_CREDENTIALS (0x8009030e)",
    ),
    "server": failing("Error: spawn EPERM"),
  };
  const script = (name) => repo.path(`.git/hooks/${name}`);
  for (const [name, text] of Object.entries(scripts)) {
    writeFileSync(script(name), text, { mode: 0o755 });
  }
  repo.git("config", "remote.origin.uploadpack", script("upload"));
  repo.write({ "a.toy": "two\n" });
  const lspServers = { toy: { command: [script("server")], extensions: [".toy"] } };
  const patch = [{ id: "hashline", config: { lspServers } }];
  await drive({ workspace: repo.root, patch, extraPlugins: [APPROVE_ALL] }, async ({ refused }) => {
    assert.match(
      await refused("git_commit", { message: "m", paths: ["a.toy"] }),
      /E_SANDBOX_DENIED.*shell of git's hooks.*retry once with sandbox_permissions "danger-full/,
    );
    assert.match(await refused("git_fetch"), /E_SANDBOX_DENIED.*blocks HTTPS.*retry once/);
    assert.match(
      await refused("lsp", { operation: "diagnostics", file_path: "a.toy" }),
      /E_SANDBOX_DENIED.*start others.*switch the session to full access/,
    );
  });
});

test("the scripted model speaks Anthropic's Messages to Anthropic's own client", async () => {
  const route = {
    api: "anthropic-messages",
    apiKeyEnv: "DEEPSEEK_API_KEY",
    baseURL: { __jsExpr: "process.env.DEEPSEEK_BASE_URL" },
    models: [{ id: "scripted", contextWindow: 200_000, maxTokens: 4096 }],
  };
  const patch = [
    { id: "llm-pi-ai", disabled: false, config: { providers: { loopback: route } } },
    { id: "agent-default-model", config: { provider: "loopback", model: "scripted" } },
  ];
  await drive({ patch, files: { "a.txt": "one\n" } }, async (agent) => {
    assert.equal(agent.request().model, "scripted");
    assert.match(agent.system(), /DeepSeek Harness/);
    assert.ok(agent.tools().find(({ name }) => name === "edit").parameters.properties.edits);
    const [page, refusal] = await agent.attemptAll([["read", { file_path: "a.txt" }], ["read"]]);
    assert.match(page, /\|one$/);
    assert.match(refusal, /^Error: /);

    const tool_calls = [toSentCall(["write", { file_path: "b.txt", content: "é\n" }])];
    await agent.send({ content: "Now this.", tool_calls });
    assert.deepEqual(agent.messages().at(-2), {
      role: "assistant",
      content: "Now this.",
      tool_calls,
    });
    assert.equal(readFileSync(join(agent.workspace, "b.txt"), "utf8"), "é\n");
  });
});
