/**
 * The settings of the `md-fix-tables` row.
 *
 * @module
 */
import Schema from "@deepseek-ai/schemastery";
import { DEFAULT_OPTIONS, type LayoutOptions } from "../../fix_tables/options.ts";

/** The settings of the `md-fix-tables` row. Each change applies to the next call. */
export interface TablesSettings extends LayoutOptions {
  /** Whether the row does anything. */
  enabled: boolean;
  /** Which tables are aligned: those that a call changed or added, or all in its files. */
  scope: "touched" | "file";
  /** The tools whose files are aligned. `edit` stands for `ast_edit`, `lsp` and `apply_patch` too. */
  tools: string[];
  /** The endings of the names of Markdown files, in any case. */
  extensions: string[];
  /** When to tell the model. `always` also names files that were already aligned. */
  report: "changed" | "always" | "never";
  /** Whether the system prompt says that tables are aligned. */
  prompt: boolean;
  /** The longest report line. */
  maxReportChars: number;
  /** Larger files are left alone. */
  maxFileBytes: number;
  /** The folder for relative paths and for `command`. Empty means the session's. */
  cwd: string;
  /** A program that fixes a file in place, instead of the built-in fixer. Empty means none. */
  command: string;
  /** The program's arguments. The file's path follows them. */
  commandArgs: string[];
  /** How long the program may take over one file. */
  timeoutMs: number;
}

function integer(min: number, max: number, initial: number, description: string) {
  return Schema.number().step(1).min(min).max(max).default(initial).description(description);
}

function list(initial: string[], description: string) {
  return Schema.array(Schema.string()).default(initial).description(description);
}

/** Validates the settings and fills in their defaults. */
export const TABLES_SETTINGS: Schema<Partial<TablesSettings>, TablesSettings> = Schema.object({
  enabled: Schema.boolean().default(true).description("Align tables after a file is written."),
  scope: Schema.union(["touched", "file"] as const).default("touched")
    .description("Align the tables that a call changed or added, or all in the file."),
  tools: list(["write", "edit"], "The tools whose files are aligned."),
  extensions: list([".md", ".markdown"], "The endings of Markdown files' names."),
  report: Schema.union(["changed", "always", "never"] as const).default("changed")
    .description("When to tell the model."),
  prompt: Schema.boolean().default(true).description("Mention it in the system prompt."),
  maxReportChars: integer(20, 10_000, 400, "Characters in the report line."),
  maxFileBytes: integer(1, 400_000_000, 2 * 1024 * 1024, "Larger files are left alone."),
  cwd: Schema.string().default("").description("Folder for relative paths; empty: the session's."),
  command: Schema.string().default("").description("An external fixer; empty: the built-in one."),
  commandArgs: list([], "The external fixer's arguments, before the file's path."),
  timeoutMs: integer(1, 3_600_000, 15_000, "Milliseconds for the external fixer."),
  maxCol: integer(3, 1_000_000, DEFAULT_OPTIONS.maxCol, "A cell this wide widens no column."),
  shrink: Schema.boolean().default(DEFAULT_OPTIONS.shrink).description("Let columns narrow."),
  repair: Schema.boolean().default(DEFAULT_OPTIONS.repair)
    .description("Complete a header or delimiter row that is shorter than the other."),
});

/** Whether a file's name ends in one of `extensions`, in any case. Their dots may be left out. */
export function isMarkdown(path: string, extensions: readonly string[]): boolean {
  const name = path.toLowerCase();
  return extensions.some((extension) =>
    name.endsWith(`.${extension.replace(/^\./, "").toLowerCase()}`)
  );
}

/** These write as `edit` does. Their arguments name what to search, not what they changed. */
export const EDITS_BY_OTHER_NAMES: readonly string[] = ["ast_edit", "lsp"];

/** Whether a tool's files are aligned. Undo restores exact bytes, whatever `tools` says. */
export function alignsWritesOf(tool: string, { enabled, tools }: TablesSettings): boolean {
  if (!enabled || tool === "undo_last_edit") return false;
  return tools.includes(tool) || (EDITS_BY_OTHER_NAMES.includes(tool) && tools.includes("edit"));
}
