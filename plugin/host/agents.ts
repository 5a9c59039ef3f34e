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
  /** Tools to hide, with their sections, as in `{ name: "str_replace_editor", requires: "edit" }`. */
  hide?: readonly ({ name: string } & Condition)[];
}

/**
 * Equips every present and future agent, sub-agents included, until the row is unloaded.
 * `ctx` must inject `tools`, `systemPrompt` and `agents`.
 *
 * An agent gets all of its items or none. If the host refuses one, as when another plugin has
 * replaced the same tool, the agent keeps what it had and the user is warned once.
 *
 * @param equipment Asked before each of an agent's steps. Only what differs from the last answer is
 * registered anew, because that costs the prompt cache.
 */
export function equipAgents(ctx: Context, equipment: (agent: Agent) => Equipment): void {
  applyToAgents(ctx, (agent, made) => planChanges(ctx, agent, equipment(agent), made));
}

/**
 * Registers tools with new names in the ordinary way, so that allow and deny lists apply to them.
 * The `minimal` preset promises a shell and an editor, so its agents do not get them.
 * `ctx` must inject `tools`.
 *
 * @param tools Asked now, and before each step of any agent. All agents share the latest answer.
 */
export function registerTools(
  ctx: Context,
  tools: (agent?: Agent) => readonly ToolDefinition[],
): void {
  const made: Made = new Map();
  const update = (agent?: Agent) =>
    reconcile(made, tools(agent).map((tool) => registration(ctx, tool)));
  update();
  ctx.inject(["agents"], (inner) => beforeSteps(inner, update));
  if (scopeOf(ctx)) return;
  const deny = tools().map(({ name }) => name);
  ctx.inject(["agents", "agentPresets"], (inner) => {
    const presets: { composedPreset?(ctx: Context): string | undefined } = inner.get(
      "agentPresets",
    );
    applyToAgents(
      inner,
      (agent) =>
        presets.composedPreset?.(agent.ctx) === "minimal"
          ? [{ key: "minimal", make: () => agent.ctx.tools.restrict({ deny }) }]
          : [],
    );
  });
}

/** Whether an agent can call a tool, directly or from a program. */
export function hasTool(ctx: Context, agent: Agent | undefined, name: string): boolean {
  // After DSH 0.2.3-alpha.2, `get` knows only `run_code` in code mode, and has no public successor.
  const { registrations = ctx.tools }: { registrations?: Context["tools"] } = Object(ctx.tools);
  return registrations.get(name, agent) !== undefined;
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

/**
 * Calls `listener` when none of an agent's calls is pending and its next request is not yet made.
 * Newer hosts fail a pending call whose tool is registered anew.
 */
function beforeSteps(ctx: Context, listener: (agent: Agent) => void): void {
  ctx.on("session/event", (session, { type }) => {
    if (type !== "turn/start" && type !== "step/end") return;
    const agent = ctx.agents.get(session.header.id);
    if (agent) listener(agent);
  });
}

/** One change to the host. Changes with the same key are the same change. */
interface Change {
  key: string;
  /** Makes it, and returns its undo. */
  make(): () => void;
}

/** The undo of each change that is in force, by its key. */
type Made = Map<string, () => void>;

/** Undoes the changes that are no longer wanted, and makes the missing ones. */
function reconcile(made: Made, wanted: readonly Change[]): void {
  for (const [key, undo] of made) {
    if (wanted.some((change) => change.key === key)) continue;
    undo();
    made.delete(key);
  }
  for (const { key, make } of wanted) {
    if (!made.has(key)) made.set(key, make());
  }
}

function applyToAgents(ctx: Context, plan: (agent: Agent, made: Made) => Change[]): void {
  const equipped = new Map<Agent, Made>();
  let warned = false;

  function release(agent: Agent): void {
    reconcile(equipped.get(agent) ?? new Map(), []);
    equipped.delete(agent);
  }

  function update(agent: Agent): void {
    const made = equipped.get(agent);
    try {
      if (made) reconcile(made, plan(agent, made));
    } catch (error) {
      release(agent);
      if (!warned) warn(ctx, `The ${ctx.fiber.name} tools are off: ${messageOf(error)}`);
      warned = true;
    }
  }

  // Synchronous throughout: anything later would miss the agent's first request.
  function equip(agent: Agent): void {
    release(agent);
    const preset = scopeOf(ctx);
    if (preset && !scopeChainOf(agent).includes(preset)) return;
    equipped.set(agent, new Map());
    update(agent);
  }

  onAgents(ctx, equip, release);
  beforeSteps(ctx, update);
  ctx.on("agent-preset/selected", (id) => {
    const agent = ctx.agents.get(id);
    if (agent) equip(agent);
  });
  ctx.effect(() => () => [...equipped.keys()].forEach(release));
}

function registration(ctx: Context, tool: ToolDefinition): Change {
  const { name, description, parameters } = tool;
  return {
    key: JSON.stringify([name, description, parameters]),
    make: () => ctx.tools.register(tool),
  };
}

/** Looks up every built-in before any is replaced. */
function planChanges(ctx: Context, agent: Agent, equipment: Equipment, made: Made): Change[] {
  const { tools = [], sections = [], hide = [] } = equipment;
  const has = (name: string) => hasTool(ctx, agent, name);
  const applies = ({ requires }: Condition) => has(requires);
  const section = (section: Section): Change => ({
    key: `section ${"name" in section ? section.name : section.replaces}`,
    make: () => addSection(agent.ctx, section),
  });
  return [
    ...tools.filter(applies).map(({ tool }) => registration(agent.ctx, tool)),
    ...sections.filter(applies).map(section),
    ...hide.filter(applies).flatMap(({ name }) => {
      const key = `hide ${name}`;
      if (!has(name) && !made.has(key)) return [];
      return [
        { key, make: () => agent.ctx.tools.restrict({ deny: [name] }) },
        section({ name: `tool:${name}`, after: "edit", text: "" }),
      ];
    }),
  ];
}
