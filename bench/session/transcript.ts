/**
 * The record of a session, in a folder of its own.
 *
 * @module
 */
import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Verdict } from "../tasks/project.ts";
import type { Task } from "../tasks/task.ts";
import type { Bill } from "./bill.ts";
import { type Exchange, formatReply, formatRequest } from "./exchange.ts";

/** The name of the tool set that DSH ships with. */
export const BUILT_INS = "built-ins";

/** A session that has ended. */
export interface Transcript {
  /** Who played, and how. Only sessions with the same label are compared. */
  label: string;
  /** {@linkcode BUILT_INS}, `plugin`, or the name of a tarball. */
  tools: string;
  task?: Pick<Task, "name" | "kind" | "heldOut">;
  /** Why the model gave no final answer, if it gave none. */
  stopped?: string;
  verdict?: Verdict;
  /** What the model did to the task's project. */
  diff?: string;
  bill: Bill;
  exchanges: Exchange[];
}

/** Writes `transcript.json`, and `transcript.txt` to read. */
export function saveTranscript(folder: string, transcript: Transcript): void {
  const { exchanges, diff, verdict } = transcript;
  const sections = exchanges.flatMap((exchange, index) => [
    formatRequest(exchange),
    `\n=== model, message ${index + 1} ===\n${formatReply(exchange.reply)}`,
  ]);
  if (verdict) sections.push(`\n=== diff ===\n${diff}`, `=== judge ===\n${verdict.output}`);
  mkdirSync(folder, { recursive: true });
  writeFileSync(join(folder, "transcript.txt"), sections.join("\n"));
  writeFileSync(join(folder, "transcript.json"), JSON.stringify(transcript));
}

/** Reads the sessions in a folder that have ended, by their names. */
export function loadTranscripts(sessions: string): Map<string, Transcript> {
  const pathOf = (name: string) => join(sessions, name, "transcript.json");
  const names = existsSync(sessions) ? readdirSync(sessions).sort() : [];
  return new Map(
    names
      .filter((name) => existsSync(pathOf(name)))
      .map((name) => [name, JSON.parse(readFileSync(pathOf(name), "utf8"))]),
  );
}
