/**
 * Gives each call its repository: in the session's folder, inside its sandbox, with live settings.
 *
 * @module
 */
import { resolve } from "node:path";
import type { Context } from "@deepseek-ai/cordis";
import type { ToolExecution } from "@deepseek-ai/dsh-tools";
import type { Approval, Loss, Repository } from "../../../git/mod.ts";
import { CodedError } from "../../../support/coded_error.ts";
import { type GitContext, type GitSettings, Repositories } from "../../../tools/git/mod.ts";
import { type Mount, RESULT_BYTES } from "../../adapter.ts";
import { requestApproval } from "../../host/approval.ts";
import { describeLoss, languageOf } from "../../host/approval_text.ts";
import { sandboxDenial } from "../../host/escalation.ts";
import { watchFolders } from "../../host/instructions.ts";
import { type Policy, sessionFolder, sessionPolicy } from "../../host/session.ts";
import { confinedSpawn } from "../../host/spawn.ts";
import { windowsDenial } from "../../host/windows_sandbox.ts";
import { touchedFiles } from "./touched_files.ts";

/**
 * How each sandbox, and git on its behalf, reports a refused write. Not ssh's refusal of a key, what
 * a server says, or the words of a test that a hook ran.
 */
const DENIAL =
  /^(?!remote:).*?(read-only file system|(?<=[:\]] |\()permission denied(?! \(|, please)|permission denied (\(os error|@)|operation not permitted|access is denied|insufficient permission|unable to create temporary (object|file))/im;

/** Joins the git tools to the host's services. */
export function mountGit(ctx: Context, settings: () => GitSettings): Mount<GitContext> {
  const repositories = new Repositories();
  const tellOfFolders = watchFolders(ctx);
  return {
    ctx,
    settings,
    async enter({ exec, policy, writes }, work) {
      // The sandbox alone would let a push through: it guards files, not the network.
      if (writes && policy?.mode === "read-only") throw sandboxDenial(policy, "to a repository");
      const { signal } = exec;
      const spawn = confinedSpawn(ctx, policy);
      const options = { ...settings(), resultBytes: RESULT_BYTES, spawn, signal };
      let opened: { folder: string; repository: Repository } | undefined;
      try {
        const value = await work({
          settings: settings(),
          signal,
          async open(named) {
            const folder = resolve(sessionFolder(exec), named);
            opened = { folder, repository: await repositories.open(folder, options) };
            return opened.repository;
          },
          approve: (loss) => approve(ctx, exec, loss),
        });
        if (opened) await tellOfFolders(exec, await touchedFiles(exec, value, opened), writes);
        return value;
      } catch (error) {
        const { output = "" } = Object(error);
        throw windowsDenial(policy, output, writes) ??
          (writes ? explainDenial(policy, error) : error);
      }
    },
  };
}

async function approve(ctx: Context, exec: ToolExecution, loss: Loss): Promise<Approval> {
  // With full access the host rejects every request unasked; there, and where nobody can be
  // asked, `confirm` suffices, because a snapshot keeps whatever is discarded.
  if (sessionPolicy(ctx, exec)?.mode === "danger-full-access") return "unasked";
  const approval = await requestApproval(ctx, exec, describeLoss(loss, languageOf(ctx)));
  return approval === "unavailable" ? "unasked" : approval === "allowed-once";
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
