/**
 * What the git tools share: the `repo` argument, and what a host gives to their calls.
 *
 * @module
 */
import { isAbsolute } from "node:path";
import type { Approval, Loss, Repository } from "../../git/mod.ts";
import { expandPath } from "../../support/expand_path.ts";
import { type ObjectSchema, STRING, type ValueOf, withProperties } from "../schema.ts";
import type { CallContext, Tool } from "../tool.ts";
import type { GitSettings } from "./settings.ts";
import type { GitToolName, GitValues } from "./values.ts";

/** What the library needs besides a tool's own arguments. */
export interface Supervision {
  /** The call's cancellation. */
  signal: AbortSignal;
  /** Asks the user about a loss. */
  approve(loss: Loss, state: string): Promise<Approval>;
}

/** What a host gives to a call of a git tool. */
export interface GitContext extends CallContext, Supervision {
  /** The current settings. */
  settings: GitSettings;
  /** Opens the repository of a folder, which may be relative to the agent's. */
  open(folder: string): Promise<Repository>;
}

/** A git tool. */
export type GitTool = Tool<GitContext>;

/** What is particular to one git tool. */
export interface GitToolParts<Name extends GitToolName, Parameters extends ObjectSchema>
  extends Omit<Tool<GitContext, ValueOf<Parameters>, GitValues[Name]>, "run"> {
  /** Its name. */
  name: Name;
  /** Its own arguments. */
  parameters: Parameters;
  /** Calls the library. */
  run(repository: Repository, args: ValueOf<Parameters> & Supervision): Promise<GitValues[Name]>;
}

/** Makes a tool that runs in the repository which its `repo` argument names. */
export function gitTool<Name extends GitToolName, const Parameters extends ObjectSchema>(
  parts: GitToolParts<Name, Parameters>,
): GitTool {
  const tool: Tool<GitContext, ValueOf<Parameters> & { repo?: string }, GitValues[Name]> = {
    ...parts,
    parameters: withProperties(parts.parameters, { repo: STRING }),
    badArgumentsCode: "E_GIT_ARGUMENT",
    reach(args) {
      const { repo = ".", paths = [] } = args as { repo?: string; paths?: string[] };
      return [repo, ...paths.map((path) => isAbsolute(path) ? path : `${repo}/${path}`)];
    },
    run: async (args, { open, signal, approve }) =>
      await parts.run(await open(expandPath(args.repo ?? ".")), { ...args, signal, approve }),
  };
  return tool;
}
