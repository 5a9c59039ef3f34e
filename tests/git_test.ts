/** The `git-tools` row in the real DSH. */
import assert from "node:assert/strict";
import { existsSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { pathToFileURL } from "node:url";
import { serveOverHttp } from "../git/testing/http_remote.ts";
import { TestRepo } from "../git/testing/test_repo.ts";
import { drive, driveWeb, scratchFolder, type Turn } from "./driver/mod.ts";

const NAMES = "branch commit diff fetch log push repo reset stage status".split(" ")
  .map((name) => `git_${name}`);
/** The subprocess service, and the rows that cannot start without it. */
const NEED_SUBPROCESS = ["subprocess", "bash-sandbox", "tool-bash", "tool-fs-search", "permission"];
const HARD = { mode: "hard", confirm: true };

const gitTools = (turn: Pick<Turn, "tools">) =>
  turn.tools().map(({ name }) => name).filter((name) => name.startsWith("git_")).sort();
const withoutHashes = (text: string) => text.replace(/\b[0-9a-f]{7,9}\b/g, "HASH");

/** A user who gives the answer in a file, and writes down what was asked. */
function scriptedUser() {
  const folder = scratchFolder({ answer: "allowed-once", asked: "" });
  const file = (name: string) => JSON.stringify(join(folder, name));
  return {
    plugin: `import { appendFileSync, readFileSync } from "node:fs";
      export function apply(ctx) {
        ctx.on("approval/request", async ({ reason }) => {
          appendFileSync(${file("asked")}, reason + "\\n");
          return readFileSync(${file("answer")}, "utf8");
        }, true);
      }`,
    answer: (answer: string) => writeFileSync(join(folder, "answer"), answer),
    asked: () => readFileSync(join(folder, "asked"), "utf8"),
  };
}

test("git tools: a day's work in the headless profile", async () => {
  const { repo, remote } = TestRepo.withRemote({ "a.txt": "one\n", "old.txt": "moved\n" });
  // The host drops the key and keeps the count, which would end every git.
  const env = { GIT_CONFIG_COUNT: "1", GIT_CONFIG_KEY_0: "color.ui", GIT_CONFIG_VALUE_0: "always" };
  await drive({ workspace: repo.root, env }, async (agent) => {
    const call = async (name: string, args = {}) => withoutHashes(await agent.call(name, args));
    const { refused } = agent;
    assert.deepEqual(gitTools(agent), NAMES);
    repo.write({ "a.txt": "two\n", "new.txt": "new\n" });
    assert.equal(
      await call("git_diff"),
      "--- a/a.txt\n+++ b/a.txt\n@@ -1 +1 @@\n-one\n+two\n[untracked, so not in the diff: new.txt]",
    );
    assert.equal(
      await call("git_commit", { message: "Count on", paths: ["a.txt", "new.txt"] }),
      "Committed on main: HASH Count on\nThose 2 files: +2 -1",
    );
    repo.git("mv", "old.txt", "moved.txt");
    repo.write({ "a.txt": "three\n", "two\nlines": "" });
    const [status, log, branches, info] = await agent.callAll([
      ["git_status"],
      ["git_log", { count: 1 }],
      ["git_branch", { all: true }],
      ["git_repo"],
    ]);
    assert.equal(
      status,
      "main -> origin/main, ahead 1\nstaged:\nR old.txt -> moved.txt\nunstaged:\nM a.txt\n" +
        'untracked:\n"two\\nlines"',
    );
    assert.match(log, /^\d{4}-\d\d-\d\d Tester:\n\w{7} Count on\n\[more: skip=1\]$/);
    assert.equal(branches, "* main -> origin/main, ahead 1\nremote:\norigin/main");
    assert.ok(info.includes(`root ${repo.root}\nbranch main`) && info.includes(remote.root));
    assert.equal(await call("git_stage", { paths: ["two\nlines"] }), 'staged:\nA "two\\nlines"');
    assert.equal(await call("git_push"), "To origin:\nmain updated HASH..HASH");
    assert.equal(
      await call("git_fetch"),
      "origin: nothing new\nThis branch -> origin/main, up to date",
    );

    // Nobody can be asked here, so the model's word suffices.
    const before = repo.state();
    assert.match(
      await refused("git_reset", { mode: "hard" }),
      /^Error: \[E_GIT_CONFIRM\][^]*a\.txt/,
    );
    assert.match(
      await refused("git_reset", { ...HARD, paths: ["a.txt"] }),
      /E_GIT_ARGUMENT.*"paths"/,
    );
    assert.deepEqual(repo.state(), before);
    const snapshot = /target=(\S+)\)/.exec(await call("git_reset", HARD))![1];
    assert.equal(repo.short(), "");
    assert.match(await call("git_reset", HARD), /^Nothing to reset/);
    await call("git_reset", { mode: "soft", target: "HEAD~" });
    const undo = { undo: true, target: snapshot };
    assert.match(await refused("git_reset", undo), /E_GIT_CONFIRM.*undoing[^]*a\.txt/);
    assert.match(await call("git_reset", { ...undo, confirm: true }), /^Undid a hard reset/);
    assert.deepEqual(repo.state(), before);

    // The host would cut the middle out of a result of over 50,000 bytes.
    const many = Array.from(
      { length: 1200 },
      (_, n) => [`很多/${"长".repeat(20)}${n}`, "行\n".repeat(50)],
    );
    repo.stage(Object.fromEntries(many));
    const page = await agent.call("git_diff", { staged: true, path: "很多" });
    assert.match(page, /^1200 files \+60000 -0:\nA 很多[^]*\[more files: format=stat skip=\d+\]/);
    assert.ok(new TextEncoder().encode(page).length < 50_000);
    const skip = Number(/\[truncated; more: skip=(\d+)\]$/.exec(page)![1]);
    assert.match(await call("git_diff", { staged: true, path: "很多", skip }), /^--- \/dev\/null/);

    repo.git("remote", "set-url", "origin", "https://me:hunter2@example.com/r.git");
    assert.match(await call("git_repo"), /https:\/\/\*\*\*@example\.com/);
    assert.match(
      await refused("git_status", { repo: scratchFolder() }),
      /^Error: \[E_GIT_NO_REPO\]/,
    );
    const asUrl = { repo: pathToFileURL(repo.path("很多")).href };
    assert.match(await call("git_status", asUrl), /^M \.\.\/a\.txt$/m);
    repo.git("init", "很多");
    assert.match(await call("git_status", { repo: "很多" }), /^main, no commits/);
  });
});

