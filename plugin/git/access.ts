/**
 * Gives each call its repository: in the session's folder, inside its sandbox, with live settings.
 *
 * @module
 */
import { resolve } from "node:path";
import type { Context } from "@deepseek-ai/cordis";
import type { ToolExecution } from "@deepseek-ai/dsh-tools";
import type { Approval, Loss, Repository } from "../../git/mod.ts";
import { CodedError } from "../../support/coded_error.ts";
import { requestApproval } from "../host/approval.ts";
import { escalatedPolicy, type EscalationArguments, sandboxDenial } from "../host/escalation.ts";
import { type Policy, sessionFolder, sessionPolicy } from "../host/session.ts";
import { confinedSpawn } from "../host/spawn.ts";
import type { Config } from "./config.ts";

/** How many folders are remembered. Opening one again costs two processes. */
const MAX_OPEN = 64;

/**
 * How each sandbox, and git on its behalf, reports a refused write. Not ssh's refusal of a key, what
 * a server says, or the words of a test that a hook ran.
 */
const DENIAL =
  /^(?!remote:).*?(read-only file system|(?<=[:\]] |\()permission denied(?! \(|, please)|permission denied (\(os error|@)|operation not permitted|access is denied|insufficient permission|unable to create temporary (object|file))/im;

/** What a tool hands to the library besides its own arguments. */
export interface CallContext {
  /** The call's cancellation. */
  signal: AbortSignal;
  /** Asks the user about a loss. */
  approve(loss: Loss): Promise<Approval>;
}

/** One call of a git tool. */
export interface Request {
  /** The host's record of the call. */
  exec: ToolExecution;
  /** The arguments that every git tool shares. */
  args: EscalationArguments & { repo?: string };
  /** Whether the call changes a repository. */
  writes: boolean;
}

/** Does `work` on the repository that a call names. */
export type Access = <Value>(
  request: Request,
  work: (repository: Repository, context: CallContext) => Promise<Value>,
) => Promise<Value>;

/** Makes the row's {@linkcode Access}. */
export function createAccess(ctx: Context, settings: () => Config): Access {
  const opened = new Map<string, Repository>();

  async function open(folder: string, policy: Policy, signal: AbortSignal): Promise<Repository> {
    const options = { ...settings(), spawn: confinedSpawn(ctx, policy) };
    const key = `${options.gitPath}\0${folder}`;
    const known = opened.get(key);
    if (known && !known.isStale()) return known.with(options);
    const { openRepository } = await import("../../git/mod.ts");
    const repository = await openRepository(folder, { ...options, signal });
    if (opened.size >= MAX_OPEN) opened.clear();
    opened.set(key, repository);
    return repository;
  }

  async function approve(exec: ToolExecution, { summary }: Loss): Promise<Approval> {
    // With full access the host rejects every request unasked; there, and where nobody can be
    // asked, `confirm` suffices, because a snapshot keeps whatever is discarded.
    if (sessionPolicy(ctx, exec)?.mode === "danger-full-access") return "unasked";
    const approval = await requestApproval(ctx, exec, summary);
    return approval === "unavailable" ? "unasked" : approval === "allowed-once";
  }

  return async ({ exec, args, writes }, work) => {
    const policy = writes ? await escalatedPolicy(ctx, exec, args) : sessionPolicy(ctx, exec);
    // The sandbox alone would let a push through: it guards files, not the network.
    if (writes && policy?.mode === "read-only") throw sandboxDenial(policy, "to a repository");
    const { signal } = exec;
    const repository = await open(resolve(sessionFolder(exec), args.repo ?? ""), policy, signal);
    try {
      return await work(repository, { signal, approve: (loss) => approve(exec, loss) });
    } catch (error) {
      throw writes ? explainDenial(policy, error) : error;
    }
  };
}

/** Tells how to escalate if the sandbox is what stopped git or a hook. */
function explainDenial(policy: Policy, error: unknown): unknown {
  if (policy === undefined || policy.mode === "danger-full-access") return error;
  if (!(error instanceof Error && "output" in error && DENIAL.test(`${error.output}`))) {
    return error;
  }
  const { code, message } = sandboxDenial(policy, "a file for git or a hook");
  return new CodedError(code, `${message}\nWhat failed: ${error.message}`, { cause: error });
}
