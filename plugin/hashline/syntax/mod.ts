/**
 * Joins the syntax library to the `hashline` row: `ast_grep`, `ast_edit`, outlines, and a check
 * after each write. The library and its workers load on first use.
 *
 * @module
 */
import type * as Library from "../../../hashline/syntax/mod.ts";
import type { Extension, Toolkit } from "../extension.ts";
import { CHANGE_OUTPUT, SEARCH_OUTPUT } from "../output_schemas.ts";
import { hashlineTool } from "../tool.ts";
import { formatMatches, formatRewrite } from "./text.ts";

const SCOPE = {
  path: { type: "string" },
  include: { type: "string" },
  language: { type: "string" },
} as const;

/** The syntax feature, as the row mounts it. */
export function syntaxExtension(kit: Toolkit): Extension {
  let loading: Promise<typeof Library & { syntax: Library.Syntax }> | undefined;
  const load = () =>
    loading ??= import("../../../hashline/syntax/mod.ts").then((library) => {
      const languages = () => {
        const { astGrammars, astDisabledLanguages } = kit.settings();
        return { grammars: astGrammars, disabled: astDisabledLanguages };
      };
      return { ...library, syntax: new library.Syntax({ languages }) };
    });
  const release = () => loading?.then(({ syntax }) => syntax.close()).catch(() => {});
  kit.ctx.effect(() => release);
  const enabled = () => kit.settings().ast;

  const search = hashlineTool(kit, {
    name: "ast_grep",
    description: "Search code by syntax. pattern is code; $A or $_ stands for one node, $$$A for " +
      "any number, e.g. log($$$ARGS). Otherwise like grep.",
    parameters: {
      pattern: { type: "string", required: true },
      ...SCOPE,
      skip: { type: "integer" },
    },
    output: SEARCH_OUTPUT,
    async run(workspace, { pattern, ...options }) {
      const { astGrep, syntax } = await load();
      return await astGrep(syntax, workspace, pattern, options);
    },
    format: formatMatches,
  });
  const edit = hashlineTool(kit, {
    name: "ast_edit",
    description: "Replace all ast_grep matches, nested ones too, with rewrite, which can use $A. " +
      "Atomic, undoable, needs no read.",
    parameters: {
      pattern: { type: "string", required: true },
      rewrite: { type: "string", required: true },
      ...SCOPE,
      dry_run: { type: "boolean" },
    },
    writes: true,
    isConcurrencySafe: ({ dry_run }) => dry_run === true,
    output: CHANGE_OUTPUT,
    async run(workspace, { pattern, rewrite, dry_run, ...options }) {
      const { astEdit, syntax } = await load();
      return await astEdit(syntax, workspace, pattern, rewrite, { ...options, dryRun: dry_run });
    },
    format: formatRewrite,
  });

  return {
    tools: [{ requires: "grep", enabled, tool: search }, { requires: "edit", enabled, tool: edit }],
    async outliner(document, signal) {
      if (!enabled()) return undefined;
      const { outliner, syntax } = await load();
      return await outliner(syntax)(document, signal);
    },
    check: () =>
      enabled()
        ? async (files, signal) => {
          const { syntaxCheck, syntax } = await load();
          return await syntaxCheck(syntax)(files, signal);
        }
        : undefined,
    onSettingsChange({ ast, astGrammars }, previous) {
      if (!ast || JSON.stringify(astGrammars) !== JSON.stringify(previous.astGrammars)) release();
    },
  };
}
