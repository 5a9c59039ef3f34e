/**
 * The file tools: read, search and edit by anchor, by syntax and through language servers.
 * Importing them loads none of the libraries.
 *
 * @module
 */
import { editTool } from "./edit.ts";
import { grepTool } from "./grep.ts";
import { lspTool } from "./lsp/lsp.ts";
import { readPagesTool, readTool } from "./read.ts";
import type { HashlineSettings } from "./settings.ts";
import { astEditTool } from "./syntax/ast_edit.ts";
import { astGrepTool } from "./syntax/ast_grep.ts";
import type { HashlineTool } from "./tool.ts";
import { undoTool } from "./undo.ts";
import { writeTool } from "./write.ts";

export { HashlineServices, type HostCall } from "./services.ts";
export { HASHLINE_SETTINGS, type HashlineSettings } from "./settings.ts";
export type { HashlineContext, HashlineTool } from "./tool.ts";

/** The tools that the settings switch on, in the order in which they are offered. */
export function hashlineTools({ ast, lsp }: Pick<HashlineSettings, "ast" | "lsp">): HashlineTool[] {
  return [
    ast ? readTool : readPagesTool,
    grepTool,
    editTool,
    writeTool,
    undoTool,
    ...ast ? [astGrepTool, astEditTool] : [],
    ...lsp ? [lspTool] : [],
  ];
}

/** Every file tool. */
export const HASHLINE_TOOLS: readonly HashlineTool[] = hashlineTools({ ast: true, lsp: true });

/** What the model must know of rows and anchors, for its system prompt. */
export function hashlineGuidance({ separator, lineNumbers }: HashlineSettings): string {
  const [bare, numbered] = [`anchor${separator}text`, `anchor:line${separator}text`];
  const row = { auto: `${bare} or ${numbered}`, all: numbered, none: bare }[lineNumbers];
  return `Use read, grep and edit, not the shell, on files. A row is ${row}. ` +
    "Anchors follow their lines, so never reread to make or check an edit. " +
    "Put all reads, or edits to all files, in one call.";
}
