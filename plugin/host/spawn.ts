/**
 * Starts programs through the host, inside its sandbox.
 *
 * @module
 */
import { basename, resolve } from "node:path";
import process from "node:process";
import { PassThrough, type Readable, type Writable } from "node:stream";
import type { Context } from "@deepseek-ai/cordis";
import type { SubprocessHandle, SubprocessRuntime } from "@deepseek-ai/dsh-subprocess";
import { CodedError } from "../../support/coded_error.ts";
import { GRACE_MS, type Spawn, type SpawnRequest } from "../../support/spawn.ts";
import type { Policy } from "./session.ts";

/**
 * Makes a `Spawn` whose programs may write only what `policy` allows.
 *
 * For one call, pass `sessionPolicy(ctx, exec)` or what `escalatedPolicy` gives, and
 * give each request `exec.signal`. A long-lived server needs no call: keep the `Spawn`, give the
 * request a signal of your own, and start another server when the policy changes.
 *
 * The host drops inherited variables whose names hold KEY, TOKEN, SECRET or PASSWORD; name any
 * that the program needs in the request's `env`. As with `spawnLocal`, a missing program rejects
 * `done` with the code `ENOENT`.
 *
 * The returned function throws `E_HOST` if the host lacks a service that it needs. If the machine
 * has no sandbox, it throws the host's own error or rejects `done` with it. It never falls back
 * to running unconfined.
 */
export function confinedSpawn(ctx: Context, policy: Policy): Spawn {
  return (request) => {
    request.signal?.throwIfAborted();
    const subprocess = ctx.get("subprocess") ?? missingService("subprocess");
    // Newer hosts confine asynchronously, so the streams are handed out before the program starts.
    const confined = policy === undefined || policy.mode === "danger-full-access"
      ? undefined
      : (ctx.get("sandbox") ?? missingService("sandbox"))
        .confine(request.argv, { ...policy, mode: policy.mode });
    const stdin = request.stdin ? new PassThrough() : undefined;
    const [stdout, stderr] = [new PassThrough(), new PassThrough()];

    async function start(): Promise<SubprocessHandle | undefined> {
      let child: SubprocessHandle | undefined;
      try {
        const { argv } = await confined ?? request;
        if (request.signal?.aborted) return undefined;
        return child = subprocess.spawn({
          argv,
          cwd: request.cwd,
          env: { ...gitConfigKeys(), ...request.env },
          signal: request.signal,
          graceMs: GRACE_MS,
          stdio: { stdin: stdin ? "pipe" : "ignore", stdout: "pipe", stderr: "pipe" },
        });
      } finally {
        connect(stdin, child?.stdin);
        connect(child?.stdout, stdout);
        connect(child?.stderr, stderr);
      }
    }

    const done = start().then(async (child) => {
      const { exitCode } = await child?.done ?? { exitCode: null };
      // The sandbox's launcher starts even when the program cannot, and then merely fails.
      if (exitCode && confined) await assertProgramExists(subprocess, request);
      return { exitCode };
    });
    // An unhandled rejection would end the host.
    done.catch(ignore);
    return { stdin, stdout, stderr, done };
  };
}

function ignore(): void {}

/** Joins two streams, so that closing either closes both. A lone one is ended. */
function connect(from: Readable | undefined, to: Writable | undefined): void {
  if (!from || !to) {
    from?.destroy();
    to?.end();
    return;
  }
  // Not `pipeline`: a broken source must end its reader, not destroy it with unread data.
  from.on("error", ignore).on("close", () => to.end()).pipe(to);
  to.on("error", ignore).on("close", () => from.destroy());
}

function missingService(name: string): never {
  throw new CodedError(
    "E_HOST",
    `This DSH profile has no "${name}" service, so no program can be started. ` +
      "Ask the user to enable it in the profile.",
  );
}

/** The host takes `GIT_CONFIG_KEY_n` for secrets but keeps `GIT_CONFIG_COUNT`, which breaks git. */
function gitConfigKeys(): Record<string, string | undefined> {
  if (process.env.GIT_CONFIG_COUNT === undefined) return {};
  return Object.fromEntries(
    Object.entries(process.env).filter(([name]) => /^GIT_CONFIG_KEY_\d+$/.test(name)),
  );
}

async function assertProgramExists(
  subprocess: SubprocessRuntime,
  { argv: [program = ""], cwd, env }: SpawnRequest,
): Promise<void> {
  const command = basename(program) === program ? program : resolve(cwd, program);
  try {
    await subprocess.resolveExecutable(command, env?.PATH ? { PATH: env.PATH } : {});
  } catch (cause) {
    throw Object.assign(new Error(`spawn ${program} ENOENT`, { cause }), { code: "ENOENT" });
  }
}
