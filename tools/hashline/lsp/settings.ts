/**
 * The language-server keys of the file tools' settings.
 *
 * @module
 */
import Schema from "@deepseek-ai/schemastery";
import { DEFAULT_LSP_SETTINGS, type LspSettings } from "../../../hashline/lsp/settings.ts";

function milliseconds(key: `lsp${"DiagnosticsWait" | "Timeout" | "Idle"}Ms`, min: number) {
  return Schema.number().step(1).min(min).max(86_400_000).default(DEFAULT_LSP_SETTINGS[key]);
}

/** The schema of each key, to be spread into the whole schema. */
export const LSP_FIELDS: { [Key in keyof LspSettings]: Schema<LspSettings[Key]> } = {
  lsp: Schema.boolean().default(DEFAULT_LSP_SETTINGS.lsp)
    .description("Offer the lsp tool, and run language servers for it."),
  lspDiagnostics: Schema.boolean().default(DEFAULT_LSP_SETTINGS.lspDiagnostics)
    .description("Report the errors that a write introduces, while a server is running."),
  lspDiagnosticsWaitMs: milliseconds("lspDiagnosticsWaitMs", 0)
    .description("Milliseconds that a write waits for those errors."),
  lspTimeoutMs: milliseconds("lspTimeoutMs", 100)
    .description("Milliseconds for one operation, loading the project included."),
  lspIdleMs: milliseconds("lspIdleMs", 100)
    .description("Milliseconds without use after which a server is stopped."),
  lspServers: Schema.dict(Schema.object({
    command: Schema.array(Schema.string()).min(1).required(),
    extensions: Schema.array(Schema.string()).min(1).required(),
    languageId: Schema.string(),
    rootMarkers: Schema.array(Schema.string()),
    initializationOptions: Schema.any(),
    settings: Schema.dict(Schema.any()),
    env: Schema.dict(Schema.string()),
  })).default({}).description(
    "More servers, by name. They come before the built-in ones.",
  ) as Schema<
    LspSettings["lspServers"]
  >,
};
