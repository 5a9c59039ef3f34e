/**
 * The file tools' settings.
 *
 * @module
 */
import Schema from "@deepseek-ai/schemastery";
import type { LspSettings } from "../../hashline/lsp/settings.ts";
import { DEFAULT_SETTINGS, type RowSettings } from "../../hashline/settings.ts";
import { LSP_FIELDS } from "./lsp/settings.ts";
import { SYNTAX_FIELDS, type SyntaxSettings } from "./syntax/settings.ts";

/** The file tools' settings. Each change applies to the next call. */
export type HashlineSettings =
  & RowSettings
  & { foldOverBytes: number }
  & SyntaxSettings
  & LspSettings;

/** Validates the settings and fills in their defaults. */
export const HASHLINE_SETTINGS: Schema<Partial<HashlineSettings>, HashlineSettings> = Schema.object(
  {
    anchors: Schema.union(["distinct", "short"]).default(DEFAULT_SETTINGS.anchors)
      .description("The anchors of new conversations. A mistyped short one can hit another line."),
    lineNumbers: Schema.union(["auto", "all", "none"]).default(DEFAULT_SETTINGS.lineNumbers)
      .description(
        "Which rows carry their line number. auto skips those that follow from the row above.",
      ),
    // A letter, digit, colon or angle bracket there could be taken for a part of the marker.
    separator: Schema.string().pattern(/^(?![\w<>]|:$|:\d)[^\r\n]{1,4}$/)
      .default(DEFAULT_SETTINGS.separator)
      .description("One to four characters between a row's marker and its text."),
    outputFormat: Schema.union(["text", "json"]).default(DEFAULT_SETTINGS.outputFormat)
      .description("How the model reads results. JSON costs several times the tokens."),
    contextLines: Schema.natural().max(20).default(DEFAULT_SETTINGS.contextLines)
      .description("Unchanged lines shown around each change."),
    foldOverBytes: Schema.natural().max(2 ** 27).default(16_000)
      .description("A larger file is read as its first lines and its outline; 0 is off."),
    ...SYNTAX_FIELDS,
    ...LSP_FIELDS,
  },
) as Schema<Partial<HashlineSettings>, HashlineSettings>;
