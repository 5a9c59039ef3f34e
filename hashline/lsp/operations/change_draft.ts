import { relative, sep } from "node:path";
import { isInside } from "../../../support/is_inside.ts";
import type { Proposal } from "../../edit/apply.ts";
import { Refusal } from "../../errors.ts";
import type { Document } from "../../text/document.ts";
import type { Workspace } from "../../workspace.ts";
import { LspError } from "../errors.ts";
import type { Turn } from "../project/project.ts";
import { DraftTree } from "./draft_tree.ts";
import { FileDraft } from "./file_draft.ts";
import { type EditPart, type FileEdits, isFileEdits, refuseEdit } from "./workspace_edit.ts";

/** The change that a server proposes, gathered over one or more of its edits. */
export class ChangeDraft {
  readonly tree = new DraftTree();
  readonly notices: string[] = [];
  readonly #turn: Turn;
  readonly #workspace: Workspace;

  constructor(turn: Turn, workspace: Workspace) {
    this.#turn = turn;
    this.#workspace = workspace;
  }

  /** Whether the server has proposed nothing. */
  get isEmpty(): boolean {
    return this.tree.files.size === 0 && this.tree.removed().length === 0;
  }

  /** The texts of the files on disk that it edits, by where they are now. */
  drafts(): Map<string, FileDraft> {
    const drafts = new Map<string, FileDraft>();
    for (const { origin, draft } of this.tree.files.values()) {
      if (origin && draft) drafts.set(origin, draft);
    }
    return drafts;
  }

  /**
   * Adds the parts that `ask` returns. Positions are only sure in an open file, as a server may
   * have read another long ago, with its byte-order mark or in the wrong encoding; so those are
   * opened, and it is asked again.
   *
   * @param isSure Whether edits can be seen to be right without that.
   */
  async addFrom(
    ask: () => Promise<EditPart[]>,
    isSure?: (part: FileEdits) => Promise<boolean>,
  ): Promise<void> {
    const { project, server, signal } = this.#turn;
    const { documents } = server;
    const decoded = new Set<string>();
    for (;;) {
      const parts = await ask();
      const unsure: string[] = [];
      let resent: string | undefined;
      for (const part of parts.filter(isFileEdits)) {
        const { path } = part;
        this.#assertEditable(path);
        const text = documents.get(path)?.text;
        if (text === undefined && !await isSure?.(part)) unsure.push(path);
        if (!text?.includes("\uFFFD") || decoded.has(path)) continue;
        // U+FFFD may stand for bytes in another encoding, which only the workspace can know.
        decoded.add(path);
        documents.open(path, (await this.#open(path)).text);
        resent = path;
      }
      await project.files.open(server, unsure);
      resent ??= unsure.find((path) => documents.get(path));
      if (resent === undefined) return await this.add(parts);
      await server.loaded(resent, signal);
    }
  }

  /** Adds parts that cannot be asked for twice. */
  async add(parts: readonly EditPart[]): Promise<void> {
    for (const part of parts) {
      if (isFileEdits(part)) {
        await this.#edit(part);
        continue;
      }
      for (const path of part.kind === "rename" ? [part.path, part.to] : [part.path]) {
        this.#assertEditable(path);
        if (!isInside(this.#turn.project.root, path) || path.split(sep).includes(".git")) {
          throw refuseEdit(`The change would ${part.kind} ${path}, which is not in the project`);
        }
      }
      this.tree.apply(part);
    }
  }

  /** Gives the server the drafted texts, or takes them back. */
  preview(side: "text" | "before"): void {
    const { documents } = this.#turn.server;
    const open = [...this.drafts()].filter(([path]) => documents.get(path));
    documents.change(new Map(open.map(([path, draft]) => [path, draft[side]])));
  }

  /** What the workspace is to do, or `undefined` if a file's text has moved on. */
  async toProposals(): Promise<Proposal[] | undefined> {
    const proposals = this.tree.removed().map((path): Proposal => ({ kind: "remove", path }));
    const texts = new Map<string, string>();
    for (const [path, { origin, draft }] of this.tree.files) {
      if (origin === undefined) proposals.push({ kind: "create", path, text: draft?.text ?? "" });
      else if (origin !== path) proposals.push({ kind: "move", path: origin, to: path });
      if (origin === undefined || !draft) continue;
      const document = await this.#open(origin);
      if (document.text !== draft.before) return undefined;
      // A link gives one file two names.
      const twin = texts.get(document.path);
      if (twin === undefined) proposals.push({ document, splices: draft.splices() });
      else if (twin !== draft.text) {
        throw refuseEdit(`The server's edits to ${document.displayPath} disagree`);
      }
      texts.set(document.path, draft.text);
    }
    return proposals;
  }

  async #edit({ path, version, edits }: FileEdits): Promise<void> {
    const { documents, lineBreaks, launch } = this.#turn.server;
    this.#assertEditable(path);
    const file = this.tree.fileAt(path);
    if (!file) throw refuseEdit(`${path} is missing`);
    const open = file.origin === undefined ? undefined : documents.get(file.origin);
    if (open && file.origin === path && version !== undefined && version !== open.version) {
      throw new LspError(
        "E_LSP_STALE",
        `${launch.name} answered for another version of ${path}; nothing was written. Try again.`,
      );
    }
    if (!file.draft) {
      const text = file.origin === undefined ? "" : (open ?? await this.#open(file.origin)).text;
      file.draft = new FileDraft(text, lineBreaks);
    }
    file.draft.apply(edits);
  }

  async #open(path: string): Promise<Document> {
    try {
      return await this.#workspace.open(path);
    } catch (error) {
      if (!(error instanceof Refusal) || error.code !== "E_NOT_TEXT") throw error;
      const message = `The change reaches a file that it cannot edit; nothing was written.`;
      throw new LspError("E_LSP_EDIT", `${message} ${error.message}`, { cause: error });
    }
  }

  #assertEditable(path: string): void {
    if (isDependency(this.#turn, path)) {
      throw refuseEdit(`The change reaches ${path}, which belongs to an installed package`);
    }
  }
}

/** Whether a file is part of an installed package, rather than of the project. */
export function isDependency({ project }: Turn, path: string): boolean {
  return relative(project.root, path).split(sep)
    .some((name) => /^(node_modules|site-packages|dist-packages)$/.test(name));
}
