import type { Tool as McpTool } from "@modelcontextprotocol/server";
import type { Schema } from "../tools/schema.ts";
import type { CallContext, Tool } from "../tools/tool.ts";

const REACH_REMOTES = ["git_push", "git_fetch"];

/** A tool as it is listed. Every writer can replace something, if only a ref or a staged file. */
export function describeTool(tool: Tool<CallContext>, writes: boolean): McpTool {
  const { name, description, parameters } = tool;
  return {
    name,
    description,
    inputSchema: toPortable(parameters) as McpTool["inputSchema"],
    annotations: {
      readOnlyHint: !writes,
      ...writes && { destructiveHint: true },
      openWorldHint: REACH_REMOTES.includes(name),
    },
  };
}

/** Clients pass on `anyOf` but not always `oneOf`, and OpenAI rejects a list without `items`. */
function toPortable({ oneOf, items, properties, ...rest }: Schema): object {
  const fields = Object.entries(properties ?? {}).map(([name, each]) => [name, toPortable(each)]);
  return {
    ...rest,
    ...oneOf && { anyOf: oneOf.map(toPortable) },
    ...rest.type === "array" && { items: toPortable(items ?? {}) },
    ...properties && { properties: Object.fromEntries(fields) },
  };
}
