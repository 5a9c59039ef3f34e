/**
 * One piece of work in a real DSH, for any player: someone at a shell, or a model's endpoint.
 *
 * @module
 */
import { basename } from "node:path";
import { type Agent, drive, type Reply, type RequestBody } from "../../tests/driver/mod.ts";
import { Project, PROJECT_ENV } from "../tasks/project.ts";
import type { Task } from "../tasks/task.ts";
import { loadTokenizers } from "../tokens.ts";
import { billOf } from "./bill.ts";
import { type Exchange, whatIsNew } from "./exchange.ts";
import { BUILT_INS, type Transcript } from "./transcript.ts";

const MAX_SESSION_MS = 3 * 60 * 60_000;

/** What to play. */
export interface SessionOptions {
  /** A task, or a request about a folder, which is changed in place. */
  work: Task | { folder: string; prompt: string };
  /** Whether to install this checkout's plugin, or the path of a tarball. */
  plugin: boolean | string;
  label: string;
  /** A folder of clones to take the task's project from. */
  clones?: string;
  /** Further variables for DSH, such as `DSH_PERMISSION_MODE`. */
  env?: Record<string, string>;
  /** Patch rows for DSH, such as `{ id: "hashline", config }`. */
  patch?: readonly object[];
}

/**
 * Answers one request. A reply without calls is the final answer, and `stopped` ends the session
 * without one.
 */
export type Player = (
  request: RequestBody,
  news: Omit<Exchange, "reply">,
) => Promise<Reply | { stopped: string }>;

/** Boots DSH's headless profile, lets `player` be its model to the end, then judges and bills. */
export async function playSession(options: SessionOptions, player: Player): Promise<Transcript> {
  const { work, plugin, label, patch } = options;
  const { o200k } = await loadTokenizers();
  const play = async (workspace: string, prompt: string) => {
    const env = { ...PROJECT_ENV, ...options.env };
    const played = await drive(
      { workspace, prompt, plugin, patch, env, timeoutMs: MAX_SESSION_MS },
      (agent) => converse(agent, player),
    );
    return { label, tools: nameOfTools(plugin), bill: billOf(played.exchanges, o200k), ...played };
  };
  if ("folder" in work) return await play(work.folder, work.prompt);

  const { name, kind, heldOut, prompt, runner } = work;
  const project = await Project.checkOut(work, options.clones);
  const played = await play(
    project.folder,
    `${prompt}\n\nTests run with \`${runner} FILE\`. You need not add tests or docs, nor commit.`,
  );
  const diff = await project.diff();
  return { task: { name, kind, heldOut }, verdict: await project.judge(), diff, ...played };
}

function nameOfTools(plugin: boolean | string): string {
  if (typeof plugin === "string") return basename(plugin, ".tgz");
  return plugin ? "plugin" : BUILT_INS;
}

async function converse(
  agent: Agent,
  player: Player,
): Promise<Pick<Transcript, "exchanges" | "stopped">> {
  dismissSubAgents(agent).catch(() => {}); // It ends with the session.
  const exchanges: Exchange[] = [];
  let previous: RequestBody | undefined;
  while (true) {
    const request = agent.request();
    const news = whatIsNew(request, previous);
    previous = request;
    const reply = await player(request, news);
    if ("stopped" in reply) return { exchanges: [...exchanges, { ...news, reply: {} }], ...reply };
    exchanges.push({ ...news, reply });
    if (!reply.tool_calls?.length) return { exchanges };
    await agent.send(reply);
  }
}

/** A session has one player and one bill, so a sub-agent answers at once that it cannot help. */
async function dismissSubAgents(agent: Agent): Promise<never> {
  while (true) (await agent.nextTurn()).finish("No sub-agent is available. Do the work yourself.");
}
