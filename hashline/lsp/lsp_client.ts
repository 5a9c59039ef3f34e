import { realpathSync } from "node:fs";
import type { Findings, WrittenFile } from "../hooks.ts";
import { showProblems } from "../problems.ts";
import type { ChangeResult } from "../results.ts";
import type { Workspace } from "../workspace.ts";
import { LspError } from "./errors.ts";
import { Followup } from "./errors_after_write/followup.ts";
import { OpenErrors } from "./errors_after_write/open_errors.ts";
import { groupBy } from "../group_by.ts";
import type { Confinement, LanguageServers } from "./language_servers.ts";
import { answer } from "./operations/answer.ts";
import { change } from "./operations/change.ts";
import type { Project } from "./project/project.ts";
import { DEFAULT_LSP_REMEDIES, type LspRemedies } from "./remedies.ts";
import { isChange, isRename, LSP_OPERATIONS, type LspRequest, type LspResult } from "./results.ts";

/** Seeking a symbol takes time in proportion to its length times the file's. */
const MAX_SYMBOL_CHARACTERS = 1000;

const WITHOUT_SYMBOL = ["diagnostics", "symbols", "code_actions", "format", "rename_file"];

/** How a client words its messages. */
export interface LspClientOptions {
  /** The next steps that messages propose, for a host whose tools have names of their own. */
  remedies?: Partial<LspRemedies>;
}

/**
 * One agent's use of language servers. It remembers which errors the agent has yet to be told of;
 * the servers themselves are shared.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 * import { Workspace } from "../workspace.ts";
 * import { LanguageServers } from "./language_servers.ts";
 *
 * const servers = new LanguageServers();
 * const client = new LspClient(servers);
 * const workspace: Workspace = new Workspace({
 *   checks: [(files) => client.check(workspace, files)],
 * });
 * const result = await client.request(workspace, {
 *   operation: "hover",
 *   path: "support/coded_error.ts",
 *   symbol: "CodedError",
 * });
 * await servers.close();
 *
 * assert.ok(result.kind === "answer" && result.text?.startsWith("class CodedError"));
 * ```
 */
export class LspClient {
  readonly #servers: LanguageServers;
  readonly #remedies: LspRemedies;
  readonly #written = new Set<string>();
  readonly #openErrors = new Map<string, OpenErrors>();
  readonly #followups = new Map<Project, Followup>();
  readonly #settled = new WeakMap<Project, Followup>();

  /** Creates a client. Nothing starts before the first request. */
  constructor(servers: LanguageServers, options: LspClientOptions = {}) {
    this.#remedies = { ...DEFAULT_LSP_REMEDIES, ...options.remedies };
    this.#servers = servers;
  }

  /**
   * Asks a question or makes a change, starting the server if need be. The workspace's signal
   * cancels it.
   *
   * @param confinement How to start servers; by default as the workspace starts programs.
   * @throws {LspError} If the server cannot answer, or its change cannot be applied whole.
   * @throws {Refusal} If the workspace refuses the file, the anchor or the write.
   */
  async request(
    workspace: Workspace,
    request: LspRequest,
    confinement: Confinement = { spawn: workspace.spawn },
  ): Promise<LspResult> {
    validate(request, this.#remedies);
    const { operation, path, anchor } = request;
    if (!path && anchor && needsFile(request)) {
      const { document } = await workspace.locate(undefined, anchor);
      request = { ...request, path: document.path };
    }
    const sandbox = { ...confinement, folder: realpathSync.native(workspace.root) };
    const scope = {
      workspace,
      servers: this.#servers,
      sandbox,
      remedies: this.#remedies,
      written: this.#written,
    };
    if (isChange(request)) {
      const { newName } = request;
      const named = isRename(request) && { newName };
      return { kind: "change", operation, ...named, ...await change(scope, request) };
    }
    const found = await answer(scope, request);
    const late = await this.late(workspace);
    const notices = [...found.notices, ...late.notices];
    return { kind: "answer", operation, ...found, ...late, notices };
  }

  /**
   * For a workspace's `checks`: finds the errors that a write introduced, in the written files and
   * in those most likely to depend on them. It starts no server, and waits no longer than
   * `lspDiagnosticsWaitMs`; what is unknown by then is said to be so, and comes later.
   *
   * @param options The `policy` that requests were given, and the files that the write `removed`.
   */
  async check(
    workspace: Pick<Workspace, "root" | "signal">,
    files: readonly WrittenFile[],
    { policy, removed = [] }: Pick<Confinement, "policy"> & { removed?: readonly string[] } = {},
  ): Promise<Findings> {
    for (const { path } of files) this.#written.add(path);
    const { lspDiagnosticsWaitMs } = this.#servers.settings();
    if (!this.#enabled()) return {};
    const sandbox = { policy, folder: realpathSync.native(workspace.root) };
    const projectOf = (path: string) => this.#servers.running(path, sandbox);
    const written = groupBy(files, ({ path }) => projectOf(path));
    const gone = groupBy([...removed, ...files.flatMap((file) => file.movedFrom ?? [])], projectOf);
    const changed = new Set([...written.keys(), ...gone.keys()]);
    for (const project of changed) {
      if (!project) continue;
      this.#followupOf(project, sandbox.folder).add(
        written.get(project) ?? [],
        gone.get(project) ?? [],
      );
    }
    return await this.#collect(
      (project) => changed.has(project) ? lspDiagnosticsWaitMs : undefined,
      workspace.signal,
    );
  }

