import { relative, sep } from "node:path";
import { LspError } from "../errors.ts";
import type { Turn } from "../project/project.ts";
import { readText } from "../project/read_text.ts";
import { FileDraft, type FileEdits, refuseEdit } from "./file_draft.ts";

/** The change that a server proposes, gathered over one or more of its edits. */
export class ChangeDraft {
  /** By path. */
  readonly drafts = new Map<string, FileDraft>();
  readonly notices: string[] = [];
  readonly #turn: Turn;

  constructor(turn: Turn) {
    this.#turn = turn;
  }

  /**
   * Adds the steps that `ask` returns. Positions are only sure in an open file, as a server may
   * have read another long ago or with its byte-order mark; so those are opened, and it is asked
   * again.
   *
   * @param isSure Whether a step can be seen to be right without that.
   */
  async addFrom(
    ask: () => Promise<FileEdits[]>,
    isSure?: (step: FileEdits) => Promise<boolean>,
  ): Promise<void> {
    const { project, server, signal } = this.#turn;
    for (;;) {
      const steps = await ask();
      const paths = new Set<string>();
      for (const step of steps) {
        const path = this.#editable(step.path);
        if (!server.documents.get(path) && !await isSure?.(step)) paths.add(path);
      }
      if (await project.files.open(server, paths) === 0) return await this.add(steps);
      await server.loaded(steps[0]!.path, signal);
    }
  }

  /** Adds steps that cannot be asked for twice. */
  async add(steps: readonly FileEdits[]): Promise<void> {
    const { documents, lineBreaks, launch } = this.#turn.server;
    for (const { path, version, edits } of steps) {
      const open = documents.get(this.#editable(path));
      if (open && version !== undefined && version !== open.version) {
        throw new LspError(
          "E_LSP_STALE",
          `${launch.name} answered for another version of ${path}; nothing was written. Try again.`,
        );
      }
      // Only the bytes tell a real U+FFFD from one that stands for another encoding.
      const text = open && !open.text.includes("\uFFFD") ? open.text : await readText(path);
      if (text === undefined) throw refuseEdit(`${path} is missing or is not UTF-8 text`);
      if (!this.drafts.has(path)) this.drafts.set(path, new FileDraft(text, lineBreaks));
      this.drafts.get(path)!.apply(edits);
    }
  }

  /** Gives the server the drafted texts, or takes them back. */
  preview(side: "text" | "before"): void {
    const { documents } = this.#turn.server;
    const open = [...this.drafts].filter(([path]) => documents.get(path));
    documents.change(new Map(open.map(([path, draft]) => [path, draft[side]])));
  }

  #editable(path: string): string {
    if (isDependency(this.#turn, path)) {
      throw refuseEdit(`The change reaches ${path}, which belongs to an installed package`);
    }
    return path;
  }
}

/** Whether a file is part of an installed package, rather than of the project. */
export function isDependency({ project }: Turn, path: string): boolean {
  return relative(project.root, path).split(sep)
    .some((name) => /^(node_modules|site-packages|dist-packages)$/.test(name));
}