test("git tools: a push and a force push to an HTTP remote that wants a password", async (t) => {
  const remote = TestRepo.create(undefined, "--bare");
  const { host, close } = await serveOverHttp(remote, "me:hunter2");
  t.after(close);
  const repo = TestRepo.create({ "a.txt": "one\n" });
  repo.git("remote", "add", "origin", `http://${host}/`);
  repo.git("config", "http.proxy", "");
  const user = scriptedUser();
  await drive({ workspace: repo.root, extraPlugins: [user.plugin] }, async ({ call, refused }) => {
    const keepsSecret = (text) => assert.doesNotMatch(text, /hunter/);
    assert.match(await refused("git_push"), /E_GIT_AUTH/);
    repo.git("remote", "set-url", "origin", `http://me:hunter3@${host}/`);
    const wrong = await refused("git_push");
    assert.match(wrong, /E_GIT_AUTH/);
    keepsSecret(wrong);

    repo.git("remote", "set-url", "origin", `http://${host}/`);
    repo.git("config", "credential.helper", "!f() { echo username=me; echo password=hunter2; }; f");
    assert.equal(await call("git_push"), "To origin:\nmain new\nUpstream set to origin/main.");
    const first = repo.head();
    assert.equal(remote.head("main"), first);

    repo.git("config", "--unset", "credential.helper");
    repo.git("remote", "set-url", "origin", `http://me:hunter2@${host}/`);
    repo.git("commit", "--amend", "-m", "rewritten");
    const force = { force: true, confirm: true };
    keepsSecret(await refused("git_push"));
    assert.match(await refused("git_push", { force: true }), /E_GIT_CONFIRM/);
    user.answer("rejected");
    assert.match(await refused("git_push", force), /E_GIT_DECLINED/);
    assert.equal(remote.head("main"), first);
    user.answer("allowed-once");
    const forced = await call("git_push", force);
    assert.equal(remote.head("main"), repo.head());
    assert.equal(repo.head(`${/kept in (\S+):/.exec(forced)![1]}^`), first);
    assert.ok(user.asked().startsWith(`In ${repo.root}, a force push drops 1 commit from origin/`));
    keepsSecret(forced + user.asked());
  });
});

