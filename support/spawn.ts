/**
 * How the libraries start programs: one small interface, and its local implementation.
 *
 * @module
 */
import { Buffer } from "node:buffer";
import { type ChildProcess, spawn } from "node:child_process";
import process from "node:process";
import type { Readable, Writable } from "node:stream";
import { finished } from "node:stream/promises";
import { setImmediate } from "node:timers";

/** How long a program has to leave after SIGTERM, and its output to end after it has left. */
export const GRACE_MS = 500;

/** A program to start. No shell is involved. */
export interface SpawnRequest {
  /** The program, then its arguments. */
  argv: readonly string[];
  /** The folder to start in. */
  cwd: string;
  /** Laid over the inherited environment; `undefined` deletes a variable. */
  env?: Record<string, string | undefined>;
  /** Aborting ends the program's whole process group: SIGTERM, then SIGKILL. */
  signal?: AbortSignal;
  /** Whether to open {@linkcode Child.stdin}. By default the program reads an empty input. */
  stdin?: boolean;
}

/** A started program. Read both of its outputs, or it stalls when a pipe fills. */
export interface Child {
  /** Present if the request asked for it. */
  stdin?: Writable;
  /** Standard output, as bytes. */
  stdout: Readable;
  /** Standard error, as bytes. */
  stderr: Readable;
  /** Resolves on exit, with `null` if a signal ended it. Rejects if the program cannot start. */
  done: Promise<{ exitCode: number | null }>;
}

/** Starts a program without a controlling terminal, so that it cannot prompt the user. */
export type Spawn = (request: SpawnRequest) => Child;

/** What a finished program printed. */
export interface Collected {
  /** The exit code, or `null` if a signal ended the program. */
  exitCode: number | null;
  /** The head of standard output. */
  stdout: Buffer;
  /** The head of standard error. */
  stderr: Buffer;
  /** Whether standard output was longer than the limit. */
  truncated: boolean;
}

/**
 * Starts a program on this machine, unconfined.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 *
 * const { stdout } = await collect(spawnLocal({ argv: ["git", "--version"], cwd: "." }), 1000);
 * assert.match(stdout.toString(), /^git version/);
 * ```
 *
 * @param request The program to start.
 * @returns Its streams and its outcome.
 * @throws The signal's reason, if it is already aborted.
 */
export function spawnLocal(request: SpawnRequest): Child {
  const { argv: [program = "", ...args], cwd, env, signal, stdin } = request;
  signal?.throwIfAborted();
  const variables = Object.entries({ ...process.env, ...env });
  const child = spawn(program, args, {
    cwd,
    env: Object.fromEntries(variables.filter(([, value]) => value !== undefined)),
    stdio: [stdin ? "pipe" : "ignore", "pipe", "pipe"],
    // A new session is a new process group with no terminal. On Windows it would open a console.
    detached: process.platform !== "win32",
    windowsHide: true,
  });
  const abort = () => endGroup(child);
  signal?.addEventListener("abort", abort, { once: true });
  const done = new Promise<{ exitCode: number | null }>((resolve, reject) => {
    child.on("error", reject).on("exit", (exitCode) => resolve({ exitCode }));
  });
  const release = () => signal?.removeEventListener("abort", abort);
  done.then(release, release);
  // A program that leaves before reading its input is reported by `done`, not by EPIPE.
  child.stdin?.on("error", () => {});
  return { stdin: child.stdin ?? undefined, stdout: child.stdout!, stderr: child.stderr!, done };
}

function endGroup(child: ChildProcess): void {
  const { pid } = child;
  if (pid === undefined) return;
  if (process.platform === "win32") {
    spawn("taskkill", ["/pid", String(pid), "/t", "/f"], { stdio: "ignore", windowsHide: true })
      .on("error", () => {});
    return;
  }
  const send = (signal: NodeJS.Signals) => {
    try {
      process.kill(-pid, signal);
    } catch {
      // The group is already gone, or this is an early Bun 1.1, which cannot signal one.
      child.kill(signal);
    }
  };
  send("SIGTERM");
  setTimeout(send, GRACE_MS, "SIGKILL");
}

/**
 * Waits for a program and keeps the head of each output. The rest is read and dropped.
 *
 * A daemon that the program left behind may hold the pipes open; it is not waited for.
 *
 * @param child A program whose output nothing else reads.
 * @param maxBytes The most to keep of each output.
 * @returns The exit code and the output.
 * @throws If the program could not start.
 */
export async function collect(child: Child, maxBytes: number): Promise<Collected> {
  const stdout = keepHead(child.stdout, maxBytes);
  const stderr = keepHead(child.stderr, maxBytes);
  let timer: ReturnType<typeof setTimeout> | undefined;
  try {
    const { exitCode } = await child.done;
    await Promise.race([
      Promise.all([stdout.ended, stderr.ended]),
      // After a stall the timer fires before pending reads, so let those run first.
      new Promise((resolve) => timer = setTimeout(() => setImmediate(resolve), GRACE_MS)),
    ]);
    return {
      exitCode,
      stdout: stdout.head(),
      stderr: stderr.head(),
      truncated: stdout.overflowed(),
    };
  } finally {
    clearTimeout(timer);
    child.stdout.destroy();
    child.stderr.destroy();
  }
}

function keepHead(stream: Readable, maxBytes: number) {
  const chunks: Uint8Array[] = [];
  let seen = 0;
  stream.on("data", (chunk: Uint8Array) => {
    if (seen < maxBytes) chunks.push(chunk);
    seen += chunk.length;
  });
  return {
    ended: finished(stream, { writable: false }).catch(() => {}),
    head: () => Buffer.concat(chunks, Math.min(seen, maxBytes)),
    overflowed: () => seen > maxBytes,
  };
}
