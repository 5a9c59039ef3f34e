/**
 * The changes to files that the host's file service cannot make. A process inside the host's sandbox
 * makes them, so the session's policy binds them as it binds the shell.
 *
 * @module
 */
import { isAbsolute } from "node:path";
import type { Context } from "@deepseek-ai/cordis";
import { toDisplayPath } from "../../hashline/display_path.ts";
import type { FileTarget } from "../../hashline/mod.ts";
import { DiskProcess, type Request } from "../../support/disk/disk_process.ts";
import { sandboxDenial } from "./escalation.ts";
import type { Policy } from "./session.ts";
import { confinedSpawn } from "./spawn.ts";

/** How the sandboxes of Linux, macOS and Windows refuse. */
const DENIALS = ["EACCES", "EPERM", "EROFS"];

/** One process for a whole batch, started by its first request. */
export class ConfinedDisk {
  readonly #ctx: Context;
  readonly #policy: Policy;
  readonly #cwd: string;
  #process: DiskProcess | undefined;

  constructor(ctx: Context, policy: Policy, cwd: string) {
    this.#ctx = ctx;
    this.#policy = policy;
    this.#cwd = cwd;
  }

  /**
   * Carries out a request, and tells whether its guard held.
   *
   * @param files Those that it touches, of which a denial names one.
   */
  async send(request: Request, ...files: FileTarget[]): Promise<boolean> {
    const policy = this.#policy;
    if (policy?.mode === "read-only") throw sandboxDenial(policy, files[0]);
    this.#process ??= new DiskProcess(confinedSpawn(this.#ctx, policy), this.#cwd);
    try {
      return await this.#process.send(request);
    } catch (error) {
      const { code } = error as NodeJS.ErrnoException;
      // Only the system's refusals have a code. After any other failure the process is gone.
      if (code === undefined) await this.close();
      const outside = policy?.mode === "workspace-write" &&
        files.find(({ path }) => isAbsolute(toDisplayPath(policy.workspaceRoot, path)));
      if (!outside || !DENIALS.includes(code ?? "")) throw error;
      throw sandboxDenial(policy, outside, error);
    }
  }

  /** Ends the process, if there is one. A later request starts another. */
  async close(): Promise<void> {
    const running = this.#process;
    this.#process = undefined;
    await running?.close();
  }
}
