/**
 * Where an agent comes from: the conversation that it belongs to, and the session that it was forked
 * from.
 *
 * After DSH 0.2.1 a fork no longer names its source. It does keep the ids of the model's messages, so
 * each run of a session leaves a small file under the id of one, and a fork looks for the latest.
 *
 * @module
 */
import { createHash } from "node:crypto";
import { mkdir, readdir, readFile, rm, stat, writeFile } from "node:fs/promises";
import { dirname, join } from "node:path";
import type { Context } from "@deepseek-ai/cordis";
import type { Agent } from "@deepseek-ai/dsh-agent";
import type { SessionHeader } from "@deepseek-ai/dsh-session";
import { modelMessages } from "./history.ts";
import { stateFolder } from "./state_folder.ts";

/** As long as a conversation's anchors are kept. */
const MARK_LIFETIME_MS = 30 * 86_400_000;

/** An agent's place among the sessions. */
export interface Lineage {
  /** The id of the topmost session above it, through sub-agents and forks; usually its own. */
  conversation: string;
  /** For a fork, the session whose conversation it began with. */
  forkOf?: string;
  /** For a fork, the place of the first event that the two do not share. */
  forkAt?: number;
}

/** What is stored under the id of a message, or of a fork that does not name its source. */
interface Mark {
  session: string;
  conversation: string;
}

/** Whether an agent's session began as a copy of another. */
export function isFork({ session }: Agent): boolean {
  // Later hosts say `isSeeded` instead of giving a length.
  const { seedLength, isSeeded }: SessionHeader & { isSeeded?: boolean } = session.header;
  return Boolean(seedLength || isSeeded);
}

/** Traces an agent. A fork whose source cannot be found begins a conversation of its own. */
export async function lineageOf(ctx: Context, agent: Agent): Promise<Lineage> {
  const { id, parentSession, seedLength } = agent.session.header;
  if (!isFork(agent)) return { conversation: await rootOf(ctx, agent) };

  const messages = modelMessages(agent);
  if (parentSession) {
    const forkAt = seedLength ?? messages[0]?.runEnd ?? 0;
    return { conversation: await rootOf(ctx, agent), forkOf: parentSession, forkAt };
  }
  for (const message of messages) {
    const mark = await readMark(ctx, message.id);
    if (!mark) continue;
    const { session, conversation } = mark;
    await leaveMark(ctx, id, { session: id, conversation });
    if (session === id) return { conversation };
    return { conversation, forkOf: session, forkAt: message.runEnd };
  }
  return { conversation: await rootOf(ctx, agent) };
}

/** Lets later forks find a session. Call it before the first call that a run of the session makes. */
export async function markRun(ctx: Context, agent: Agent, conversation: string): Promise<void> {
  const [latest] = modelMessages(agent);
  if (latest) await leaveMark(ctx, latest.id, { session: agent.session.header.id, conversation });
}

/** Deletes the marks of runs that ended long ago. It never fails. */
export async function sweepMarks(ctx: Context): Promise<void> {
  const folder = stateFolder(ctx, "forks");
  if (!folder) return;
  const names = await readdir(folder).catch(() => []);
  await Promise.allSettled(names.map(async (name) => {
    const path = join(folder, name);
    if (Date.now() - (await stat(path)).mtimeMs > MARK_LIFETIME_MS) await rm(path);
  }));
}

async function rootOf(ctx: Context, { session }: Agent): Promise<string> {
  let stored: SessionHeader[] | undefined;
  let { id, parentSession } = session.header;
  while (parentSession) {
    id = parentSession;
    const header = ctx.get("sessions")?.get(id)?.header ??
      (stored ??= await storedHeaders(ctx)).find((header) => header.id === id);
    parentSession = header?.parentSession;
  }
  return (await readMark(ctx, id))?.conversation ?? id;
}

async function storedHeaders(ctx: Context): Promise<SessionHeader[]> {
  const entries: (SessionHeader | { header: SessionHeader })[] =
    await ctx.get("sessionPersistence")?.list?.().catch(() => []) ?? [];
  return entries.map((entry) => "header" in entry ? entry.header : entry);
}

function pathOfMark(ctx: Context, id: string): string | undefined {
  const folder = stateFolder(ctx, "forks");
  return folder && join(folder, createHash("sha256").update(id).digest("hex").slice(0, 32));
}

async function readMark(ctx: Context, id: string): Promise<Mark | undefined> {
  const path = pathOfMark(ctx, id);
  if (!path) return undefined;
  return await readFile(path, "utf8").then(JSON.parse).catch(() => undefined);
}

async function leaveMark(ctx: Context, id: string, mark: Mark): Promise<void> {
  const path = pathOfMark(ctx, id);
  if (!path) return;
  try {
    await mkdir(dirname(path), { recursive: true, mode: 0o700 });
    await writeFile(path, JSON.stringify(mark), { mode: 0o600 });
  } catch {
    // A full disk must not fail the call. A fork is then refused this run's anchors as unseen.
  }
}
