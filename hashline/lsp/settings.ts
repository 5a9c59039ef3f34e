/** A language server that the built-in list lacks, or that replaces one of its entries. */
export interface CustomServer {
  /** The program and its arguments. The server must speak over standard input and output. */
  command: readonly string[];
  /** The file endings that it serves, such as `".rb"`, or whole names, such as `"Gemfile"`. */
  extensions: readonly string[];
  /** The protocol's name for the language. Defaults to the name that the server is listed under. */
  languageId?: string;
  /** Names of the files that mark a project's root. Defaults to the repository's root. */
  rootMarkers?: readonly string[];
  /** Sent with `initialize`. */
  initializationOptions?: unknown;
  /** Answers the server's `workspace/configuration` requests, by section. */
  settings?: Record<string, unknown>;
  /** Laid over the inherited environment. */
  env?: Record<string, string>;
}

/** How language servers are run. */
export interface LspSettings {
  /** Whether language servers are used at all. */
  lsp: boolean;
  /** Whether a write's result carries the errors that it introduced. */
  lspDiagnostics: boolean;
  /** How long a write's result waits for them, in milliseconds. */
  lspDiagnosticsWaitMs: number;
  /** How long one operation may take, loading included, in milliseconds. */
  lspTimeoutMs: number;
  /** How long a server may go unused before it is stopped, in milliseconds. */
  lspIdleMs: number;
  /** More servers, by name. They take precedence over the built-in ones. */
  lspServers: Record<string, CustomServer>;
}

/** The settings that apply unless others are given. */
export const DEFAULT_LSP_SETTINGS: Readonly<LspSettings> = {
  lsp: true,
  lspDiagnostics: true,
  lspDiagnosticsWaitMs: 1500,
  lspTimeoutMs: 60_000,
  lspIdleMs: 600_000,
  lspServers: {},
};
