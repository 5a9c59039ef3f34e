import { join } from "node:path";
import { messageOf } from "../../support/message_of.ts";
import { epochPrefix } from "../anchors/anchor_source.ts";
import { Refusal } from "../errors.ts";
import { digest } from "../text/content.ts";
import type { Document } from "../text/document.ts";
import type { Agent } from "./agent.ts";
import { Copies } from "./copies.ts";
import { DurableRecords } from "./durable_records.ts";
import { Encodings } from "./encodings.ts";
import { DamagedRecords, MemoryRecords, type Records } from "./records.ts";
import { DEFAULT_RETENTION, type Retention, sweep } from "./sweep.ts";
import { TextCache, Texts } from "./texts.ts";
import { type ConversationData, Transaction } from "./transaction.ts";

/** The folder of all conversations. Each one's log says which format it has. */
const FOLDER = "v1";
/** One conversation's records. Past this, its oldest undo steps go. */
const MAX_RECORD_BYTES = 256 * 2 ** 20;
/** Text written between two sweeps. */
const SWEEP_CHARACTERS = 64 * 2 ** 20;
/** How long after a call its copies of text are written, so that a burst of edits writes one. */
const SETTLE_MS = 250;
/** The wait between two searches for deleted files, for each file searched for. */
const SEARCH_PAUSE_MS = 5;

const FULL_NOTICE = "The disk that holds the anchor state is full. " +
  "Until it has room, a restart loses anchors and undo steps. Tell the user.";
const RESET_NOTICE = "Anchors were reset, as their saved state was lost: " +
  "earlier anchors and undo steps no longer work.";

/** Where and how a store keeps its state. */
export interface AnchorStoreOptions {
  /** A private folder outside the workspace. Without it, state lasts as long as the store. */
  directory?: string;
  /** Tells apart the conversations that share a folder. */
  conversation?: string;
  /** A memory budget to share with other stores. */
  cache?: TextCache;
  /** Bounds on the folder; by default thirty days and 1 GiB. */
  retention?: Partial<Retention>;
}

/**
 * The memory of one conversation: the anchors that its agents share, what each was shown, and what
 * each can undo.
 *
 * Lost or damaged state is replaced by empty state whose anchors have a prefix, so old anchors are
 * refused for good.
 */
export class AnchorStore {
  /** @internal */
  readonly encodings: Encodings = new Encodings();
  readonly #records: Records;
  readonly #texts: Texts;
  readonly #sweep: () => Promise<void>;
  readonly #isDurable: boolean;
  #turn: Promise<unknown> = Promise.resolve();
  #settling: Promise<void> = Promise.resolve();
  #timer: ReturnType<typeof setTimeout> | undefined;
  #sinceSweep = Infinity;
  #lastEpoch = -1;
  #nextSearchAt = 0;
  #isFirstTurn = true;
  /** A disk that is nearly full fills again and again, but the agent is told once. */
  #fullDisk: "unmet" | "untold" | "told" = "unmet";

