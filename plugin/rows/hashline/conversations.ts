/**
 * Ties each of the host's agents to the anchor store of its conversation.
 *
 * @module
 */
import type { Context } from "@deepseek-ai/cordis";
import type { Agent as HostAgent } from "@deepseek-ai/dsh-agent";
import type { ToolExecution } from "@deepseek-ai/dsh-tools";
import type { Agent, AnchorStore, TextCache } from "../../../hashline/mod.ts";
import { HASHLINE_TOOLS } from "../../../tools/hashline/mod.ts";
import { onAgents } from "../../host/agents.ts";
import { calledTools } from "../../host/history.ts";
import { originOf, rootOf } from "../../host/lineage.ts";
import { watchMessages } from "../../host/messages.ts";
import { stateFolder } from "../../host/state_folder.ts";

/** The stores of the conversations that have a live agent. */
export class Conversations {
  readonly #ctx: Context;
  readonly #messageOf: ReturnType<typeof watchMessages>;
  /** Who each agent was when it appeared, and its conversation once it has needed one. */
  readonly #members = new Map<HostAgent, { agent: Agent; root?: string }>();
  readonly #stores = new Map<string, AnchorStore>();
  #cache: TextCache | undefined;

  constructor(ctx: Context) {
    this.#ctx = ctx;
    this.#messageOf = watchMessages(ctx);
    onAgents(ctx, (agent) => this.#enrol(agent), (agent) => this.#dismiss(agent));
    ctx.effect(() => async () => {
      await Promise.all([...this.#stores.values()].map((store) => store.flush()));
    });
  }

  /** The store in which a call works, and who is calling. */
  async callerOf(exec: ToolExecution): Promise<{ store: AnchorStore; agent: Agent }> {
    const { store, agent } = await this.#identify(exec.agent);
    return { store, agent: { ...agent, ...this.#messageOf(exec) } };
  }

  async #identify(caller: HostAgent | undefined): Promise<{ store: AnchorStore; agent: Agent }> {
    const member = (caller && this.#members.get(caller)) ?? { agent: { id: "none" }, root: "none" };
    const conversation = member.root ??= await rootOf(this.#ctx, caller!);
    const { AnchorStore, TextCache } = await import("../../../hashline/mod.ts");
    if (!this.#stores.has(conversation)) {
      const directory = stateFolder(this.#ctx, "hashline");
      const cache = this.#cache ??= new TextCache();
      this.#stores.set(conversation, new AnchorStore({ directory, conversation, cache }));
    }
    return { store: this.#stores.get(conversation)!, agent: member.agent };
  }

  #enrol(caller: HostAgent): void {
    const { id, parentSession } = caller.session.header;
    const agent: Agent = {
      id,
      ...originOf(caller),
      resumed: calledTools(caller).some((name) =>
        HASHLINE_TOOLS.some((tool) => tool.name === name)
      ),
      // Only the topmost agent's count of calls is sure to grow from one reset to the next.
      epoch: parentSession ? undefined : () => calledTools(caller).length,
    };
    this.#members.set(caller, { agent });
    // If this fails, so does the fork's first call, which says why.
    if (agent.forkOf) this.#identify(caller).then(({ store }) => store.join(agent)).catch(() => {});
  }

  #dismiss(caller: HostAgent): void {
    const root = this.#members.get(caller)?.root;
    this.#members.delete(caller);
    if (!root || [...this.#members.values()].some((member) => member.root === root)) return;
    this.#stores.get(root)?.flush();
    this.#stores.delete(root);
  }
}
