import type { Workspace } from "../../workspace.ts";
import type { LanguageServers, Sandbox } from "../language_servers.ts";
import type { LspRemedies } from "../remedies.ts";

/** What one call works with. */
export interface Scope {
  workspace: Workspace;
  servers: LanguageServers;
  sandbox: Sandbox;
  remedies: LspRemedies;
  /** The files that the agent has written, by absolute path. */
  written: ReadonlySet<string>;
}
