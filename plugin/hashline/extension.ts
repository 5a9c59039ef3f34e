/**
 * How the syntax and language-server features join the `hashline` row.
 *
 * @module
 */
import type { Context } from "@deepseek-ai/cordis";
import type { ToolExecution } from "@deepseek-ai/dsh-tools";
import type { Check, Outliner, Workspace } from "../../hashline/mod.ts";
import type { Equipment } from "../host/agents.ts";
import type { EscalationArguments } from "../host/escalation.ts";
import type { Config } from "./config.ts";

/** What the row offers to its tools. */
export interface Toolkit {
  /** The row's context, for effects that must end on unload. */
  ctx: Context;
  /** The current settings. */
  settings(): Config;
  /** The calling agent's workspace, under the sandbox policy that the arguments have won. */
  workspace(exec: ToolExecution, args: EscalationArguments): Promise<Workspace>;
  /** Whether the calling agent has the `edit` tool, without which it may change nothing. */
  mayEdit(exec: ToolExecution): boolean;
  /** The outline of a document, if an extension can give it. */
  outliner: Outliner;
}

/** What a feature adds. Its tools are offered anew whenever the settings change. */
export interface Extension extends Equipment {
  /** The check to run after this call's writes, if any. */
  check?(exec: ToolExecution): Check | undefined;
  /** Serves `outline` and `symbol`. */
  outliner?: Outliner;
  /** Told after the settings have changed. */
  onSettingsChange?(current: Config, previous: Config): void;
}
