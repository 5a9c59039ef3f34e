/**
 * What the model reads: the schemas, and the results on a real repository's history.
 *
 * @module
 */
import { TestRepo } from "../../git/testing/test_repo.ts";
import type { Agent } from "../../tests/driver/mod.ts";
import { printTable } from "../report.ts";
import { loadTokenizers, schemasOf } from "../tokens.ts";
import type { Peer } from "./peer.ts";

const PEER_TOOLS = "set_working_dir status log branch diff add commit reset push fetch".split(" ")
  .map((name) => `git_${name}`);

/** Prints the table of tokens, measured on a clone of `source`. */
export async function compareTokens(agent: Agent, peer: Peer, source: string): Promise<void> {
  const { o200k } = await loadTokenizers();
  const repo = new TestRepo(source).clone("--depth=40");
  for (let back = 1; back < 10; back++) {
    repo.git("branch", `topic/change-${back}`, `HEAD~${back}`);
    if (back % 2) repo.git("branch", "--set-upstream-to", "@{upstream}", `topic/change-${back}`);
  }
  const sources = repo.git("ls-files", "*.ts").split("\n");
  const changed = Array.from(
    { length: 12 },
    (_, n) => sources[Math.floor(n * sources.length / 12)],
  );
  for (const path of changed) repo.write({ [path]: `${repo.read(path)}// Edited.\n` });
  repo.git("add", ...changed.slice(0, 4));
  for (const path of changed.slice(0, 3)) repo.write({ [`${path}.orig`]: "" });

  const rows: Record<string, string | number>[] = [];
  const add = (what: string, ours: string, theirs: string, plain?: string) =>
    rows.push({
      "Text": what,
      "Ours": o200k(ours),
      "Peer": o200k(theirs),
      "Plain git": plain === undefined ? "" : o200k(plain),
    });
  const ours = (name: string, args = {}) => agent.call(name, { repo: repo.root, ...args });
  const theirs = (name: string, args = {}) => peer.call(name, { path: repo.root, ...args });

  add(
    "Ten schemas",
    JSON.stringify(agent.tools().filter(({ name }) => name.startsWith("git_"))),
    schemasOf(peer.tools.filter(({ name }) => PEER_TOOLS.includes(name))),
  );
  const log = await ours("git_log");
  add("Log, 20 commits", log, await theirs("git_log", { maxCount: 20 }), repo.git("log", "-20"));
  add(
    "Log, the others' short forms",
    log,
    await theirs("git_log", { maxCount: 20, oneline: true }),
    repo.git("log", "-20", "--oneline"),
  );
  add(
    "10 branches",
    await ours("git_branch"),
    await theirs("git_branch"),
    repo.git("branch", "-vv"),
  );
  add("Status, 15 files", await ours("git_status"), await theirs("git_status"), repo.git("status"));
  add("Diff, 8 files", await ours("git_diff"), await theirs("git_diff"), repo.git("diff"));
  const commits = [];
  for (
    const commit of [
      () => ours("git_commit", { message: "Edit", paths: changed }),
      () => theirs("git_commit", { message: "Edit", filesToStage: changed }),
      () => repo.git("commit", "-m", "Edit", ...changed),
    ]
  ) {
    commits.push(await commit());
    repo.git("reset", "--soft", "HEAD~");
  }
  add("Commit, 12 files", commits[0], commits[1], commits[2]);
  printTable("Tokens (o200k)", rows);
}
