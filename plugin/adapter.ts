/**
 * Turns a tool into DSH's form: escalation, card data, code mode and errors.
 *
 * @module
 */
import type { Context } from "@deepseek-ai/cordis";
import type { ToolDefinition, ToolExecution } from "@deepseek-ai/dsh-tools";
import { readArguments } from "../tools/arguments/read_arguments.ts";
import { withProperties } from "../tools/schema.ts";
import { type CallContext, isWriting, pathsOf, type Tool } from "../tools/tool.ts";
import { toToolError } from "./host/errors.ts";
import {
  escalatedPolicy,
  ESCALATION_PARAMETERS,
  type EscalationArguments,
} from "./host/escalation.ts";
import { noteInCodeMode } from "./host/notes.ts";
import { pack, toJson, unpack } from "./host/packed.ts";
import { type Policy, sessionPolicy } from "./host/session.ts";

/** Bytes of rows or lists in one result. DSH cuts the middle out of a text of over 50,000. */
export const RESULT_BYTES = 46_000;

/** One call, as DSH makes it. */
export interface DshCall {
  /** The host's record of the call. */
  exec: ToolExecution;
  /** The session's sandbox policy, or the wider one that the call has won. */
  policy: Policy;
  /** Whether the call can change anything. */
  writes: boolean;
}

/** What a row gives to its tools. */
export interface Mount<ToolContext extends CallContext> {
  /** The row's context. */
  ctx: Context;
  /** The current settings. */
  settings(): ToolContext["settings"];
  /** Makes a call's context from the host's services, and does `work` in it. */
  enter(call: DshCall, work: (context: ToolContext) => Promise<object>): Promise<object>;
}

/** The file that the sandbox last denied to each agent, until one of its writes succeeds. */
const deniedFiles = new WeakMap<object, string>();

/**
 * Makes the definition that DSH registers.
 *
 * @param offersEscalation Whether a writer declares the sandbox arguments, which it always accepts.
 */
export function toDefinition<ToolContext extends CallContext>(
  tool: Tool<ToolContext>,
  { ctx, settings, enter }: Mount<ToolContext>,
  offersEscalation: boolean,
): ToolDefinition {
  const { name, description } = tool;
  const parameters = withProperties(
    tool.parameters,
    tool.writes && offersEscalation ? ESCALATION_PARAMETERS : {},
  );
  const alsoAccepts = { ...tool.alsoAccepts, ...ESCALATION_PARAMETERS };

  function read(sent: unknown): { args: object; escalation: EscalationArguments } {
    const { sandbox_permissions, justification, ...args }: EscalationArguments = readArguments(
      { ...tool, parameters, alsoAccepts },
      sent,
    );
    return { args, escalation: { sandbox_permissions, justification } };
  }

  /** A call by anchors names no file, but the denial that it follows did. */
  function reachOf(args: object, { agent }: ToolExecution): (string | undefined)[] {
    const reach = (tool.reach ?? tool.paths)?.(args) ?? [undefined];
    return agent && reach.includes(undefined) ? [deniedFiles.get(agent), ...reach] : reach;
  }

  /** For what the host asks before a call. Bad arguments are refused when it runs. */
  function peek(sent: unknown): object | undefined {
    try {
      return read(sent).args;
    } catch {
      return undefined;
    }
  }

  return {
    name,
    description,
    parameters: { ...parameters },
    output: {
      schema: (tool.output ?? {}) as ToolDefinition["output"]["schema"],
      render: (sent, value) => [
        { type: "text", text: tool.format(unpack(value), read(sent).args, settings()) },
      ],
      presentationMeta: (_sent, value) => toJson(value),
    },
    isConcurrencySafe: (sent) => !isWriting(tool, peek(sent) ?? {}),
    // The host lists the locations of an "edit" among the files that a turn has changed.
    presentCall(sent) {
      const args = tool.paths && peek(sent);
      if (!args) return undefined;
      const paths = pathsOf(tool, args);
      return {
        card: "generic",
        title: [name, ...paths].join(" "),
        kind: isWriting(tool, args) ? "edit" : "read",
        locations: paths.map((path) => ({ path })),
      };
    },
    async execute(sent, exec) {
      try {
        const { args, escalation } = read(sent);
        const writes = isWriting(tool, args);
        const policy = writes
          ? await escalatedPolicy(ctx, exec, escalation, reachOf(args, exec))
          : sessionPolicy(ctx, exec);
        const value = await enter({ exec, policy, writes }, (context) => tool.run(args, context));
        if (writes && exec.agent) deniedFiles.delete(exec.agent);
        const warnings = tool.warnings?.(value, settings());
        if (warnings) noteInCodeMode(exec, warnings);
        return exec.parent ? value : pack(value);
      } catch (error) {
        const { deniedFile }: { deniedFile?: string } = Object(error);
        if (deniedFile && exec.agent) deniedFiles.set(exec.agent, deniedFile);
        throw toToolError(error);
      }
    },
  };
}
