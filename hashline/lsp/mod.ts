/**
 * Navigation, rename and diagnostics from language servers, by anchor and name.
 *
 * A process keeps one {@linkcode LanguageServers}, and each agent one {@linkcode LspClient}.
 *
 * @module
 */

export { LspError, type LspErrorCode } from "./errors.ts";
export { type Confinement, LanguageServers } from "./language_servers.ts";
export { LspClient, type LspClientOptions } from "./lsp_client.ts";
export type { LspRemedies } from "./remedies.ts";
export {
  LSP_OPERATIONS,
  type LspAnswer,
  type LspChange,
  type LspOperation,
  type LspRequest,
  type LspResult,
} from "./results.ts";
export { type CustomServer, DEFAULT_LSP_SETTINGS, type LspSettings } from "./settings.ts";