test("git tools: read-only mode reads, refuses every write, and can be escalated", async () => {
  const { repo, remote } = TestRepo.withRemote();
  repo.commit("second");
  repo.write({ "a.txt": "two\n" });
  const user = scriptedUser();
  const env = { DSH_PERMISSION_MODE: "read-only" };
  await drive(
    { workspace: repo.root, env, extraPlugins: [user.plugin] },
    async ({ call, refused }) => {
      // Even a status runs programs that the repository names.
      repo.hook("monitor", `touch ${repo.path("escaped")}; echo`);
      repo.git("config", "core.fsmonitor", repo.path(".git/hooks/monitor"));
      assert.match(await call("git_status"), /M a\.txt/);
      assert.match(await call("git_diff"), /\+two/);
      assert.ok(!repo.has("escaped"));
      repo.git("config", "--unset", "core.fsmonitor");
      const commit = { message: "m", paths: ["a.txt"] };
      const writes = { stage: { paths: ["a.txt"] }, commit, reset: HARD, push: {}, fetch: {} };
      for (const [name, args] of Object.entries(writes)) {
        assert.match(await refused(`git_${name}`, args), /E_SANDBOX_DENIED.*sandbox_permissions/);
      }
      assert.notEqual(remote.head("main"), repo.head());
      const escalated = {
        ...commit,
        sandbox_permissions: "workspace-write",
        justification: "Asked to",
      };
      user.answer("rejected");
      assert.match(await refused("git_commit", escalated), /E_ESCALATION/);
      assert.equal(repo.short(), " M a.txt");
      user.answer("allowed-once");
      assert.match(await call("git_commit", escalated), /^Committed/);
      assert.match(await refused("git_reset"), /E_SANDBOX_DENIED/);
    },
  );
});

test("git tools: full access needs only confirm, and code mode gets typed values", async () => {
  const repo = TestRepo.create({ "a.txt": "one\n" });
  repo.write({ "a.txt": "two\n" });
  const env = { DSH_PERMISSION_MODE: "danger-full-access", DSH_TOOLS_MODE: "code" };
  await drive({ workspace: repo.root, env }, async ({ call }) => {
    const code = `const { unstaged } = await tools.git_status({});
      const { discarded } = await tools.git_reset({ mode: "hard", confirm: true });
      return unstaged.items[0].kind + " " + discarded.items[0];`;
    assert.match(await call("run_code", { code, description: "Reset" }), /modified a\.txt/);
    assert.equal(repo.short(), "");
  });
});

