/**
 * What the row's tools share: lenient arguments, the two output formats, card data and errors.
 *
 * @module
 */
import {
  defineTool,
  type InferArgs,
  type ParameterSchemaSpec,
  type ToolDefinition,
  type ToolRunContext,
  type ValueSchemaSpec,
} from "@deepseek-ai/dsh-tools";
import { formatFiles } from "../../hashline/anchors/format_rows.ts";
import type { FileRows, RowSettings, Workspace } from "../../hashline/mod.ts";
import { CodedError } from "../../support/coded_error.ts";
import { toToolError } from "../host/errors.ts";
import { ESCALATION_PARAMETERS } from "../host/escalation.ts";
import { noteInCodeMode } from "../host/notes.ts";
import type { Toolkit } from "./extension.ts";
import { formatFindings, formatJson } from "./text.ts";

/** What is particular to one tool. */
export interface ToolOptions<Parameters extends ParameterSchemaSpec, Value extends object> {
  /** Its name. */
  name: string;
  /** What the model reads in every request. */
  description: string;
  /** Its own arguments. */
  parameters: Parameters;
  /** Arguments, declared or not, that `run` checks itself. Any other undeclared one is refused. */
  unchecked?: readonly string[];
  /** Whether it can change files. Such a tool can be escalated. */
  writes?: boolean;
  /** Whether a call may run beside others; by default, unless the tool writes. */
  isConcurrencySafe?(args: Partial<InferArgs<Parameters>>): boolean;
  /** The files that a call names. The host lists a writer's among those that a turn changed. */
  paths?(args: Partial<InferArgs<Parameters>>): unknown[];
  /** The value's shape, which only programs in code mode are told. */
  output?: ValueSchemaSpec;
  /** Calls the library. The value must be strict JSON, and is the card's data too. */
  run(workspace: Workspace, args: InferArgs<Parameters>, exec: ToolRunContext): Promise<Value>;
  /** Draws the model's text from the value. */
  format(value: Value, settings: RowSettings): string;
}

/**
 * The host walks a value and its card data field by field, several times, which for a page of rows
 * takes ten times as long as the read. So card data is one JSON string, and so is a reader's value
 * unless a program in code mode will use it.
 */
interface Packed {
  packed?: string;
}

function unpack(value: unknown): unknown {
  const { packed } = value as Packed;
  return packed === undefined ? value : JSON.parse(packed);
}

/** Defines a tool of the row. */
export function hashlineTool<const Parameters extends ParameterSchemaSpec, Value extends object>(
  kit: Toolkit,
  options: ToolOptions<Parameters, Value>,
): ToolDefinition {
  const { name, description, writes = false, unchecked = [], output = { type: "json" } } = options;
  const parameters: ParameterSchemaSpec = {
    ...options.parameters,
    ...writes ? ESCALATION_PARAMETERS : {},
  };
  const format = (value: Value) => {
    const settings = kit.settings();
    return settings.outputFormat === "json" ? formatJson(value) : options.format(value, settings);
  };
  const define = (parameters: ParameterSchemaSpec) =>
    defineTool({
      name,
      description,
      parameters,
      output: {
        schema: output,
        render: (_args, value) => [{ type: "text", text: format(unpack(value) as Value) }],
        presentationMeta: (_args, value) => (value as Packed).packed ?? JSON.stringify(value),
      },
      async execute(args, exec) {
        const workspace = await kit.workspace(exec, args);
        const value = await options.run(workspace, args as InferArgs<Parameters>, exec);
        const findings = formatFindings(value, kit.settings());
        if (findings) noteInCodeMode(exec, findings);
        return (exec.parent || writes ? value : { packed: JSON.stringify(value) }) as never;
      },
    });
  const checked = define({
    ...parameters,
    ...Object.fromEntries(unchecked.map((key) => [key, { type: "json" }])),
  });
  const partial = (args: unknown) => Object(args) as Partial<InferArgs<Parameters>>;
  return {
    ...define(parameters),
    isConcurrencySafe: (args) => options.isConcurrencySafe?.(partial(args)) ?? !writes,
    presentCall(args) {
      const paths = [...new Set(options.paths?.(partial(args)))]
        .filter((path): path is string => typeof path === "string" && path !== "");
      return {
        card: "generic",
        title: [name, ...paths].join(" "),
        kind: writes ? "edit" : "read",
        locations: paths.map((path) => ({ path })),
      };
    },
    async execute(args, exec) {
      try {
        return await checked.execute(dropUnused(args, parameters, unchecked), exec);
      } catch (error) {
        throw toToolError(withRows(error, kit.settings()));
      }
    },
  };
}

/** Models fill optional arguments with null or "", and the host lets unknown ones through. */
function dropUnused(
  args: unknown,
  parameters: ParameterSchemaSpec,
  unchecked: readonly string[],
): object {
  const used = Object.entries(args ?? {}).filter(([key, value]) =>
    value !== null && (value !== "" || parameters[key]?.required || unchecked.includes(key))
  );
  const [unknown] =
    used.find(([key]) => !Object.hasOwn(parameters, key) && !unchecked.includes(key)) ?? [];
  if (unknown === undefined) return Object.fromEntries(used);
  throw new CodedError(
    "E_BAD_REQUEST",
    `There is no argument ${JSON.stringify(unknown.slice(0, 40))}, so nothing was done. ` +
      `Use only: ${Object.keys(parameters).join(", ")}.`,
  );
}

/** The host keeps only the message of a failed call, so a refusal's rows go into that. */
function withRows(error: unknown, settings: RowSettings): unknown {
  if (!(error instanceof CodedError)) return error;
  const { files = [] } = error as { files?: FileRows[] };
  if (files.length === 0) return error;
  const rows = settings.outputFormat === "json"
    ? formatJson({ files })
    : formatFiles(files, settings);
  return new CodedError(error.code, `${error.message}\n${rows}`, { cause: error });
}
