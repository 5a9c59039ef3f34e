/**
 * Time per call: plain git, the tool in DSH and the peer, in turns on one repository.
 *
 * @module
 */
import { appendFileSync, cpSync, readdirSync, utimesSync } from "node:fs";
import { join, relative } from "node:path";
import { TestRepo } from "../../git/testing/test_repo.ts";
import { run } from "../../scripts/run.ts";
import { HOST } from "../../scripts/setup.ts";
import { median, race } from "../measure.ts";
import type { Probe } from "../probe.ts";
import { formatTime, printTable } from "../report.ts";
import type { Peer } from "./peer.ts";

interface Case {
  name: string;
  plain: string[];
  tool: [name: string, args?: object];
  peer: [name: string, args?: object];
  before?(): unknown;
}

/** A pushed repository of `count` real files from the installed DSH, with 30 commits. */
function build(count: number): { repo: TestRepo; edited: string[]; edit(): void } {
  const modules = join(HOST, "node_modules");
  const files = readdirSync(`${modules}/`, { recursive: true, withFileTypes: true })
    .filter((entry) => entry.isFile() && /\.(ts|js|mjs|json|md)$/.test(entry.name))
    .map((entry) => relative(modules, join(entry.parentPath, entry.name))).sort();
  const { repo } = TestRepo.withRemote();
  const names = Array.from({ length: count }, (_, n) => {
    const file = files[n % files.length];
    const name = `copy${Math.floor(n / files.length)}/${file}`;
    cpSync(join(modules, file), repo.path(name));
    // Git reads a file again on every call if it is as new as the index.
    utimesSync(repo.path(name), 1e9, 1e9);
    return name;
  });
  const edited = [1, 2, 3, 4, 5].map((n) => names[Math.floor(n * count / 6)]);
  let edits = 0;
  const edit = () => edited.forEach((name) => appendFileSync(repo.path(name), `// ${++edits}\n`));
  repo.git("config", "gc.auto", "0");
  repo.git("config", "core.compression", "1");
  repo.git("add", ".");
  for (let n = 0; n < 30; n++) {
    edit();
    repo.git("commit", "-qam", `Change ${n}`);
  }
  repo.git("push");
  return { repo, edited, edit };
}

/** Prints the table of times on a repository of `count` files. */
export async function compareTimes(probe: Probe, peer: Peer, count: number, rounds: number) {
  const { repo, edited: paths, edit } = build(count);
  const message = "Edit";
  const hard = { mode: "hard", confirm: true } as const;
  edit();
  const cases: Case[] = [
    {
      name: "status",
      plain: ["status"],
      tool: ["git_status"],
      peer: ["git_status"],
    },
    {
      name: "log",
      plain: ["log", "-20"],
      tool: ["git_log"],
      peer: ["git_log", { maxCount: 20 }],
    },
    { name: "diff", plain: ["diff"], tool: ["git_diff"], peer: ["git_diff"] },
    {
      name: "stage",
      plain: ["add", ...paths],
      tool: ["git_stage", { paths }],
      peer: ["git_add", { paths }],
      before: () => (repo.git("reset", "-q", "--", ...paths), edit()),
    },
    {
      name: "commit",
      plain: ["commit", "-m", message, ...paths],
      tool: ["git_commit", { message, paths }],
      peer: ["git_commit", { message, filesToStage: paths }],
      before: edit,
    },
    {
      name: "hard reset",
      plain: ["reset", "--hard"],
      tool: ["git_reset", hard],
      peer: ["git_reset", { mode: "hard", confirmed: true }],
      before: edit,
    },
    {
      name: "push",
      plain: ["push"],
      tool: ["git_push"],
      peer: ["git_push"],
      before: () =>
        repo.git(
          "update-ref",
          "HEAD",
          repo.git("commit-tree", "-p", "HEAD", "-m", message, "HEAD:"),
        ),
    },
    {
      name: "fetch",
      plain: ["fetch", "--prune"],
      tool: ["git_fetch"],
      peer: ["git_fetch", { prune: true }],
    },
  ];
  const rows = [];
  for (const { name, plain, tool, peer: theirs, before } of cases) {
    const inHost: number[] = [];
    const times = await race({
      plain: () => run(["git", ...plain], { cwd: repo.root }),
      peer: () => peer.call(theirs[0], { path: repo.root, ...theirs[1] }),
      async tool() {
        inHost.push((await probe.succeed(tool[0], { repo: repo.root, ...tool[1] })).ms);
      },
    }, { rounds, before });
    rows.push({
      "Call": name,
      "Ours": formatTime(median(inHost.slice(1))),
      "Peer": formatTime(times.peer.median),
      "Plain git": formatTime(times.plain.median),
    });
  }
  printTable("Time", rows);
}
