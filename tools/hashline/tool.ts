/**
 * What the file tools share: the two output formats, and rows in refusals.
 *
 * @module
 */
import { formatFiles } from "../../hashline/anchors/format_rows.ts";
import type { FileRows, RowSettings, Workspace } from "../../hashline/mod.ts";
import { CodedError } from "../../support/coded_error.ts";
import type { ArgumentsOf, ObjectSchema, Properties } from "../schema.ts";
import type { CallContext, Tool } from "../tool.ts";
import type { LspCaller } from "./lsp/service.ts";
import type { HashlineSettings } from "./settings.ts";
import type { SyntaxService } from "./syntax/service.ts";
import { formatFindings, formatJson } from "./text.ts";

/** What a call of a file tool works with. `HashlineServices.open` makes it. */
export interface HashlineContext extends CallContext {
  /** The current settings. */
  settings: HashlineSettings;
  /** The calling agent's files. */
  workspace: Workspace;
  /** Whether the agent may change files, for a tool that it has even if it may not. */
  mayEdit: boolean;
  /** Whether a program takes the value. It gets exactly the rows that it asked for. */
  forProgram: boolean;
  /** The parsers. */
  syntax: SyntaxService;
  /** The agent's way to the language servers. */
  lsp: LspCaller;
}

/** A file tool. */
export type HashlineTool = Tool<HashlineContext>;

/** What is particular to one file tool. */
export interface HashlineToolParts<Parameters extends ObjectSchema, More extends Properties, Value>
  extends Omit<Tool<HashlineContext, ArgumentsOf<Parameters, More>, Value>, "format"> {
  /** Its arguments. */
  parameters: Parameters;
  /** Further arguments, or wider forms of them. */
  alsoAccepts?: More;
  /** Draws the model's text from the value, unless the settings ask for JSON. */
  format(value: Value, settings: HashlineSettings): string;
}

/** Makes a tool whose results and refusals show rows as the settings say. */
export function hashlineTool<
  const Parameters extends ObjectSchema,
  Value extends object,
  const More extends Properties = Record<never, never>,
>(
  parts: HashlineToolParts<Parameters, More, Value>,
): HashlineTool {
  const tool: Tool<HashlineContext, ArgumentsOf<Parameters, More>, Value> = {
    ...parts,
    async run(args, context) {
      try {
        return await parts.run(args, context);
      } catch (error) {
        throw withRows(error, context.settings);
      }
    },
    format: (value, _args, settings) =>
      settings.outputFormat === "json" ? formatJson(value) : parts.format(value, settings),
    warnings: formatFindings,
  };
  return tool as HashlineTool;
}

/** Hosts keep only the message of a failed call, so a refusal's rows go into that. */
function withRows(error: unknown, settings: RowSettings): unknown {
  if (!(error instanceof CodedError)) return error;
  const { files = [] } = error as { files?: FileRows[] };
  if (files.length === 0) return error;
  const rows = settings.outputFormat === "json"
    ? formatJson({ files })
    : formatFiles(files, { ...settings, sparse: false });
  return new CodedError(error.code, `${error.message}\n${rows}`, { cause: error });
}
