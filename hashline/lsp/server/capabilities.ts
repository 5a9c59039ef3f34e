import type { ClientCapabilities, SymbolKind } from "vscode-languageserver-protocol";
import type { Launch } from "./launch.ts";

const symbolKind = { valueSet: Array.from({ length: 26 }, (_, i) => i + 1 as SymbolKind) };

/** What this client tells a server that it can do. */
export function clientCapabilities(launch: Launch): ClientCapabilities {
  return {
    // Offered a choice, some servers pick UTF-8.
    general: { positionEncodings: ["utf-16"] },
    window: { workDoneProgress: true },
    experimental: { serverStatusNotification: true },
    workspace: {
      applyEdit: true,
      configuration: true,
      workspaceFolders: true,
      didChangeWatchedFiles: { dynamicRegistration: true, relativePatternSupport: true },
      diagnostics: { refreshSupport: true },
      symbol: { symbolKind },
      fileOperations: { dynamicRegistration: true, willRename: true },
      workspaceEdit: {
        documentChanges: true,
        resourceOperations: ["create", "rename", "delete"],
        failureHandling: "transactional",
        normalizesLineEndings: true,
      },
    },
    textDocument: {
      synchronization: { didSave: true },
      // Without this typescript-language-server does not check every open file after each change.
      publishDiagnostics: launch.tsserver
        ? undefined
        : { versionSupport: true, dataSupport: true, relatedInformation: true },
      diagnostic: { dynamicRegistration: true },
      definition: { linkSupport: true },
      typeDefinition: { linkSupport: true },
      implementation: { linkSupport: true },
      references: {},
      completion: { completionItem: { labelDetailsSupport: true } },
      hover: { contentFormat: ["markdown", "plaintext"] },
      documentSymbol: { hierarchicalDocumentSymbolSupport: true, symbolKind },
      callHierarchy: {},
      rename: { prepareSupport: true },
      formatting: { dynamicRegistration: true },
      codeAction: {
        codeActionLiteralSupport: {
          codeActionKind: { valueSet: ["", "quickfix", "refactor", "source"] },
        },
        isPreferredSupport: true,
        disabledSupport: true,
        dataSupport: true,
        resolveSupport: { properties: ["edit"] },
      },
    },
  };
}
