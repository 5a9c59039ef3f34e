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
import { mayHaveCalled, progressOf } from "../../host/history.ts";
import { isFork, type Lineage, lineageOf, markRun, sweepMarks } from "../../host/lineage.ts";
import { watchMessages } from "../../host/messages.ts";
import { stateFolder } from "../../host/state_folder.ts";

/** A live agent. */
interface Member {
  /** Who it was when it appeared. */
  agent: Agent;
  /** Where it comes from, once that has been needed. */
  lineage?: Promise<Lineage>;
  /** Its conversation, once that is known. */
  root?: string;
  /** Set by its first call. */
  marked?: Promise<void>;
}

/** The stores of the conversations that have a live agent. */
export class Conversations {
  readonly #ctx: Context;
  readonly #messageOf: ReturnType<typeof watchMessages>;
  readonly #members = new Map<HostAgent, Member>();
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
    const member = exec.agent && this.#members.get(exec.agent);
    if (member) await (member.marked ??= markRun(this.#ctx, exec.agent!, member.root!));
    return { store, agent: { ...agent, ...this.#messageOf(exec) } };
  }

  async #identify(caller: HostAgent | undefined): Promise<{ store: AnchorStore; agent: Agent }> {
    const member: Member = (caller && this.#members.get(caller)) ??
      { agent: { id: "none" }, lineage: Promise.resolve({ conversation: "none" }) };
    const { conversation, ...fork } = await (member.lineage ??= lineageOf(this.#ctx, caller!));
    member.root = conversation;
    const { AnchorStore, TextCache } = await import("../../../hashline/mod.ts");
    if (!this.#stores.has(conversation)) {
      const directory = stateFolder(this.#ctx, "hashline");
      if (!this.#cache) sweepMarks(this.#ctx);
      const cache = this.#cache ??= new TextCache();
      this.#stores.set(conversation, new AnchorStore({ directory, conversation, cache }));
    }
    return { store: this.#stores.get(conversation)!, agent: { ...member.agent, ...fork } };
  }

  #enrol(caller: HostAgent): void {
    const { id, parentSession } = caller.session.header;
    const isTopmost = !parentSession && !isFork(caller);
    const agent: Agent = {
      id,
      resumed: mayHaveCalled(caller, HASHLINE_TOOLS.map(({ name }) => name)),
      // Only the topmost agent's count of calls is sure to grow from one reset to the next.
      epoch: isTopmost ? () => progressOf(caller) : undefined,
    };
    this.#members.set(caller, { agent });
    if (!isFork(caller)) return;
    // If this fails, so does the fork's first call, which says why.
    this.#identify(caller).then(({ store, agent }) => store.join(agent)).catch(() => {});
  }

  #dismiss(caller: HostAgent): void {
    const root = this.#members.get(caller)?.root;
    this.#members.delete(caller);
    if (!root || [...this.#members.values()].some((member) => member.root === root)) return;
    this.#stores.get(root)?.flush();
    this.#stores.delete(root);
  }
}
