/**
 * The syntax keys of the file tools' settings.
 *
 * @module
 */
import Schema from "@deepseek-ai/schemastery";
import { LANGUAGE_NAMES } from "../../../hashline/syntax/languages/names.ts";

/** The syntax settings. Each change applies to the next call. */
export interface SyntaxSettings {
  /** Whether anything is parsed. */
  ast: boolean;
  /** Languages to leave alone. */
  astDisabledLanguages: string[];
  /** Further tree-sitter grammars. */
  astGrammars: { name: string; path: string; extensions: string[] }[];
}

/** The schema of each key, to be spread into the whole schema. */
export const SYNTAX_FIELDS: { [Key in keyof SyntaxSettings]: Schema<SyntaxSettings[Key]> } = {
  ast: Schema.boolean().default(true)
    .description("Offer ast_grep, ast_edit and outlines, and check syntax after each write."),
  astDisabledLanguages: Schema.array(Schema.string()).default([])
    .description(`Languages not to parse: ${LANGUAGE_NAMES.join(", ")}, or an added one.`),
  astGrammars: Schema.array(Schema.object({
    name: Schema.string().pattern(/\S/).required(),
    path: Schema.string().pattern(/^([\\/]|[A-Za-z]:[\\/])/).required()
      .description("The absolute path of its .wasm file."),
    extensions: Schema.array(Schema.string()).min(1).required(),
  })).default([]).description("More tree-sitter grammars.") as Schema<
    SyntaxSettings["astGrammars"]
  >,
};
