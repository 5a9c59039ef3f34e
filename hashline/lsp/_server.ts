import { basename } from "node:path";
import type {
  ApplyWorkspaceEditParams,
  ConfigurationParams,
  DidChangeWatchedFilesRegistrationOptions,
  InitializeParams,
  InitializeResult,
  Registration,
  RegistrationParams,
  ServerCapabilities,
  UnregistrationParams,
  WorkspaceEdit,
} from "vscode-languageserver-protocol";
import type { Spawn } from "../../support/spawn.ts";
import { clientCapabilities } from "./_capabilities.ts";
import type { Language, Launch } from "./_catalog.ts";
import { Connection, unsupported } from "./_connection.ts";
import { Diagnostics } from "./_diagnostics.ts";
import { Documents } from "./_documents.ts";
import { PROTOCOL_LINE_BREAKS, toPath, toUri } from "./_positions.ts";
import { Progress } from "./_progress.ts";
import { LspError } from "./errors.ts";

/** The capability by which a server offers each request. */
const PROVIDERS = {
  "textDocument/definition": "definitionProvider",
  "textDocument/typeDefinition": "typeDefinitionProvider",
  "textDocument/implementation": "implementationProvider",
  "textDocument/references": "referencesProvider",
  "textDocument/hover": "hoverProvider",
  "textDocument/documentSymbol": "documentSymbolProvider",
  "textDocument/prepareCallHierarchy": "callHierarchyProvider",
  "callHierarchy/incomingCalls": "callHierarchyProvider",
  "textDocument/diagnostic": "diagnosticProvider",
  "textDocument/prepareRename": "renameProvider",
  "textDocument/rename": "renameProvider",
  "textDocument/codeAction": "codeActionProvider",
  "codeAction/resolve": "codeActionProvider",
  "textDocument/formatting": "documentFormattingProvider",
  "workspace/symbol": "workspaceSymbolProvider",
  "workspace/executeCommand": "executeCommandProvider",
} as const satisfies Record<string, keyof ServerCapabilities>;

/** A request that servers may offer. */
export type Method = keyof typeof PROVIDERS;

/** One running language server: what it offers, what it has been told, and what it has said. */
export class Server {
  readonly launch: Launch;
  readonly connection: Connection;
  readonly documents: Documents;
  readonly progress: Progress;
  readonly diagnostics: Diagnostics;
  /** What ends a line in this server's positions. */
  readonly lineBreaks: RegExp;
  capabilities: ServerCapabilities = {};
  /** Takes the edits that the server asks for during a command. At other times they are refused. */
  onEdit: ((edit: WorkspaceEdit) => Promise<void>) | undefined;
  /** Told of each folder outside the project that the server wants watched. */
  onWatch: (folder: string) => void = () => {};
  readonly #root: string;
  readonly #registrations = new Map<string, Registration>();

  /** Starts the process. Call {@linkcode initialize} next. */
  constructor(launch: Launch, language: Language, root: string, spawn: Spawn) {
    this.launch = launch;
    this.#root = root;
    this.lineBreaks = launch.lineBreaks ?? PROTOCOL_LINE_BREAKS;
    this.connection = new Connection(launch, root, spawn);
    this.documents = new Documents(this, language);
    this.progress = new Progress(this.connection, launch);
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
    this.capabilities = capabilities;
    this.connection.notify("initialized", {});
    // pyright waits for this before it asks for its settings and reads the project.
    const settings = this.launch.settings ?? {};
    this.connection.notify("workspace/didChangeConfiguration", { settings });
  }

  /** The options with which the server offers a request, or `undefined` if it does not. */
  offer<Options = object>(method: Method): Partial<Options> | undefined {
    const registered = [...this.#registrations.values()].find((it) => it.method === method);
    const offer = registered
      ? registered.registerOptions ?? true
      : this.capabilities[PROVIDERS[method]];
    return offer === true ? {} : offer || undefined;
  }

  /** Makes a request. An empty answer from a server that is still at work is not taken as final. */
  async ask<Result>(method: Method, params: unknown, signal: AbortSignal): Promise<Result | null> {
    await this.progress.started(signal);
    const ask = () => this.connection.request<Result | null>(method, params, signal);
    // Formatting may be registered at any moment, so for that the server's own refusal decides.
    if (!this.offer(method) && method !== "textDocument/formatting") {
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
    connection.onRequest<RegistrationParams>("client/registerCapability", ({ registrations }) => {
      for (const registration of registrations) {
        this.#registrations.set(registration.id, registration);
        const { watchers = [] }: Partial<DidChangeWatchedFilesRegistrationOptions> =
          registration.registerOptions ?? {};
        for (const { globPattern } of watchers) {
          if (typeof globPattern === "string") continue;
          const { baseUri } = globPattern;
          const folder = toPath(typeof baseUri === "string" ? baseUri : baseUri.uri);
          if (folder) this.onWatch(folder);
        }
      }
    });
    connection.onRequest<UnregistrationParams>("client/unregisterCapability", (params) => {
      // The misspelling is the protocol's.
      for (const { id } of params.unregisterations) this.#registrations.delete(id);
    });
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