test("git tools: the web profile asks the user, confines git and follows the settings", async (t) => {
  const { repo } = TestRepo.withRemote();
  const user = scriptedUser();
  // The sandbox leaves temporary folders writable, so "outside" has to be somewhere else.
  const outside = new TestRepo(mkdtempSync("/var/tmp/handtools-"));
  t.after(() => rmSync(outside.root, { recursive: true }));
  outside.git("init", "--bare");
  await driveWeb(
    { extraPlugins: [user.plugin] },
    async ({ startSession, nextTurn, saveSettings, rpc }) => {
      const { id, call, refused } = await startSession({ cwd: repo.root });
      repo.write({ "a.txt": "precious\n" });
      user.answer("rejected");
      assert.match(await refused("git_reset", { mode: "hard" }), /E_GIT_CONFIRM/);
      assert.equal(user.asked(), "");
      assert.match(await refused("git_reset", HARD), /E_GIT_DECLINED/);
      assert.match(user.asked(), /hard reset of main[^]*1 file: a\.txt/);

      user.answer("allowed-once");
      const delegated = call("subagent", {
        description: "Tidy",
        prompt: "Reset",
        run_in_background: false,
      });
      const child = await nextTurn();
      assert.match(await child.refused("git_reset", HARD), /E_GIT_DECLINED/);
      child.finish();
      await delegated;
      assert.equal(repo.read("a.txt"), "precious\n");
      assert.match(await call("git_reset", HARD), /^Reset \(hard\)/);
      await call("git_reset", { undo: true });
      assert.equal(repo.read("a.txt"), "precious\n");

      assert.match(
        await call("git_commit", { message: "Again", amend: true, confirm: true }),
        /^Amended/,
      );
      assert.match(await call("git_push", { force: true, confirm: true }), /main forced/);
      assert.match(user.asked(), /already on origin\/main[^]*drops 1 commit from origin\/main/);

      repo.hook("pre-commit", `touch ${outside.path("by-hook")}`);
      const commit = { message: "m", paths: ["a.txt"] };
      assert.match(
        await refused("git_commit", commit),
        /E_SANDBOX_DENIED[^]*nothing was committed/,
      );
      assert.ok(!existsSync(outside.path("by-hook")));
      repo.hook("pre-commit", "echo 'FAIL shows permission denied to guests'; exit 1");
      assert.match(await refused("git_commit", commit), /E_GIT_HOOK/);
      repo.git("init", "--bare", ".git/strict");
      new TestRepo(repo.path(".git/strict")).hook("pre-receive", "echo Permission denied; exit 1");
      repo.git("remote", "add", "strict", repo.path(".git/strict"));
      assert.match(await refused("git_push", { remote: "strict" }), /E_GIT_REJECTED/);
      repo.git("remote", "add", "outside", outside.root);
      assert.match(await refused("git_push", { remote: "outside" }), /E_SANDBOX_DENIED/);
      const escalation = { sandbox_permissions: "danger-full-access", justification: "Backup" };
      assert.match(await call("git_push", { remote: "outside", ...escalation }), /main new/);
      // One escalated call is not the user choosing full access: the loss is still put to them.
      await call("git_reset", { ...HARD, ...escalation });
      assert.match(user.asked(), /Backup\nIn .*, a hard reset.*\n.*a\.txt\.\n$/);
      await call("git_reset", { undo: true });

      repo.hook("pre-commit", "sleep 30");
      repo.git("commit", "--no-verify", "--allow-empty", "-m", "second");
      saveSettings("git-tools: { logCount: 1, commitTimeoutMs: 500 }\n");
      let log = "";
      for (let tries = 0; tries < 50 && !log.includes("[more"); tries++) {
        await sleep(100);
        log = await call("git_log");
      }
      assert.match(log, /second\n\[more: skip=1\]$/);
      assert.match(
        await refused("git_commit", commit),
        /E_GIT_TIMEOUT.*500 ms.*Nothing was committed/,
      );
      assert.ok(!repo.has(".git/index.lock"));

      // The user's stop button ends the hook, long before any timeout.
      saveSettings("{}\n");
      while ((await call("git_log")).includes("[more")) await sleep(100);
      repo.hook(
        "pre-commit",
        "trap 'touch .git/stopped; exit 1' TERM; touch .git/started; sleep 60",
      );
      call("git_commit", commit).catch(() => {}); // A stopped turn gets no answer.
      while (!repo.has(".git/started")) await sleep(20);
      await rpc("session.cancel", { sessionId: id });
      for (let tries = 0; !repo.has(".git/stopped") || repo.has(".git/index.lock"); tries++) {
        assert.ok(tries < 200, "The hook was not stopped");
        await sleep(50);
      }
    },
  );
});

test("git tools: the row works alone in an agent preset", async () => {
  const repo = TestRepo.create({ "a.txt": "one\n" });
  repo.commit("second");
  const home = scratchFolder();
  const preset = join(home, ".agent-presets", "git-only");
  mkdirSync(preset, { recursive: true });
  writeFileSync(
    join(preset, "agent.cordis.yml"),
    "- id: git-tools\n  name: dsh-handtools/plugin/git\n  config:\n    logCount: 1\n",
  );
  for (const disabled of [true, false]) {
    const patch = [{ id: "git-tools", disabled }];
    await driveWeb({ home, patch }, async ({ startSession, output }) => {
      const alone = await startSession({ cwd: repo.root, agentPreset: "git-only" });
      assert.deepEqual(alone.tools().map(({ name }) => name).sort(), NAMES);
      assert.match(await alone.call("git_log"), /second\n\[more: skip=1\]$/);
      assert.match(
        await alone.call("git_commit", { message: "second", amend: true, allow_empty: true }),
        /^Amended/,
      );
      assert.deepEqual(gitTools(await startSession()), disabled ? [] : NAMES);
      assert.deepEqual(gitTools(await startSession({ agentPreset: "minimal" })), []);
      if (disabled) assert.doesNotMatch(output(), /dsh-handtools:/);
    });
  }
});

test("git tools: without git or the subprocess service, DSH boots and the call explains", async () => {
  const workspace = TestRepo.create().root;
  await drive(
    { workspace, patch: [{ id: "git-tools", config: { gitPath: "no-git" } }] },
    async ({ refused }) => {
      assert.match(await refused("git_status"), /^Error: \[E_GIT_MISSING\].*install git/);
    },
  );
  const patch = NEED_SUBPROCESS.map((id) => ({ id, disabled: true }));
  await drive({ workspace, patch }, async ({ refused }) => {
    assert.match(await refused("git_status"), /^Error: \[E_HOST\].*"subprocess"/);
  });
});
