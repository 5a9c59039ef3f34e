/**
 * Gives tools and prompt sections to each agent, which is the only way to replace a built-in.
 *
 * @module
 */
import type { Context } from "@deepseek-ai/cordis";
import type { Agent } from "@deepseek-ai/dsh-agent";
import { scopeChainOf, scopeOf } from "@deepseek-ai/dsh-scope";
import type { ToolDefinition } from "@deepseek-ai/dsh-tools";
import { messageOf } from "../../support/message_of.ts";
import { addSection, type Section } from "./prompt.ts";
import { warn } from "./warn.ts";

declare module "@deepseek-ai/cordis" {
  interface Events {
    /** A session that has not started has switched to another preset. */
    "agent-preset/selected"(sessionId: Agent["id"], preset: string): void;
  }
}

/** When an agent gets an item. */
export interface Condition {
  /**
   * The built-in tool that the agent must have. An agent's own tools bypass restrictions, so tie
   * every writer to `edit` or `write`, or it would re-arm an agent that was denied them.
   */
  requires: string;
}

/** A tool for each agent. One named like a built-in replaces it. */
export interface AgentTool extends Condition {
  /** The tool. */
  tool: ToolDefinition;
}

/** What {@linkcode equipAgents} gives to each agent, and takes away. */
export interface Equipment {
  /** Tools to add or replace. */
  tools?: readonly AgentTool[];
  /** Sections to add or replace; `{ requires, replaces, text: "" }` removes a built-in's. */
  sections?: readonly (Section & Condition)[];
  /** Tools to hide where they exist, as in `{ name: "str_replace_editor", requires: "edit" }`. */
  hide?: readonly ({ name: string } & Condition)[];
}

/**
 * Equips every present and future agent, sub-agents included, until the row is unloaded.
 * `ctx` must inject `tools`, `systemPrompt` and `agents`.
 *
 * An agent gets all of its items or none. If the host refuses one, as when another plugin has
 * replaced the same tool, the agent keeps what it had and the user is warned once.
 *
 * @param equipment Asked whenever an agent is equipped.
 * @returns `refresh`, which equips every agent anew. Call it when settings change.
 */
export function equipAgents(ctx: Context, equipment: () => Equipment): { refresh(): void } {
  return applyToAgents(ctx, (agent) => planSteps(ctx, agent, equipment()));
}

/**
 * Registers tools with new names in the ordinary way, so that allow and deny lists apply to them.
 * The `minimal` preset promises a shell and an editor, so its agents do not get them.
 * `ctx` must inject `tools`.
 */
export function registerTools(ctx: Context, tools: readonly ToolDefinition[]): void {
  for (const tool of tools) ctx.tools.register(tool);
  if (scopeOf(ctx)) return;
  const deny = tools.map(({ name }) => name);
  ctx.inject(["agents", "agentPresets"], (inner) => {
    const presets: { composedPreset?(ctx: Context): string | undefined } = inner.get(
      "agentPresets",
    );
    applyToAgents(
      inner,
      (agent) =>
        presets.composedPreset?.(agent.ctx) === "minimal"
          ? [() => agent.ctx.tools.restrict({ deny })]
          : [],
    );
  });
}

/** Calls `listener` for every present and future agent, and `onGone` when one is disposed. */
export function onAgents(
  ctx: Context,
  listener: (agent: Agent) => void,
  onGone: (agent: Agent) => void,
): void {
  ctx.agents.list().forEach(listener);
  ctx.on("agent/created", ({ agent }) => listener(agent));
  ctx.on("agent/disposed", ({ agent }) => onGone(agent));
}

/** Makes one change to an agent, and returns its undo. */
type Step = () => () => void;

function applyToAgents(ctx: Context, plan: (agent: Agent) => Step[]): { refresh(): void } {
  const equipped = new Map<Agent, (() => void)[]>();
  let warned = false;

  function release(agent: Agent): void {
    for (const undo of equipped.get(agent) ?? []) undo();
    equipped.delete(agent);
  }

  // Synchronous throughout: anything later would miss the agent's first request.
  function equip(agent: Agent): void {
    release(agent);
    const preset = scopeOf(ctx);
    if (preset && !scopeChainOf(agent).includes(preset)) return;
    const undos: (() => void)[] = [];
    equipped.set(agent, undos);
    try {
      for (const step of plan(agent)) undos.push(step());
    } catch (error) {
      release(agent);
      if (!warned) warn(ctx, `The ${ctx.fiber.name} tools are off: ${messageOf(error)}`);
      warned = true;
    }
  }

  onAgents(ctx, equip, release);
  ctx.on("agent-preset/selected", (id) => {
    const agent = ctx.agents.get(id);
    if (agent) equip(agent);
  });
  ctx.effect(() => () => [...equipped.keys()].forEach(release));
  return { refresh: () => ctx.agents.list().forEach(equip) };
}

/** Looks up every built-in before any is replaced. */
function planSteps(ctx: Context, agent: Agent, equipment: Equipment): Step[] {
  const { tools = [], sections = [], hide = [] } = equipment;
  const find = (name: string) => ctx.tools.get(name, agent);
  const applies = ({ requires }: Condition) => find(requires) !== undefined;
  return [
    ...tools.filter(applies).map(({ tool }) => () => agent.ctx.tools.register(tool)),
    ...sections.filter(applies).map((section) => () => addSection(agent.ctx, section)),
    ...hide.filter((item) => applies(item) && find(item.name))
      .map(({ name }) => () => agent.ctx.tools.restrict({ deny: [name] })),
  ];
}
