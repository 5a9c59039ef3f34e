import assert from "node:assert/strict";
import { appendFileSync, existsSync, mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import manifest from "../package.json" with { type: "json" };
import { run } from "../scripts/run.ts";
import {
  drive,
  driveWeb,
  dsh,
  freshCheckout,
  packedCheckout,
  scratchFolder,
} from "./driver/mod.ts";

const TABLE = "|a|b|\n|-|-|\n|wide|x|\n";
const ALIGNED = "| a    | b   |\n| ---- | --- |\n| wide | x   |\n";

const plugin = (home, ...args) => dsh(home, ["plugin", "--profile", "headless", ...args]);
const toolNames = (turn) => turn.tools().map(({ name }) => name);

/** Boots the home's own profile and uses each of the three rows. */
function assertWorks(home) {
  return drive({ home, plugin: false }, async ({ call, workspace, output }) => {
    await run(["git", "init", "-q"], { cwd: workspace });
    assert.match(await call("write", { file_path: "a.md", content: TABLE }), /\[md-fix-tables\]/);
    assert.match(await call("read", { file_path: "a.md" }), /^\w+\|\| wide \| x {3}\|$/m);
    assert.match(await call("git_status"), /a\.md/);
    assert.equal(output(), "");
  });
}

test("the tarball adds a layer to a profile, and removing it restores the built-ins", async () => {
  const home = scratchFolder();
  const offer = ({ tools, system }) => ({ tools: tools(), system: system() });
  const options = { home, plugin: false, workspace: scratchFolder() };
  const before = await drive(options, offer);

  await plugin(home, "add", (await packedCheckout()).tarball);
  const { stdout } = await dsh(home, ["--profile", "headless", "--dump-config"]);
  assert.match(
    stdout,
    /# == dsh-handtools[^]*id: handtools[^]*id: md-fix-tables[^]*id: hashline[^]*id: git-tools/,
  );
  await assertWorks(home);

  await plugin(home, "remove", manifest.name);
  assert.deepEqual(await drive(options, offer), before);
});

test("a built checkout installs with file:", async () => {
  const home = scratchFolder();
  await plugin(home, "add", `file:${(await packedCheckout()).folder}`);
  await assertWorks(home);
});

test("a git URL installs into a profile once its build is allowed", async () => {
  const home = scratchFolder();
  const url = `git+${pathToFileURL(await freshCheckout())}`;
  await assert.rejects(plugin(home, "add", url), /GIT_DEP_PREPARE_NOT_ALLOWED/);
  appendFileSync(
    join(home, "profiles/headless/pnpm-workspace.yaml"),
    `allowBuilds:\n  "${manifest.name}@${url}": true\n`,
  );
  await plugin(home, "add", url);
  await assertWorks(home);
});

test("a git URL installs with npm, with every export and without the host", async () => {
  const cwd = scratchFolder({ "package.json": "{}", "a.md": TABLE });
  await run(["npm", "install", `git+${pathToFileURL(await freshCheckout())}`], { cwd });
  await run(["npm", "exec", "--no", "--", "md-fix-tables", "a.md"], { cwd });
  assert.equal(readFileSync(join(cwd, "a.md"), "utf8"), ALIGNED);
  assert.ok(!existsSync(join(cwd, "node_modules/@deepseek-ai")));
  const targets = Object.values(manifest.exports).flatMap((target) =>
    typeof target === "string" ? target : Object.values(target)
  );
  for (const target of targets) {
    assert.ok(
      existsSync(join(cwd, "node_modules", manifest.name, target.replace("*", "en"))),
      target,
    );
  }
});

test("a preset that names the git row by absolute path has it, and other presets do not", async () => {
  const home = scratchFolder();
  await dsh(home, ["plugin", "--profile", "web", "add", (await packedCheckout()).tarball]);
  const row = join(home, "profiles/web/node_modules", manifest.name, "dist/plugin/git.js");
  mkdirSync(join(home, ".agent-presets/git-only"), { recursive: true });
  writeFileSync(
    join(home, ".agent-presets/git-only/agent.cordis.yml"),
    JSON.stringify([{ id: "git-tools", name: row }]),
  );
  const patch = [{ id: "git-tools", disabled: true }];
  await driveWeb({ home, plugin: false, patch, files: { "a.txt": "" } }, async (web) => {
    await run(["git", "init", "-q"], { cwd: web.workspace });
    assert.match(
      await (await web.startSession({ agentPreset: "git-only" })).call("git_status"),
      /a\.txt/,
    );
    assert.ok(!toolNames(await web.startSession()).includes("git_status"));
    assert.doesNotMatch(web.output(), /dsh-handtools:/);
  });
});

test("each replaced plugin that is still installed is named, and removing it is enough", async () => {
  const standIn = (name, id) =>
    `file:${
      scratchFolder({
        "package.json": JSON.stringify({
          name,
          version: "1.0.0",
          main: "index.mjs",
          dsh: { bundle: { patch: "./patch.yml" } },
        }),
        "patch.yml": JSON.stringify([{ insert: [{ id, name }] }]),
        "index.mjs": "export function apply() {}",
      })
    }`;
  const home = scratchFolder();
  const old = [
    standIn("dsh-git-tools", "git-tools"),
    standIn("dsh-hashline-edittool", "dsh-hashline-edittool"),
  ];
  await plugin(home, "add", ...old, (await packedCheckout()).tarball);
  await assert.rejects(assertWorks(home), /duplicate loader entry id: git-tools/);

  await plugin(home, "remove", "dsh-git-tools");
  await drive({ home, plugin: false }, (agent) => {
    assert.match(
      agent.output(),
      /^dsh-handtools: The hashline entry is off: .* remove dsh-hashline-edittool`\.\n$/,
    );
    assert.ok(!toolNames(agent).includes("undo_last_edit"));
    assert.ok(toolNames(agent).includes("git_status"));
  });

  await plugin(home, "remove", "dsh-hashline-edittool");
  await assertWorks(home);
});