  /** Whether {@linkcode late} may have something to tell, now or later. */
  get awaitsErrors(): boolean {
    return this.#followups.size > 0;
  }

  /** The errors that have arrived since their write's result. Each is told once, while current. */
  async late(
    workspace: Workspace,
  ): Promise<Pick<ChangeResult, "problems" | "totalProblems" | "notices">> {
    if (!this.awaitsErrors || !this.#enabled()) return { problems: [], notices: [] };
    const { problems, notices } = await this.#collect(() => undefined, workspace.signal);
    const shown = await showProblems(workspace, problems);
    return { ...shown, notices: [...notices, ...shown.notices] };
  }

  /** The followup that takes further writes to a project. */
  #followupOf(project: Project, root: string): Followup {
    const current = this.#followups.get(project);
    if (current && !current.settled) return current;
    // A project lasts no longer than its server, but the errors in its files do.
    const key = `${project.language.name} ${project.root}`;
    const openErrors = this.#openErrors.get(key) ?? new OpenErrors();
    this.#openErrors.set(key, openErrors);
    const writer = { root, remedies: this.#remedies, openErrors };
    const followup = new Followup(project, writer, this.#settled.get(project));
    this.#followups.set(project, followup);
    return followup;
  }

  /** Whether writes are checked. If not, what is outstanding is dropped. */
  #enabled(): boolean {
    const { lsp, lspDiagnostics } = this.#servers.settings();
    if (lsp && lspDiagnostics) return true;
    for (const followup of this.#followups.values()) followup.cancel();
    this.#followups.clear();
    return false;
  }

  async #collect(
    waitFor: (project: Project) => number | undefined,
    signal: AbortSignal | undefined,
  ): Promise<Required<Findings>> {
    const findings = await Promise.all([...this.#followups].map(async ([project, followup]) => {
      const found = await followup.collect(waitFor(project), signal);
      if (followup.settled) this.#settled.set(project, followup);
      if (this.#followups.get(project)?.settled) this.#followups.delete(project);
      return found;
    }));
    return {
      problems: findings.flatMap(({ problems = [] }) => problems),
      compiled: findings.flatMap(({ compiled = [] }) => compiled),
      notices: findings.flatMap(({ notices = [] }) => notices),
    };
  }
}

/** Whether a request is about one file, and cannot be about the whole workspace. */
function needsFile({ operation, symbol }: LspRequest): boolean {
  return operation !== "diagnostics" && !(operation === "symbols" && symbol);
}

function validate(request: LspRequest, remedies: LspRemedies): void {
  const { operation, path, anchor, symbol, newName, skip = 0 } = request;
  const refuse = (message: string) => new LspError("E_LSP_ARGUMENT", message);
  if (!LSP_OPERATIONS.includes(operation)) {
    const known = LSP_OPERATIONS.join(", ");
    throw refuse(`${JSON.stringify(operation)} is not an operation. Use one of ${known}.`);
  }
  if (!Number.isInteger(skip) || skip < 0) throw refuse(`skip is ${skip}. Give 0 or more.`);
  if (!path && !anchor && needsFile(request)) {
    const remedy = operation === "symbols" ? remedies.giveFileOrSymbol : remedies.giveFile;
    throw refuse(`${operation} needs a file. ${remedy}`);
  }
  if (!symbol && !WITHOUT_SYMBOL.includes(operation)) {
    throw refuse(`${operation} needs a symbol. Give the name as it is written on the line.`);
  }
  if (symbol && symbol.length > MAX_SYMBOL_CHARACTERS) {
    throw refuse(
      `symbol has over ${MAX_SYMBOL_CHARACTERS} characters. Give a name, or an anchor alone.`,
    );
  }
  if (!newName && isRename({ operation })) {
    throw refuse(`${operation} needs a new name. ${remedies.giveNewName}`);
  }
}
