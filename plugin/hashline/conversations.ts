/**
 * Ties each of the host's agents to the anchor store of its conversation.
 *
 * @module
 */
import type { Context } from "@deepseek-ai/cordis";
import type { Agent as HostAgent } from "@deepseek-ai/dsh-agent";
import type { Agent, AnchorStore, TextCache } from "../../hashline/mod.ts";
import { calledTools, lineageOf, onAgents, stateFolder } from "../host/history.ts";

/** The tools whose results hold anchors. */
const ROW_TOOLS = new Set(
  ["read", "edit", "write", "grep", "undo_last_edit", "ast_grep", "ast_edit", "lsp"],
);

/** The stores of the conversations that have a live agent. */
export class Conversations {
  readonly #ctx: Context;
  readonly #members = new Map<HostAgent, { root: string; agent: Agent }>();
  readonly #stores = new Map<string, Promise<AnchorStore>>();
  #cache: TextCache | undefined;

  constructor(ctx: Context) {
    this.#ctx = ctx;
    onAgents(ctx, (agent) => this.#enrol(agent), (agent) => this.#dismiss(agent));
    ctx.effect(() => async () => {
      await Promise.all([...this.#stores.keys()].map((root) => this.#close(root)));
    });
  }

  /** The store in which an agent works, and who it is there. */
  async seatOf(caller: HostAgent | undefined): Promise<{ store: AnchorStore; agent: Agent }> {
    const { root, agent } = (caller && this.#members.get(caller)) ??
      { root: caller?.session.header.id ?? "none", agent: { id: "none" } };
    if (!this.#stores.has(root)) this.#stores.set(root, this.#open(root));
    return { store: await this.#stores.get(root)!, agent };
  }

  #enrol(caller: HostAgent): void {
    const { id, root, forkOf } = lineageOf(this.#ctx, caller);
    const agent: Agent = {
      id,
      forkOf,
      resumed: calledTools(caller).some((name) => ROW_TOOLS.has(name)),
      // Only the topmost agent's count of calls is sure to grow from one reset to the next.
      get epoch() {
        return id === root ? calledTools(caller).length : undefined;
      },
    };
    this.#members.set(caller, { root, agent });
    // If this fails, so does the fork's first call, which says why.
    if (forkOf) this.seatOf(caller).then(({ store }) => store.join(agent)).catch(() => {});
  }

  #dismiss(caller: HostAgent): void {
    const root = this.#members.get(caller)?.root;
    this.#members.delete(caller);
    if (root && ![...this.#members.values()].some((member) => member.root === root)) {
      this.#close(root);
    }
  }

  async #open(conversation: string): Promise<AnchorStore> {
    const { AnchorStore, TextCache } = await import("../../hashline/mod.ts");
    const directory = stateFolder(this.#ctx, "hashline");
    return new AnchorStore({ directory, conversation, cache: this.#cache ??= new TextCache() });
  }

  async #close(root: string): Promise<void> {
    const store = this.#stores.get(root);
    this.#stores.delete(root);
    await store?.then((opened) => opened.flush(), () => {});
  }
}
