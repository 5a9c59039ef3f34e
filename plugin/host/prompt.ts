/**
 * System-prompt sections, placed by the built-in guidance that they belong with.
 *
 * @module
 */
import type { Context } from "@deepseek-ai/cordis";
import type {} from "@deepseek-ai/dsh-system-prompt";

/** Where the built-ins' guidance stands on hosts that cannot be asked. */
const FIXED_ORDERS = { read: 100, write: 101, edit: 102, glob: 103, grep: 104, bash: 105 };

/** A built-in tool that has a section of its own, named `tool:<name>`. */
export type GuidedTool = keyof typeof FIXED_ORDERS;

/** Text for the system prompt. A function is called for each request; "" shows nothing. */
export type SectionText = string | (() => string);

/** A section of our own, or one that takes the place of a built-in's. */
export type Section =
  | { name: string; after: GuidedTool; text: SectionText }
  | { replaces: GuidedTool; text: SectionText };

/**
 * Adds a section until `ctx` is disposed. `ctx` must inject `systemPrompt`.
 *
 * `{ name: "md-fix-tables", after: "edit", text }` stands just after the edit tool's guidance.
 * `replaces` works only on an agent's own context, so pass such sections to `equipAgents`.
 *
 * @returns A function that removes the section sooner.
 */
export function addSection(ctx: Context, section: Section): () => void {
  const { text } = section;
  return ctx.systemPrompt.section({
    ...placeSection(ctx.systemPrompt, section),
    // The host fails the turn on an unknown {{variable}}, and options may reach this text.
    text: () => (typeof text === "string" ? text : text()).replace(/\{(?=\{)/g, "{ "),
  });
}

/** A section's name and order. Hosts with `getSectionOrder` space their sections by 100, not 1. */
export function placeSection(
  systemPrompt: object,
  section: Section,
): { name: string; order: number } {
  const host: { getSectionOrder?(name: string): number | undefined } = systemPrompt;
  const tool = "replaces" in section ? section.replaces : section.after;
  const asked = host.getSectionOrder?.(`TOOL_${tool.toUpperCase()}`);
  if ("replaces" in section) return { name: `tool:${tool}`, order: asked ?? FIXED_ORDERS[tool] };
  return { name: section.name, order: asked === undefined ? FIXED_ORDERS[tool] + 0.5 : asked + 50 };
}
