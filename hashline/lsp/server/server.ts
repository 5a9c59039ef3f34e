import { basename } from "node:path";
import type {
  ApplyWorkspaceEditParams,
  ConfigurationParams,
  InitializeParams,
  InitializeResult,
  WorkspaceEdit,
} from "vscode-languageserver-protocol";
import type { Spawn } from "../../../support/spawn.ts";
import { LspError } from "../errors.ts";
import { clientCapabilities } from "./capabilities.ts";
import { Connection, unsupported } from "./connection.ts";
import { Diagnostics } from "./diagnostics.ts";
import { Documents, type LanguageOf } from "./documents.ts";
import type { Launch } from "./launch.ts";
import { type Method, Offers } from "./offers.ts";
import { PROTOCOL_LINE_BREAKS, toUri } from "./positions.ts";
import { Progress } from "./progress.ts";

/** One running language server: what it offers, what it has been told, and what it has said. */
export class Server {
  readonly launch: Launch;
  readonly connection: Connection;
  readonly offers: Offers;
  readonly documents: Documents;
  readonly progress: Progress;
  readonly diagnostics: Diagnostics;
  /** What ends a line in this server's positions. */
  readonly lineBreaks: RegExp;
  /** Takes the edits that the server asks for during a command. At other times they are refused. */
  onEdit: ((edit: WorkspaceEdit) => Promise<void>) | undefined;
  readonly #root: string;

  /** Starts the process. Call {@linkcode initialize} next. */
  constructor(launch: Launch, languageOf: LanguageOf, root: string, spawn: Spawn) {
    this.launch = launch;
    this.#root = root;
    this.lineBreaks = launch.lineBreaks ?? PROTOCOL_LINE_BREAKS;
    this.connection = new Connection(launch, root, spawn);
    this.offers = new Offers(this.connection);
    this.progress = new Progress(this.connection, launch);
    this.documents = new Documents(this, languageOf);
    this.diagnostics = new Diagnostics(this);
    this.#answerRequests();
  }

  /** Shakes hands. */
  async initialize(): Promise<void> {
    const { capabilities } = await this.connection.request<InitializeResult>(
      "initialize",
      {
        // A sandbox may hide our process, and a server that cannot find it would leave.
        processId: null,
        clientInfo: { name: "dsh-handtools" },
        locale: "en",
        rootUri: toUri(this.#root),
        rootPath: this.#root,
        workspaceFolders: this.#folders(),
        capabilities: clientCapabilities(this.launch),
        initializationOptions: this.launch.initializationOptions,
      } satisfies InitializeParams,
    );
    const { positionEncoding = "utf-16" } = capabilities;
    if (positionEncoding !== "utf-16") {
      throw new LspError(
        "E_LSP_UNSUPPORTED",
        `${this.launch.name} counts columns in ${positionEncoding}, which was not offered.`,
      );
    }
    this.offers.declared = capabilities;
    this.connection.notify("initialized", {});
    // pyright waits for this before it asks for its settings and reads the project.
    const settings = this.launch.settings ?? {};
    this.connection.notify("workspace/didChangeConfiguration", { settings });
  }

  /** Makes a request. An empty answer from a server that is still at work is not taken as final. */
  async ask<Result>(method: Method, params: unknown, signal: AbortSignal): Promise<Result | null> {
    await this.progress.started(signal);
    const ask = () => this.connection.request<Result | null>(method, params, signal);
    // Formatting may be registered at any moment, so for that the server's own refusal decides.
    if (!this.offers.get(method) && method !== "textDocument/formatting") {
      throw unsupported(this.launch.name, method);
    }
    const result = await ask() ?? null;
    const empty = result === null || Array.isArray(result) && result.length === 0;
    if (!empty || !this.progress.busy || method === "workspace/executeCommand") return result;
    await this.progress.idle(signal);
    return await ask() ?? null;
  }

  /** Waits until a search would cover the project and every open file. */
  async loaded(path: string, signal: AbortSignal): Promise<void> {
    await this.progress.started(signal);
    await this.diagnostics.parsed(path, signal);
    await this.progress.idle(signal);
  }

  #folders() {
    return [{ uri: toUri(this.#root), name: basename(this.#root) }];
  }

  #answerRequests(): void {
    const { connection } = this;
    connection.onRequest("workspace/workspaceFolders", () => this.#folders());
    connection.onRequest("window/showMessageRequest", () => null);
    // After a refactoring, typescript-language-server asks the editor to offer a rename.
    connection.onRequest("_typescript.rename", () => null);
    connection.onRequest<ConfigurationParams>(
      "workspace/configuration",
      ({ items }) => items.map(({ section }) => lookUp(this.launch.settings ?? {}, section)),
    );
    connection.onRequest<ApplyWorkspaceEditParams>("workspace/applyEdit", async ({ edit }) => {
      try {
        if (!this.onEdit) return { applied: false, failureReason: "No edit was asked for." };
        await this.onEdit(edit);
        return { applied: true };
      } catch (error) {
        return { applied: false, failureReason: (error as Error).message };
      }
    });
  }
}

/** A section of the settings, named by a dotted path. */
function lookUp(settings: Record<string, unknown>, section: string | undefined): unknown {
  if (!section) return settings;
  return settings[section] ?? section.split(".")
    .reduce<unknown>((value, key) => (value as Record<string, unknown>)?.[key], settings) ??
    null;
}
