import { type AnchorSource, readAnchor, schemeOf } from "../anchors/anchor_source.ts";
import { Ledger, type LedgerData, type Ledgers, type Owner } from "../anchors/ledger.ts";
import { matchLines } from "../anchors/match_lines.ts";
import { includes } from "../anchors/ranges.ts";
import { enterMessage } from "../anchors/view.ts";
import type { FileTarget } from "../files.ts";
import type { Document } from "../text/document.ts";
import type { Lines } from "../text/lines.ts";
import type { Agent } from "./agent.ts";
import type { Records } from "./records.ts";
import type { Texts } from "./texts.ts";

/** The record `conversation`. */
export interface ConversationData extends AnchorSource {
  /** Counts batches, to name them. */
  batches: number;
  /** What `prefix` was made from. */
  epoch?: number;
}

/** The record `agent:ID`. */
export interface AgentData {
  /** Keys of the batches that it can undo, oldest first. */
  undo: string[];
  /** Keys of the batches that would reverse its undos, the next one last. */
  redo?: string[];
  /** A batch whose writing began and is not known to have ended. */
  writing?: string;
  /** How many entries of that batch are known to be written. */
  stage?: number;
  /** What its next result must say. */
  notices: string[];
}

/** Recent files looked through for pasted rows, and for a short anchor sent with the wrong path. */
const OTHER_FILES = 200;

/** One agent's exclusive turn at a conversation's records. Objects are changed in place. */
export class Transaction implements Ledgers {
  /** Whose turn it is. */
  readonly agent: string;
  readonly #caller: Agent;
  readonly #records: Records;
  readonly #texts: Texts;
  readonly #open = new Map<string, { value: unknown; stored: string | undefined }>();
  /** Files that got their ledger in this turn. */
  readonly #addedPaths: string[] = [];
  /** The result of `paths()`, kept for the many anchors of one batch. */
  #searchOrder: string[] | undefined;

  constructor(records: Records, texts: Texts, agent: Agent) {
    this.#records = records;
    this.#texts = texts;
    this.#caller = agent;
    this.agent = agent.id;
  }

  /** What the conversation's ledgers share. */
  get conversation(): ConversationData {
    return this.get<ConversationData>("conversation") ??
      this.set("conversation", { prefix: "", cursor: 0, batches: 0 });
  }

  /** Sets the conversation's scheme of anchors, unless it has already handed one out. */
  chooseScheme(scheme: AnchorSource["scheme"]): void {
    if (this.conversation.cursor === 0) this.conversation.scheme = scheme;
  }

  /** This agent's own record. */
  get own(): AgentData {
    const key = `agent:${this.agent}`;
    return this.get<AgentData>(key) ?? this.set<AgentData>(key, { undo: [], notices: [] });
  }

  /** A record's value. Changes to it are saved. */
  get<T>(key: string): T | undefined {
    if (!this.#open.has(key)) {
      const stored = this.#records.get(key);
      this.#open.set(key, { value: stored && JSON.parse(stored), stored });
    }
    return this.#open.get(key)!.value as T | undefined;
  }

  /** Replaces a record; `undefined` deletes it. */
  set<T>(key: string, value: T): T {
    this.#open.set(key, { value, stored: "" });
    return value;
  }

  /** The saved keys that begin with `prefix`, least recently changed first. */
  keys(prefix: string): string[] {
    return [...this.#records.keys()].filter((key) => key.startsWith(prefix));
  }

  /** A file's ledger, brought up to date with a document. */
  ledger(document: Document): Ledger {
    const { path, displayPath, content } = document;
    const ledger = this.storedLedger(path) ?? this.#addLedger(document, content.hash);
    const { data } = ledger;
    let before = this.#texts.latest(path)?.content;
    if (data.hash !== content.hash) {
      before = this.#texts.find(path, data.hash);
      ledger.advance(before ? matchLines(before.lines, content.lines) : [], content);
    }
    if (before && data.views.some(({ lost }) => lost?.at(-1)?.hash === before.hash)) {
      this.#texts.keepEarlier(document, before);
    }
    data.displayPath = displayPath;
    enterMessage(ledger.view(this.agent), this.#caller.message, this.#caller.sentTogether);
    this.#texts.keep(document);
    return ledger;
  }

  /** The version of a file in which an agent lost lines that it knew, while memory holds it. */
  earlierText(path: string, hash: string): Lines | undefined {
    return this.#texts.earlier(path, hash)?.lines;
  }

  /** A file's ledger as it was left, if it has one. */
  storedLedger(path: string): Ledger | undefined {
    const data = this.get<LedgerData>(`file:${path}`);
    return data && new Ledger(data, this.conversation);
  }

  /** The paths that have a ledger, most recently changed first. */
  paths(): string[] {
    const stored = this.keys("file:").map((key) => key.slice("file:".length));
    return [...new Set([...stored, ...this.#addedPaths])].reverse();
  }

  /** The file that has or had an anchor. In the scheme `short`, anchors have no one owner. */
  ownerOf(anchor: string): Owner | undefined {
    const { conversation } = this;
    const id = readAnchor(conversation, anchor);
    if (!schemeOf(conversation).isGlobal || id < 0 || id >= conversation.cursor) return undefined;
    for (const path of this.#searchOrder ??= this.paths()) {
      const ledger = this.storedLedger(path)!;
      if (includes(ledger.data.used, id)) return { path, ledger };
    }
  }

  /** Lets a file's anchors, and what each agent was shown, follow it to another path. */
  moveLedger(from: string, to: FileTarget): void {
    const moved = this.storedLedger(from);
    if (!moved) return this.retireLedger(to.path);
    const { hash } = moved.data;
    (this.storedLedger(to.path) ?? this.#addLedger(to, hash)).takeOver(moved);
    this.#texts.move(from, to.path, hash);
  }

  /** Retires the anchors of a file that was deleted, and deletes the copy of its text. */
  retireLedger(path: string): void {
    this.storedLedger(path)?.retireAll();
    this.#texts.forget(path);
  }

  /** The ledgers of recent files that this agent has been shown, but for one. */
  otherLedgers(except: string): Ledger[] {
    return this.paths().slice(0, OTHER_FILES).filter((path) => path !== except)
      .map((path) => this.storedLedger(path)!)
      .filter(({ data }) => data.views.some((view) => view.agent === this.agent));
  }

  /** Commits what has changed so far. */
  save(): void {
    const changes = new Map<string, string | undefined>();
    for (const [key, { value, stored }] of this.#open) {
      const json = value === undefined ? undefined : JSON.stringify(value);
      if (json !== stored) changes.set(key, json);
    }
    this.#records.commit(changes);
    for (const [key, json] of changes) this.#open.get(key)!.stored = json;
  }

  /** Resolves once what is saved would survive a power cut. */
  sync(): Promise<void> {
    return this.#records.sync();
  }

  #addLedger({ path, displayPath }: FileTarget, hash: string): Ledger {
    this.#addedPaths.push(path);
    this.#searchOrder = undefined;
    return new Ledger(this.set(`file:${path}`, Ledger.blank(displayPath, hash)), this.conversation);
  }
}
