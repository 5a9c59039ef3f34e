// A row that exposes each adapter of plugin/host as a tool, so that tests can reach it in DSH.
import { defineTool } from "@deepseek-ai/dsh-tools";
import Schema from "@deepseek-ai/schemastery";
import { equipAgents, registerTools } from "../../plugin/host/agents.ts";
import { toToolError } from "../../plugin/host/errors.ts";
import { escalatedPolicy, ESCALATION_PARAMETERS } from "../../plugin/host/escalation.ts";
import { withNote } from "../../plugin/host/notes.ts";
import { addSection } from "../../plugin/host/prompt.ts";
import { sessionFolder } from "../../plugin/host/session.ts";
import { editable, liveSettings } from "../../plugin/host/settings.ts";
import { confinedSpawn } from "../../plugin/host/spawn.ts";
import { onTransformWrite, transformWrite } from "../../plugin/host/transform.ts";
import { collect } from "../../support/spawn.ts";

const schema = Schema.object({ shadow: Schema.boolean().default(true) });
export const Config = editable(schema);
export const inject = ["tools", "systemPrompt", "agents"];

const tool = (name, execute) =>
  defineTool({
    name,
    description: "probe",
    parameters: { ...ESCALATION_PARAMETERS },
    output: { schema: { type: "string" }, render: (_args, text) => [{ type: "text", text }] },
    execute: (args, exec) =>
      Promise.try(execute, args, exec).catch((error) => Promise.reject(toToolError(error))),
  });

export function apply(ctx, config) {
  const settings = liveSettings(ctx, "probe", schema, config);
  const ifShadowing = (item) => settings().shadow ? [item] : [];
  equipAgents(ctx, () => ({
    tools: [
      ...ifShadowing({ requires: "read", tool: tool("read", () => "shadowed") }),
      { requires: "edit", tool: tool("probe_writer", () => "written") },
    ],
    sections: ifShadowing({ requires: "read", replaces: "read", text: "PROBE READ {{unknown}}" }),
    hide: [{ requires: "edit", name: "str_replace_editor" }],
  }));
  addSection(ctx, { name: "probe", after: "edit", text: "PROBE AFTER EDIT" });

  registerTools(ctx, () => [
    tool("probe_run", async (args, exec) => {
      const child = confinedSpawn(ctx, await escalatedPolicy(ctx, exec, args, ["."]))({
        argv: args.argv,
        cwd: sessionFolder(exec),
        stdin: true,
        signal: AbortSignal.timeout(args.timeoutMs ?? 30_000),
      });
      child.stdin.end(args.input ?? "");
      const { exitCode, stdout } = await collect(child, 100);
      return `${exitCode} ${stdout}`.trim();
    }),
    tool("probe_transform", async ({ text }, exec) => {
      const answer = await transformWrite(ctx, { exec, path: "/a", displayPath: "a", text });
      return answer?.text ?? text;
    }),
  ]);

  const handled = onTransformWrite(ctx, ({ text }) => {
    if (text === "throw") throw new Error("broken");
    return { text: text.toUpperCase().replace("GROW", "\n"), changedLines: 1, totalLines: 1 };
  });
  ctx.on("tools/post-execute", async (exec, result, next) => {
    const decision = await next();
    const [record] = handled(exec);
    return record
      ? withNote(exec, result, decision, `note ${record.error ?? record.changedLines}`)
      : decision;
  });
}
