import { resolve } from "node:path";
import { messageOf } from "../support/message_of.ts";
import { type Spawn, spawnLocal } from "../support/spawn.ts";
import { followExcerpts } from "./follow_excerpts.ts";
import { Objection, pathOfAnchor, Resolver } from "./anchors/resolve.ts";
import { retractRows } from "./anchors/retract.ts";
import { type Call, type Excerpt, openDocument, showExcerpts } from "./call.ts";
import { type Proposal, toChanges } from "./edit/apply.ts";
import { commit, type Committed, preview } from "./edit/commit/commit.ts";
import { retryOnConflict } from "./edit/commit/conflict.ts";
import { editFiles } from "./edit/edit.ts";
import { recover } from "./edit/commit/recover.ts";
import { refuse } from "./edit/objections.ts";
import { type Edit, type EditGroup, toMarker } from "./edit/plan/request.ts";
import { type UndoOptions, undoSteps } from "./edit/undo/undo.ts";
import { writeFile } from "./edit/write.ts";
import { Refusal } from "./errors.ts";
import { withExpandedPaths } from "./expand_paths.ts";
import type { Files } from "./files.ts";
import type { Check, Observations, Outliner, StringFinder, Transform } from "./hooks.ts";
import { LIMITS } from "./limits.ts";
import { localFiles } from "./local_files.ts";
import { showProblems } from "./problems.ts";
import type { ReadOptions } from "./read/options.ts";
import { readPlaces } from "./read/read.ts";
import { DEFAULT_REMEDIES, type Remedies } from "./remedies.ts";
import type {
  ChangeResult,
  FileRows,
  GrepResult,
  ReadManyResult,
  ReadResult,
  Row,
} from "./results.ts";
import { searchFiles } from "./search/grep.ts";
import type { GrepOptions } from "./search/options.ts";
import { showCounts, showHits } from "./search/show_hits.ts";
import { DEFAULT_SETTINGS, type RowSettings } from "./settings.ts";
import type { Agent } from "./state/agent.ts";
import { AnchorStore } from "./state/anchor_store.ts";
import type { Transaction } from "./state/transaction.ts";
import type { Document } from "./text/document.ts";

/** What a workspace works with. Every part has a local default. */
export interface WorkspaceOptions {
  /** The folder that relative paths start from; by default the current one. */
  root?: string;
  /** Keeps anchors and undo steps; by default a new one, in memory. */
  store?: AnchorStore;
  /** Who is reading and editing, where several agents share a store. */
  agent?: Agent;
  /** How rows will be shown. */
  settings?: Partial<RowSettings>;
  /** Bytes of rows in one result; 46,000 by default. Every smaller budget is a share of it. */
  resultBytes?: number;
  /** Rows on one page of a file, for a host that passes on fewer than 2,000 lines. */
  pageLines?: number;
  /** The next steps that messages propose, for a host whose tools have names of their own. */
  remedies?: Partial<Remedies>;
  /** Reaches files. */
  files?: Files;
  /** Starts ripgrep. */
  spawn?: Spawn;
  /** Restyles text before it is written. */
  transform?: Transform;
  /** Look at files after they are written. */
  checks?: readonly Check[];
  /** Serves `outline` and `symbol`. */
  outliner?: Outliner;
  /** Tells which lines indenting must spare. */
  stringFinder?: StringFinder;
  /** What undo will call this workspace's changes, such as a tool's name; by default the method's. */
  label?: string;
  /** Tells a host of the files that the agent reads and changes. */
  observations?: Observations;
  /** Cancels operations. A batch that has begun to write is finished. */
  signal?: AbortSignal;
  /** Told of rows that the agent is shown for the first time, in case they must be retracted. */
  onShown?: (path: string, rows: Row[]) => void;
}

/**
 * One agent's view of a folder of files, read as anchored rows and edited by anchor.
 *
 * It holds no state of its own, so it is cheap to make one for every call around a lasting
 * {@linkcode AnchorStore}. Operations that decline throw a {@linkcode Refusal} and write nothing.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 * import { mkdtemp, readFile, rm } from "node:fs/promises";
 * import { tmpdir } from "node:os";
 * import { join } from "node:path";
 *
 * const root = await mkdtemp(join(tmpdir(), "example-"));
 * const workspace = new Workspace({ root });
 * await workspace.write("fruit.txt", "apple\npear\n");
 *
 * const { rows } = await workspace.read("fruit.txt");
 * await workspace.edit("fruit.txt", [{ anchor: rows[1].anchor, lines: "plum" }]);
 *
 * assert.equal(await readFile(join(root, "fruit.txt"), "utf8"), "apple\nplum\n");
 * await rm(root, { recursive: true });
 * ```
 */
