import type { Confinement } from "../../hashline/lsp/mod.ts";
import type { Check, Workspace, WorkspaceOptions } from "../../hashline/mod.ts";
import { LspService } from "./lsp/service.ts";
import { REMEDIES } from "./remedies.ts";
import type { HashlineSettings } from "./settings.ts";
import { SyntaxService } from "./syntax/service.ts";
import { formatFindings } from "./text.ts";
import type { HashlineContext } from "./tool.ts";

/** What only the host knows about one call. */
export interface HostCall {
  /** Where and as whom the call works, and how large its result may be. */
  workspace: Omit<
    WorkspaceOptions,
    "settings" | "checks" | "outliner" | "stringFinder" | "remedies"
  >;
  /** The same object in all of one agent's calls. */
  caller: object;
  /** Whether the agent may change files. */
  mayEdit: boolean;
  /** Whether a program takes the value, rather than the model its text. */
  forProgram?: boolean;
  /** How to start language servers; by default as the workspace starts programs. */
  confinement?: Confinement;
}

/** What the file tools keep between calls: parsers and language servers. A host needs one. */
export class HashlineServices {
  readonly #settings: () => HashlineSettings;
  readonly #syntax: SyntaxService;
  readonly #lsp: LspService;

  /** Creates the services, which read `settings` on each use. Nothing is loaded or started yet. */
  constructor(settings: () => HashlineSettings) {
    this.#settings = settings;
    this.#syntax = new SyntaxService(settings);
    this.#lsp = new LspService(settings);
  }

  /** Makes the context of one call. */
  async open(call: HostCall): Promise<HashlineContext> {
    const { caller, mayEdit, forProgram = false, confinement } = call;
    const { Workspace } = await import("../../hashline/mod.ts");
    const settings = this.#settings();
    const { checks = [], ...syntaxHooks } = this.#syntax.hooks();
    const askServers: Check = async (files, _signal, removed) =>
      await this.#lsp.clientOf(caller)?.check(workspace, files, { ...confinement, removed }) ?? {};
    const workspace: Workspace = new Workspace({
      ...call.workspace,
      ...syntaxHooks,
      settings,
      remedies: REMEDIES,
      checks: [...checks, askServers],
    });
    const lsp = { connect: () => this.#lsp.connect(caller), confinement };
    return { settings, workspace, mayEdit, forProgram, syntax: this.#syntax, lsp };
  }

  /** Whether a language server has yet to report on one of an agent's writes. */
  awaitsErrors(caller: object): boolean {
    return this.#lsp.clientOf(caller)?.awaitsErrors ?? false;
  }

  /** The errors that have arrived since their write's result, to add to any later one. */
  async lateErrors({ workspace, lsp, settings }: HashlineContext): Promise<string> {
    const client = await lsp.connect();
    return formatFindings(await client.late(workspace), settings);
  }

  /** Stops what the new settings have switched off or replaced. */
  onSettingsChange(current: HashlineSettings, previous: HashlineSettings): void {
    this.#syntax.onSettingsChange(current, previous);
    this.#lsp.onSettingsChange();
  }

  /** Stops the parsers and the language servers. */
  async close(): Promise<void> {
    await Promise.all([this.#syntax.close(), this.#lsp.close()]);
  }
}
