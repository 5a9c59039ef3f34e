/**
 * Many calls from several agents in one DSH, with its resources sampled on the way.
 *
 * One conversation starts wave after wave of sub-agents. DSH drops a sub-agent's log when it ends,
 * so what still grows is not the transcript.
 *
 * @module
 */
import { readdirSync, statSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { setTimeout as delay } from "node:timers/promises";
import { SERVERS_PATH } from "../../hashline/lsp/testing/project.ts";
import type { Agent, ToolCall } from "../../tests/driver/mod.ts";
import { run } from "../../scripts/run.ts";
import { installPackages } from "../../scripts/setup.ts";
import { memoryOf } from "../measure.ts";
import { driveProbe, type Probe } from "../probe.ts";
import { formatBytes, printTable } from "../report.ts";
import { createProject, playRound, ROUND_CALLS } from "./workload.ts";

const LANES = 4;
const ROUNDS_PER_AGENT = 5;
const WAVE_CALLS = LANES * ROUNDS_PER_AGENT * ROUND_CALLS;
/** Long enough for the writing that follows a call. */
const SETTLE_MS = 400;

const DELEGATE: ToolCall = [
  "subagent",
  { description: "Work", prompt: "Follow the script.", run_in_background: false },
];

/** Makes at least this many calls, and prints the samples. */
export async function runLong(calls: number): Promise<void> {
  await installPackages("tests/servers");
  const workspace = await createProject(LANES);
  const waves = Math.ceil(calls / WAVE_CALLS);
  const options = { workspace, env: { PATH: SERVERS_PATH }, timeoutMs: 120_000 * waves };
  await driveProbe(options, async (probe, agent) => {
    const rows = [await sample(probe, agent, 0)];
    let refusedRenames = 0;
    for (let wave = 0; wave < waves; wave++) {
      const lanes = Array.from({ length: LANES }, async (_, lane) => {
        const turn = await agent.nextTurn();
        for (let round = 1; round <= ROUNDS_PER_AGENT; round++) {
          const played = await playRound(turn, workspace, lane, wave * ROUNDS_PER_AGENT + round);
          if (!played.isRenamed) refusedRenames++;
        }
        turn.finish();
      });
      await Promise.all([agent.callAll(lanes.map(() => DELEGATE)), ...lanes]);
      if (wave === 0 || (waves - 1 - wave) % Math.ceil(waves / 10) === 0) {
        rows.push(await sample(probe, agent, (wave + 1) * WAVE_CALLS));
      }
    }
    printTable(`${LANES} agents at a time, ${LANES * waves} in all`, rows);
    const renames = waves * LANES * ROUNDS_PER_AGENT;
    console.log(`\n${refusedRenames} of ${renames} renames were refused, as files kept changing.`);
  });
}

async function sample(probe: Probe, { pid, home }: Agent, calls: number) {
  await delay(SETTLE_MS);
  const live = await probe.liveBytes();
  const children = await descendantsOf(pid);
  return {
    "Calls": calls.toLocaleString("en"),
    "Live after a collection": formatBytes(live),
    "Resident": formatBytes(memoryOf(pid).now),
    "Open files": process.platform === "linux" ? readdirSync(`/proc/${pid}/fd`).length : "n/a",
    "Child processes": children.length,
    "Their memory": formatBytes(children.reduce((sum, child) => sum + memoryOf(child).now, 0)),
    "State on disk": formatBytes(calls && sizeOf(join(home, "dsh-handtools"))),
  };
}

async function descendantsOf(pid: number): Promise<number[]> {
  const { stdout } = await run(["ps", "-A", "-o", "pid=,ppid="]);
  const pairs = stdout.trim().split("\n").map((row) => row.trim().split(/\s+/).map(Number));
  const below = (id: number): number[] =>
    pairs.filter(([, parent]) => parent === id).flatMap(([child]) => [child, ...below(child)]);
  return below(pid);
}

function sizeOf(folder: string): number {
  return readdirSync(folder, { recursive: true, encoding: "utf8" })
    .map((name) => statSync(join(folder, name), { throwIfNoEntry: false }))
    .reduce((sum, info) => sum + (info?.isFile() ? info.size : 0), 0);
}