export class Workspace {
  /** The absolute folder that relative paths start from. */
  readonly root: string;
  /** Reaches files, without recording anything. */
  readonly files: Files;
  /** Starts ripgrep. */
  readonly spawn: Spawn;
  /** Cancels operations. */
  readonly signal: AbortSignal | undefined;
  /** Bytes of rows in one result. */
  readonly resultBytes: number;
  /** Bytes of rows in a refusal or in the result of a change. */
  readonly briefBytes: number;
  /** The next steps that messages propose. */
  readonly remedies: Remedies;
  readonly #call: Call;

  /** Creates a workspace. */
  constructor(options: WorkspaceOptions = {}) {
    this.root = resolve(options.root ?? ".");
    this.files = withExpandedPaths(options.files ?? localFiles(this.root));
    this.spawn = options.spawn ?? spawnLocal;
    this.signal = options.signal;
    this.resultBytes = options.resultBytes ?? LIMITS.resultBytes;
    this.briefBytes = Math.floor(this.resultBytes * LIMITS.briefBytes / LIMITS.resultBytes);
    this.remedies = { ...DEFAULT_REMEDIES, ...options.remedies };
    this.#call = {
      ...options,
      root: this.root,
      files: this.files,
      spawn: this.spawn,
      store: options.store ?? new AnchorStore(),
      agent: options.agent ?? { id: "main" },
      settings: { ...DEFAULT_SETTINGS, ...options.settings },
      resultBytes: this.resultBytes,
      briefBytes: this.briefBytes,
      remedies: this.remedies,
      checks: options.checks ?? [],
      label: options.label ?? "",
    };
  }

  /**
   * Reads one place: a file, a folder, `a.ts:10-40`, `a.ts:120`, `a.ts#Cart.total` or `#total`.
   *
   * @throws {Refusal} `E_AMBIGUOUS` if several files declare the symbol; see {@linkcode readMany}.
   */
  async read(place: string, options: ReadOptions = {}): Promise<ReadResult> {
    const { files: [file, ...others], notices } = await this.readMany([place], options);
    if (others.length === 0) return { ...file, notices: [...notices, ...file.notices] };
    const message = "Several files declare that symbol. Name one of them.";
    throw new Refusal("E_AMBIGUOUS", message, { files: [file, ...others] });
  }

  /** Reads several places, sharing the size of one result fairly. It throws only if all fail. */
  readMany(places: readonly string[], options: ReadOptions = {}): Promise<ReadManyResult> {
    return this.#report((transaction) => readPlaces(this.#call, transaction, places, options));
  }

  /** Searches files with ripgrep's syntax and ignore rules. Hits can be edited at once. */
  async grep(pattern: string, options: GrepOptions = {}): Promise<GrepResult> {
    const page = await searchFiles(this.#call, pattern, options);
    if (options.filesOnly) return showCounts(this.#call, page, options);
    return await this.#report((transaction) => showHits(this.#call, transaction, page, options));
  }

  /**
   * Applies all of the edits or none, as one undo step.
   *
   * @param path The file of the edits that name none.
   */
  edit(path: string | undefined, edits: readonly (Edit | EditGroup)[]): Promise<ChangeResult> {
    return this.#change("edit", (call, transaction) => editFiles(call, transaction, path, edits));
  }

  /** Creates a file, or replaces one that was read, keeping its line endings and byte-order mark. */
  write(path: string, content: string): Promise<ChangeResult> {
    return this.#change(
      "write",
      (call, transaction) => writeFile(call, transaction, path, content),
    );
  }

  /**
   * Takes back this agent's last batch, or the last that touched `path`: bytes, modes, and the files
   * and folders that it created. With `redo`, makes an undone batch again.
   */
  undo(path?: string, options: UndoOptions = {}): Promise<ChangeResult> {
    return this.#change("undo", (call, transaction) => undoSteps(call, transaction, path, options));
  }

  /** For tools: reads a text file without showing it. */
  open(path: string): Promise<Document> {
    return openDocument(this.#call, path);
  }

  /**
   * For tools: finds the line that a marker names, by the rules of an edit.
   *
   * @param path May be left out where the anchor names its file, as a `distinct` one does.
   */
  locate(path: string | undefined, marker: string): Promise<{ document: Document; line: number }> {
    return this.#transact(async (transaction) => {
      let document = path === undefined ? undefined : await this.open(path);
      try {
        const parsed = toMarker(marker || "(none)", this.#call.settings.separator)!;
        document ??= await this.open(pathOfAnchor(transaction, parsed.anchor));
        return {
          document,
          line: new Resolver(transaction, document, this.resultBytes).line(parsed),
        };
      } catch (objection) {
        if (!(objection instanceof Objection)) throw objection;
        throw refuse(this.#call, transaction, [{ objection, document }], "");
      }
    });
  }

  /**
   * For tools: turns lines into anchored rows and records them as shown. Files keep their order and
   * rows ascend; those that do not fit `maxBytes` are left out and do not count as shown.
   */
  show(excerpts: readonly Excerpt[], maxBytes: number = this.resultBytes): Promise<FileRows[]> {
    return this.#transact(async (transaction) => {
      const current = await followExcerpts(this.#call, transaction, excerpts);
      return showExcerpts(this.#call, transaction, current, maxBytes);
    });
  }

  /**
   * For tools: edits, creates, moves and deletes files, unread or not, as one batch and undo step.
   *
   * @param options.dryRun Previews the batch, and writes nothing.
   * @param options.isPredictable Leaves out the rows if many files change, as suits a rename.
   */
  async apply(
    proposals: readonly Proposal[],
    options: { dryRun?: boolean; isPredictable?: boolean } = {},
  ): Promise<ChangeResult> {
    const { dryRun, isPredictable } = options;
    if (dryRun) return await preview(this.#call, await toChanges(this.#call, proposals));
    return await this.#change(
      "apply",
      async (call, transaction) =>
        commit({ ...call, isPredictable }, transaction, await toChanges(call, proposals)),
    );
  }

  /** Takes back rows, as `onShown` gave them, that never reached the agent. */
  retract(path: string, rows: readonly Row[]): Promise<void> {
    const { store, agent } = this.#call;
    return store.transact(agent, (transaction) => {
      const ledger = transaction.storedLedger(path);
      if (ledger) retractRows(ledger, agent.id, rows);
    });
  }

  #transact<T>(work: (transaction: Transaction) => Promise<T>): Promise<T> {
    return this.#call.store.transact(this.#call.agent, async (transaction) => {
      this.signal?.throwIfAborted();
      transaction.chooseScheme(this.#call.settings.anchors);
      this.#call.store.encodings.load(transaction);
      await recover(this.#call, transaction);
      return await work(transaction);
    });
  }

  /** Runs an operation whose result carries the notices that are waiting for the agent. */
  async #report<T extends { notices: string[] }>(
    work: (transaction: Transaction) => Promise<T>,
  ): Promise<T> {
    const result = await this.#transact(async (transaction) => {
      const result = await work(transaction);
      result.notices.unshift(...transaction.own.notices.splice(0));
      return result;
    });
    result.notices.push(...this.#call.store.takeNotices());
    return result;
  }

  async #change(
    method: string,
    work: (call: Call, transaction: Transaction) => Promise<Committed>,
  ): Promise<ChangeResult> {
    const labelled = { ...this.#call, label: this.#call.label || method };
    let committed: Committed | undefined;
    const result = await this.#report(async (transaction) => {
      committed = await retryOnConflict(labelled, (call) => work(call, transaction));
      return committed.result;
    }).catch((cause) => {
      if (!committed?.result.files.length) throw cause;
      const message =
        `The change was written, but its anchors were not saved: ${messageOf(cause)}. ` +
        "Do not send it again; read the file.";
      throw new Refusal("E_STATE", message, { cause });
    });
    const { problems, notices } = await committed!.checks.finish();
    const shown = await showProblems(this, problems);
    return { ...result, ...shown, notices: [...result.notices, ...notices, ...shown.notices] };
  }
}
