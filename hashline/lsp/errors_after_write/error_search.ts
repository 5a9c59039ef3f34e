import type { Diagnostic } from "vscode-languageserver-protocol";
import type { Problem, WrittenFile } from "../../hooks.ts";
import type { Project, Turn } from "../project/project.ts";
import { moduleWord, wordsOf } from "../project/word_index.ts";
import { describe, isError, isImportFailure, kindOf } from "../server/diagnostics.ts";
import { findDependents } from "./dependents.ts";
import { type FileErrors, introduced, toLineErrors } from "./introduced.ts";

/** The most files, besides those written, that are checked while no error shows in them. */
const SAMPLED_DEPENDENTS = 20;
/** The most that are checked once one has shown. */
const MAX_DEPENDENTS = 200;

/** The writes whose errors are sought, and what is known of the time before them. */
export interface Writes {
  /** Each file as it was before the earliest of them. */
  files: Map<string, WrittenFile>;
  /** The paths that files were removed or moved from. */
  gone: Set<string>;
  /** The earlier errors of the files for which they are known. A search adds to them. */
  errorsBefore: Map<string, FileErrors>;
  /** What rust-analyzer's last build had found. */
  builtBefore: ReadonlyMap<string, Diagnostic[]>;
  /** Files that are checked in any case, as the writer has left errors in them. */
  suspects(): string[];
}

/** One attempt to find the errors. Its findings hold only while the project's epoch is its own. */
export class ErrorSearch {
  /** Resolves when it has finished, failed or been stopped. */
  readonly done: Promise<void>;
  epoch: number | undefined;
  /** The new errors so far. The key stays the same when lines move. */
  problems: (Problem & { key: string })[] = [];
  /** Every error of each file, old ones included. */
  readonly found = new Map<string, FileErrors>();
  /** Files whose new errors are known. */
  readonly answered = new Set<string>();
  /** Those of them that the server is known to have parsed. */
  readonly judged = new Set<string>();
  /** Why the server cannot work, as a sentence, if it has said so. */
  trouble: string | undefined;
  /** Whether a new error is a failed import, of a kind that its file had before the writer came. */
  importsFailedBefore = false;
  /** Whether every written file is answered. */
  covered = false;
  /** Whether some files that may depend on the written ones went unchecked. */
  sampled = false;
  /** Whether the writes broke other files, and more were in doubt than could be checked. */
  overflowed = false;
  finished = false;
  failure: Error | undefined;
  readonly #writes: Writes;
  readonly #stop = new AbortController();

  /** Starts once `ready` has resolved. */
  constructor(project: Project, writes: Writes, ready?: Promise<void>) {
    this.#writes = writes;
    const options = { signal: this.#stop.signal, background: true };
    this.done = Promise.resolve(ready)
      .then(() => project.use(options, (turn) => this.#search(turn)))
      .catch((error) => this.failure = error)
      .then(() => void (this.finished = true));
  }

  stop(): void {
    this.#stop.abort();
  }

  /** Runs again from the top whenever its turn has had to give way. */
  async #search(turn: Turn): Promise<void> {
    const { files, gone, suspects } = this.#writes;
    this.epoch = turn.epoch;
    this.problems = [];
    this.covered = false;
    this.importsFailedBefore = false;
    this.found.clear();
    this.answered.clear();
    this.judged.clear();
    await this.#check(turn, [...files.keys()]);
    const { launch, progress } = turn.server;
    this.trouble = progress.broken ? progress.trouble : undefined;
    if (this.trouble) return;
    for (const path of this.answered) {
      if (launch.parsesEveryFile || this.found.get(path)!.errors.length > 0) this.judged.add(path);
    }
    this.covered = [...files.keys()].every((path) => this.answered.has(path));
    if (!this.covered) return;

    const { ranked, reachesFurther } = await findDependents(turn, [...files.values()], gone);
    const inWrittenFiles = this.problems.length;
    await this.#check(turn, [...ranked.slice(0, SAMPLED_DEPENDENTS), ...suspects()]);
    const spreads = this.problems.length > inWrittenFiles;
    if (spreads) await this.#check(turn, ranked.slice(0, MAX_DEPENDENTS));
    this.overflowed = spreads && ranked.length > MAX_DEPENDENTS;
    this.sampled = ranked.some((path) => !this.answered.has(path)) ||
      await reachesFurther(this.answered);
  }

  /** Finds the new errors of those of these files that have not been checked yet. */
  async #check(turn: Turn, paths: string[]): Promise<void> {
    const { project, server, signal } = turn;
    const { errorsBefore } = this.#writes;
    await project.files.open(server, paths);
    const open = [...new Set(paths)]
      .filter((path) => server.documents.get(path) && !this.found.has(path));
    const doubtful: string[] = [];
    for (const [path, items] of await server.diagnostics.ofAll(open, signal)) {
      this.found.set(path, toFileErrors(turn, path, items));
      if (!items.some(isError)) this.answered.add(path);
      else if (errorsBefore.has(path)) this.#compare(path);
      else doubtful.push(path);
    }
    if (doubtful.length > 0) await this.#askAboutBefore(turn, doubtful);
  }

  /** Which of their errors were there before? The server is shown the earlier texts for a moment. */
  async #askAboutBefore(turn: Turn, paths: string[]): Promise<void> {
    const { documents, diagnostics } = turn.server;
    const { files, gone, errorsBefore, builtBefore } = this.#writes;
    const written = [...files.values()].filter(({ path }) => documents.get(path));
    const now = new Map(written.map(({ path }) => [path, documents.get(path)!.text]));
    const formerPath = (path: string) => {
      const { movedFrom } = files.get(path) ?? {};
      return movedFrom && documents.accepts(movedFrom) ? movedFrom : path;
    };
    const revived = written.map(({ path }) => formerPath(path)).filter((it) => !documents.get(it));
    // The disk still lacks the files that have gone, so errors that name one are not old ones.
    const goneWords = [...gone].map((path) => [...wordsOf(moduleWord(path))]);
    const namesGoneFile = (item: Diagnostic) => {
      const words = wordsOf(describe(item));
      return goneWords.some((name) => name.every((word) => words.has(word)));
    };
    documents.change(new Map(written.map(({ path, before }) => [formerPath(path), before ?? ""])));
    try {
      for (const path of paths) {
        const former = formerPath(path);
        const earlier = await diagnostics.live(former, turn.signal);
        if (!earlier) continue;
        const items = earlier.concat(builtBefore.get(former) ?? [])
          .filter((item) => !(isImportFailure(describe(item)) && namesGoneFile(item)));
        errorsBefore.set(path, toFileErrors(turn, former, items));
        this.#compare(path);
      }
    } finally {
      for (const path of revived) documents.close(path);
      documents.change(now);
    }
  }

  #compare(path: string): void {
    const after = this.found.get(path)!;
    const lines = after.text.split("\n");
    const before = this.#writes.errorsBefore.get(path)!;
    const inherited = this.#writes.suspects().includes(path) ? [] : before.errors;
    const kinds = new Set(inherited.map(({ message }) => kindOf(message)));
    for (const error of introduced(before, after)) {
      this.importsFailedBefore ||= isImportFailure(error.message) &&
        kinds.has(kindOf(error.message));
      const key = [path, lines[error.line - 1]?.slice(0, 200), error.message].join("\n");
      this.problems.push({ path, ...error, key });
    }
    this.answered.add(path);
  }
}

function toFileErrors({ server }: Turn, path: string, items: Diagnostic[]): FileErrors {
  const { text } = server.documents.get(path)!;
  return { text, errors: toLineErrors(items.filter(isError), text, server.lineBreaks) };
}
