/**
 * Gives DSH 0.1.0-rc.8 the shapes that the sources of 0.2.3 declare. The file service's are in
 * newer_files.mjs.
 */
import process from "node:process";

export const inject = ["agents", "fs", "sandbox", "systemPrompt", "tools"];

/** The rest of rc.8 expects the old shapes, so some new ones are shown to the plugin alone. */
const isPluginCalling = () =>
  new Error().stack.split("\n").slice(3).find((frame) => !frame.includes("/cordis/"))
    .includes("/node_modules/dsh-handtools/");

export function apply(ctx) {
  // Confining is asynchronous.
  const sandbox = Object.getPrototypeOf(ctx.sandbox), { confine } = sandbox;
  sandbox.confine = function (...args) {
    const confined = confine.apply(this, args);
    return isPluginCalling() ? Promise.resolve(confined) : confined;
  };

  // In code mode, `get` knows only `run_code`.
  const { tools } = ctx, registry = Object.getPrototypeOf(tools), { get } = registry;
  registry.registrations = { get: (name, scope) => get.call(tools, name, scope) };
  registry.get = function (name, scope) {
    const isBinding = process.env.DSH_TOOLS_MODE === "code" && name !== "run_code";
    return isBinding && isPluginCalling() ? undefined : get.call(this, name, scope);
  };

  // A fork does not name its source.
  const agents = Object.getPrototypeOf(ctx.agents), { create } = agents;
  agents.create = function (options) {
    if (!options.meta?.seedLength || options.meta.origin) return create.call(this, options);
    const { parentSession: _, ...meta } = options.meta;
    return create.call(this, { ...options, meta });
  };

  // A pending call fails if its tool has been registered anew since the model was asked.
  const admitted = new WeakMap();
  ctx.on("agent/pre-step", ({ agent }, next) => {
    const names = ctx.tools.schemas(agent).map(({ name }) => name);
    admitted.set(agent, new Set(names.map((name) => ctx.tools.get(name, agent))));
    return next();
  });
  ctx.on("tools/pre-execute", async ({ name, agent }, next) => {
    const decision = await next();
    const tool = ctx.tools.get(name, agent);
    const isReplaced = tool && name !== "run_code" && admitted.get(agent)?.has(tool) === false;
    return isReplaced ? { kind: "deny", reason: `UNKNOWN_TOOL ${name}` } : decision;
  }, true);

  // `apply_patch` is offered, and preferred, to agents that can edit.
  ctx.tools.register(applyPatch(ctx));
  ctx.systemPrompt.section({
    name: "tool:apply_patch",
    order: 102.2,
    text: ({ scope }) => ctx.tools.get("apply_patch", scope) ? "Prefer apply_patch." : "",
  });
}

/** Adds, updates and moves files, by one hunk each. */
function applyPatch(ctx) {
  const side = (body, signs) =>
    body.split("\n").filter((line) => signs.includes(line[0])).map((line) => `${line.slice(1)}\n`)
      .join("");
  return {
    name: "apply_patch",
    description: "Applies a patch.",
    parameters: { type: "object", properties: { input: { type: "string" } } },
    output: { schema: { type: "string" }, render: (_args, text) => [{ type: "text", text }] },
    async execute({ input }, exec) {
      const { session } = exec.agent;
      const policy = ctx.get("sandboxPolicy").resolve({ session });
      const resolve = (path) => ctx.fs.resolve(path, { cwd: session.header.cwd });
      const parts = /\*\*\* (Add|Update) File: (.+)\n(?:\*\*\* Move to: (.+)\n)?((?:[^*].*\n)*)/g;
      for (const [, action, path, to, body] of input.matchAll(parts)) {
        const [source, target] = [await resolve(path), await resolve(to ?? path)];
        const before = action === "Add" ? "" : await ctx.fs.readText(source);
        const text = before.replace(side(body, " -"), () => side(body, " +"));
        const { version } = await ctx.fs.writeText(target, text, undefined, undefined, policy);
        ctx.emit("fs/observed", target, { kind: "present", version }, exec);
        if (to) await ctx.fs.deleteFile(source, await ctx.fs.stat(source), undefined, policy);
      }
      return "Patched.";
    },
  };
}
