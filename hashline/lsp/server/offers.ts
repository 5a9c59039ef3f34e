import type {
  DiagnosticRegistrationOptions,
  DidChangeWatchedFilesRegistrationOptions,
  FileOperationRegistrationOptions,
  Registration,
  RegistrationParams,
  ServerCapabilities,
  UnregistrationParams,
} from "vscode-languageserver-protocol";
import type { Connection } from "./connection.ts";
import { matchesGlob, selects } from "./document_selector.ts";
import { toPath } from "./positions.ts";

/** The capability by which a server offers each request. */
const PROVIDERS = {
  "textDocument/definition": "definitionProvider",
  "textDocument/typeDefinition": "typeDefinitionProvider",
  "textDocument/implementation": "implementationProvider",
  "textDocument/references": "referencesProvider",
  "textDocument/completion": "completionProvider",
  "completionItem/resolve": "completionProvider",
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
export type Method = keyof typeof PROVIDERS | "workspace/willRenameFiles";

/** What a server offers: what it declared at the start, and what it has registered since. */
export class Offers {
  declared: ServerCapabilities = {};
  /** Told of each folder that the server wants watched. */
  onWatch: (folder: string) => void = () => {};
  /** Told whenever the server registers or withdraws something. */
  onChange: () => void = () => {};
  readonly #registrations = new Map<string, Registration>();

  constructor(connection: Connection) {
    connection.onRequest<RegistrationParams>("client/registerCapability", ({ registrations }) => {
      for (const registration of registrations) this.#register(registration);
      this.onChange();
    });
    connection.onRequest<UnregistrationParams>("client/unregisterCapability", (params) => {
      // The misspelling is the protocol's.
      for (const { id } of params.unregisterations) this.#registrations.delete(id);
      this.onChange();
    });
  }

  /** The options with which the server offers a request, or `undefined` if it does not. */
  get<Options = object>(method: Method): Partial<Options> | undefined {
    const registered = [...this.#registrations.values()].find((it) => it.method === method);
    const offer = registered ? registered.registerOptions ?? true : this.#declaration(method);
    return offer === true ? {} : offer || undefined;
  }

  /**
   * The identifier of each provider of diagnostics that selects a file. A server may have several,
   * such as one for syntax and one for types.
   */
  diagnosticProviders(path: string, languageId: string | undefined): (string | undefined)[] {
    const registered = [...this.#registrations.values()]
      .filter(({ method }) => method === "textDocument/diagnostic")
      .map(({ registerOptions }) => registerOptions ?? {});
    const { diagnosticProvider } = this.declared;
    const providers: Partial<DiagnosticRegistrationOptions>[] = [
      ...diagnosticProvider ? [diagnosticProvider] : [],
      ...registered,
    ];
    const selecting = providers.filter(({ documentSelector }) => {
      return !documentSelector || selects(documentSelector, path, languageId);
    });
    return [...new Set(selecting.map(({ identifier }) => identifier))];
  }

  /** Whether the server can say which imports a move of this file would break. */
  fixesImportsOf(path: string): boolean {
    const offer = this.get<FileOperationRegistrationOptions>("workspace/willRenameFiles");
    return offer?.filters?.some(({ scheme, pattern: { glob, matches } }) => {
      return (scheme ?? "file") === "file" && matches !== "folder" && matchesGlob(glob, path);
    }) ?? false;
  }

  #declaration(method: Method): unknown {
    return method === "workspace/willRenameFiles"
      ? this.declared.workspace?.fileOperations?.willRename
      : this.declared[PROVIDERS[method]];
  }

  #register(registration: Registration): void {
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
}
