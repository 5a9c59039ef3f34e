/**
 * What the ten tools share: the `repo` argument, escalation, card data and errors.
 *
 * @module
 */
import {
  defineTool,
  type InferArgs,
  type ParameterSchemaSpec,
  type ToolDefinition,
} from "@deepseek-ai/dsh-tools";
import type { Repository } from "../../git/mod.ts";
import { CodedError } from "../../support/coded_error.ts";
import { toToolError } from "../host/errors.ts";
import { ESCALATION_PARAMETERS } from "../host/escalation.ts";
import type { Access, CallContext, Request } from "./access.ts";
import type { GitToolName, GitValues } from "./values.ts";

/** A git tool, which needs only the row's access to repositories. */
export type GitTool = (access: Access) => ToolDefinition;

/** What is particular to one git tool. */
export interface GitToolOptions<Name extends GitToolName, Parameters extends ParameterSchemaSpec> {
  /** Its name. */
  name: Name;
  /** What the model reads in every request. */
  description: string;
  /** Its own arguments. */
  parameters: Parameters;
  /** Whether it changes a repository. Such a tool runs alone, and can be escalated. */
  writes?: boolean;
  /** Calls the library. */
  run(
    repository: Repository,
    args: InferArgs<Parameters> & CallContext,
  ): Promise<GitValues[Name]>;
  /** Draws the model's text from the value. */
  format(value: GitValues[Name], args: InferArgs<Parameters>): string;
}

/** Defines a git tool. */
export function gitTool<Name extends GitToolName, const Parameters extends ParameterSchemaSpec>(
  { name, description, writes = false, run, format, ...own }: GitToolOptions<Name, Parameters>,
): GitTool {
  const parameters: ParameterSchemaSpec = {
    ...own.parameters,
    repo: { type: "string" },
    ...writes ? ESCALATION_PARAMETERS : {},
  };
  return (access) =>
    defineTool({
      name,
      description,
      parameters,
      output: {
        schema: { type: "json" },
        render: (args, value) => [{ type: "text", text: format(value as never, args as never) }],
        presentationMeta: (_args, value) => value,
      },
      isConcurrencySafe: () => !writes,
      async execute(args, exec) {
        try {
          refuseUnknown(args, parameters);
          return await access(
            { exec, args: args as Request["args"], writes },
            (repository, context) =>
              run(repository, { ...args as InferArgs<Parameters>, ...context }),
          ) as never;
        } catch (error) {
          throw toToolError(error);
        }
      },
    });
}

/** The host lets unknown arguments through, and a `path` that a reset ignored would widen it. */
function refuseUnknown(args: object, parameters: ParameterSchemaSpec): void {
  const unknown = Object.keys(args).find((key) => !Object.hasOwn(parameters, key));
  if (unknown === undefined) return;
  throw new CodedError(
    "E_GIT_ARGUMENT",
    `This tool has no argument ${JSON.stringify(unknown.slice(0, 40))}, so nothing was done. ` +
      `Use only: ${Object.keys(parameters).join(", ")}.`,
  );
}