  /** Creates a store. Nothing is read or written before the first call. */
  constructor(options: AnchorStoreOptions = {}) {
    const { directory, conversation = "default", cache = new TextCache(), retention } = options;
    const root = directory && join(directory, FOLDER);
    const own = root && join(root, digest(conversation));
    this.#records = own ? new DurableRecords(own, () => this.#noteFullDisk()) : new MemoryRecords();
    this.#texts = new Texts(cache, own ? new Copies(own) : undefined);
    this.#sweep = async () => {
      if (root) await sweep(root, { ...DEFAULT_RETENTION, ...retention });
    };
    this.#isDurable = !!own;
  }

  /** The version of a file that was used last, if it is still in memory. */
  latest(path: string): Document | undefined {
    return this.#texts.latest(path);
  }

  /**
   * What the next result must say of the store itself. Each notice is given once.
   *
   * @internal
   */
  takeNotices(): string[] {
    if (this.#fullDisk !== "untold") return [];
    this.#fullDisk = "told";
    return [FULL_NOTICE];
  }

  /** Registers an agent now. A fork inherits what its parent has seen up to this moment. */
  join(agent: Agent): Promise<void> {
    return this.transact(agent, () => {});
  }

  /**
   * Runs `work` after all earlier work, and saves what it recorded even if it throws.
   *
   * @internal
   */
  transact<T>(agent: Agent, work: (transaction: Transaction) => T | Promise<T>): Promise<T> {
    const result = this.#turn.then(async () => {
      let entered = false;
      try {
        return await this.#records.exclusive((lost) => {
          entered = true;
          return this.#run(agent, lost, work);
        });
      } catch (cause) {
        if (entered) throw cause;
        const message = `Cannot use the anchor state: ${messageOf(cause)}. ` +
          "Ask the user to make its folder writable.";
        throw new Refusal("E_STATE", message, { cause });
      } finally {
        if (this.#isDurable) this.#timer ??= setTimeout(() => this.#settle(), SETTLE_MS);
      }
    });
    this.#turn = result.catch(() => {}).then(() => this.#texts.urgent ? this.#settle() : undefined);
    return result;
  }

  /** Finishes the writing that is otherwise done in the background. Call it before exiting. */
  flush(): Promise<void> {
    return this.#settle({ isLast: true });
  }

  #settle({ isLast = false } = {}): Promise<void> {
    clearTimeout(this.#timer);
    this.#timer = undefined;
    return this.#settling = this.#settling.then(async () => {
      this.#sinceSweep += await this.#texts.save();
      if (isLast || Date.now() >= this.#nextSearchAt) {
        this.#nextSearchAt = Date.now() + SEARCH_PAUSE_MS * await this.#texts.forgetDeleted();
      }
      await this.#records.sync();
      if (this.#sinceSweep < SWEEP_CHARACTERS) return;
      this.#sinceSweep = 0;
      await this.#sweep();
    }).catch(() => {}); // None of this is needed for a right answer, and the next call retries.
  }

  async #run<T>(
    agent: Agent,
    lost: boolean,
    work: (transaction: Transaction) => T | Promise<T>,
  ): Promise<T> {
    try {
      const transaction = this.#admit(agent, lost);
      try {
        return await work(transaction);
      } finally {
        transaction.save();
        this.#trim();
      }
    } catch (error) {
      if (!(error instanceof DamagedRecords)) throw error;
      this.#reset(agent);
      throw new Refusal("E_STATE", `${RESET_NOTICE} Read the file again.`);
    }
  }

  /** Begins an agent's turn, enrolling the agent if this is its first. */
  #admit(agent: Agent, lost: boolean): Transaction {
    if (lost) this.#reset(agent);
    const transaction = new Transaction(this.#records, this.#texts, agent);
    const { epoch, scheme } = transaction.conversation;
    if (this.#isFirstTurn && scheme === undefined) this.#texts.adopt(transaction.paths());
    this.#isFirstTurn = false;
    this.#lastEpoch = Math.max(this.#lastEpoch, epoch ?? -1);
    if (transaction.get(`agent:${agent.id}`)) return transaction;

    const inherits = agent.forkOf !== undefined && !!transaction.get(`agent:${agent.forkOf}`);
    if (agent.resumed && !inherits && epoch === undefined) return this.#admit(agent, true);
    transaction.own.notices = epoch !== undefined && !inherits ? [RESET_NOTICE] : [];
    for (const path of inherits ? transaction.paths() : []) {
      const ledger = transaction.storedLedger(path)!;
      const parent = ledger.data.views.find((view) => view.agent === agent.forkOf);
      if (!parent) continue;
      const view = Object.assign(ledger.view(agent.id), structuredClone(parent), {
        agent: agent.id,
      });
      if ((parent.message ?? 0) < (agent.forkAt ?? Infinity)) continue;
      // The parent has gone on with this file. The fork's anchors hold, but not its ranges.
      Object.assign(view, { broken: structuredClone(view.known), current: false, disturbed: true });
      delete view.earlier;
    }
    return transaction;
  }

  #noteFullDisk(): void {
    if (this.#fullDisk === "unmet") this.#fullDisk = "untold";
  }

  #reset(agent: Agent): void {
    const epoch = Math.max(agent.epoch?.() ?? Date.now(), this.#lastEpoch + 1);
    const data: ConversationData = { prefix: epochPrefix(epoch), epoch, cursor: 0, batches: 0 };
    this.#records.clear();
    this.#records.commit(new Map([["conversation", JSON.stringify(data)]]));
  }

  /** Drops the oldest undo steps while the records are too large. The newest batch stays, whatever its size. */
  #trim(): void {
    if (this.#records.bytes <= MAX_RECORD_BYTES) return;
    const batches = [...this.#records.keys()].filter((key) => key.startsWith("batch:"));
    for (const key of batches.slice(0, -1)) {
      this.#records.commit(new Map([[key, undefined]]));
      if (this.#records.bytes <= MAX_RECORD_BYTES) return;
    }
  }
}
