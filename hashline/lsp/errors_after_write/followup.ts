import type { Diagnostic } from "vscode-languageserver-protocol";
import { abortable } from "../../../support/abortable.ts";
import type { Findings, Problem, WrittenFile } from "../../hooks.ts";
import type { Project, Turn } from "../project/project.ts";
import type { LspRemedies } from "../remedies.ts";
import { isError } from "../server/diagnostics.ts";
import { CHANGED, CREATED } from "../server/file_changes.ts";
import { within } from "../server/waiting.ts";
import { findDependents } from "./dependents.ts";
import { type FileErrors, introduced, toLineErrors } from "./introduced.ts";

/** One attempt to find the errors. Its findings hold only while the project's epoch is its own. */
interface ErrorSearch {
  stop: AbortController;
  done: Promise<void>;
  epoch?: number;
  problems: (Problem & { key: string })[];
  /** Every error of each file, old ones included. */
  found: Map<string, FileErrors>;
  /** Files whose new errors are known. */
  answered: Set<string>;
  /** Whether every written file is among them. */
  covered: boolean;
  /** Whether some files that may depend on the written ones went unchecked. */
  sampled?: boolean;
  finished: boolean;
  failure?: Error;
}

/** Writes to one project whose effect on its errors the writer has not yet been told in full. */
export class Followup {
  /** Set once there is nothing more to tell. */
  settled = false;
  readonly #project: Project;
  readonly #remedies: LspRemedies;
  readonly #name: string;
  /** Each file as it was before the earliest of those writes. */
  readonly #files = new Map<string, WrittenFile>();
  readonly #builtBefore: ReadonlyMap<string, Diagnostic[]>;
  /** The errors from before those writes, of the files for which they are known. */
  #before = new Map<string, FileErrors>();
  #previous: ErrorSearch | undefined;
  readonly #told = new Set<string>();
  #search!: ErrorSearch;

  /**
   * Call {@linkcode add} next. The project's server must be running.
   *
   * @param previous The last one to settle, whose findings may spare the server some work.
   */
  constructor(project: Project, remedies: LspRemedies, previous?: Followup) {
    this.#remedies = remedies;
    this.#previous = previous && previous.#search;
    this.#project = project;
    this.#name = project.server!.launch.name;
    this.#builtBefore = project.server!.diagnostics.lastBuild();
  }

  /** Adds a write, and starts looking for errors. */
  add(files: readonly WrittenFile[]): void {
    for (const file of files) {
      this.#files.set(file.path, { ...file, before: (this.#files.get(file.path) ?? file).before });
    }
    const changes = files.map(({ path, before }) =>
      [path, before === undefined ? CREATED : CHANGED] as const
    );
    const previous = this.#previous;
    this.#previous = undefined;
    this.#start(
      this.#project.files.poll(false, new Map(changes)).then(({ size }) => {
        // What the last check found still describes the time before, if only this write came since.
        const isNext = previous?.epoch === this.#project.files.epoch - 1 && size === files.length &&
          files.every(({ path, before }) => (previous.found.get(path)?.text ?? before) === before);
        if (isNext) this.#before = previous.found;
      }),
    );
  }

  /** Stops looking. */
  cancel(): void {
    this.#search?.stop.abort();
    this.settled = true;
  }

  /**
   * Returns what is known, current and not yet told.
   *
   * @param waitMs How long the result of a write waits. A later result gives none, and does not
   * say again that there is no answer.
   */
  async collect(waitMs: number | undefined, signal?: AbortSignal): Promise<Required<Findings>> {
    if (this.#project.closed) this.cancel();
    const deadline = performance.now() + (waitMs ?? 0);
    let search: ErrorSearch;
    do {
      search = this.#search;
      await within(Math.max(deadline - performance.now(), 0), abortable(search.done, signal));
      if (search.failure || this.settled) break;
      await this.#project.files.poll();
      const outdated = search.epoch !== undefined && search.epoch !== this.#project.files.epoch;
      if (outdated && search === this.#search) this.#start();
    } while (search !== this.#search && performance.now() < deadline);

    const name = this.#name;
    if (this.settled) return { problems: [], notices: [] };
    if (search.failure && search === this.#search) {
      this.settled = true;
      return { problems: [], notices: [`Errors are unknown: ${search.failure.message}`] };
    }
    const current = search === this.#search;
    const news = current ? search.problems.filter(({ key }) => !this.#told.has(key)) : [];
    for (const { key } of news) this.#told.add(key);
    const problems = news.map(({ path, line, message }) => ({ path, line, message }));
    if (!current || !search.finished) {
      const what = current && search.covered ? "Errors in other files" : "Errors";
      const notice =
        `${what} are unknown: ${name} has not answered yet. ${this.#remedies.awaitErrors}`;
      return { problems, notices: waitMs === undefined ? [] : [notice] };
    }
    this.settled = true;
    return { problems, notices: this.#verdict(search, waitMs === undefined) };
  }

  /** What a finished search has to say besides its errors. */
  #verdict({ answered, problems, sampled }: ErrorSearch, late: boolean): string[] {
    const silent = [...this.#files.values()].find(({ path }) => !answered.has(path));
    if (silent) {
      return [`Errors are unknown: ${this.#name} did not report on ${silent.displayPath}.`];
    }
    if (problems.length > 0) return [];
    const source = late ? " from the earlier change" : "";
    const extent = sampled ? ` in the ${answered.size} files checked` : "";
    return [`${this.#name}: no new errors${source}${extent}.`];
  }

  #start(ready?: Promise<void>): void {
    this.#search?.stop.abort();
    const search: ErrorSearch = this.#search = {
      stop: new AbortController(),
      done: Promise.resolve(ready)
        .then(() =>
          this.#project.use(
            { signal: search.stop.signal, background: true },
            (turn) => this.#find(search, turn),
          )
        )
        .catch((error) => search.failure = error)
        .then(() => void (search.finished = true)),
      problems: [],
      found: new Map(),
      answered: new Set(),
      covered: false,
      finished: false,
    };
  }

  async #find(search: ErrorSearch, turn: Turn): Promise<void> {
    Object.assign(search, { epoch: turn.epoch, problems: [], covered: false });
    search.found.clear();
    search.answered.clear();
    await this.#check(search, turn, [...this.#files.keys()]);
    search.covered = [...this.#files.keys()].every((path) => search.answered.has(path));
    if (!search.covered) return;
    const { paths, more } = await findDependents(turn, [...this.#files.values()]);
    await this.#check(search, turn, paths);
    search.sampled = more || paths.some((path) => !search.answered.has(path));
  }

  async #check(
    search: ErrorSearch,
    { project, server, signal }: Turn,
    paths: string[],
  ): Promise<void> {
    const { documents, diagnostics, lineBreaks } = server;
    const describe = (path: string, items: Diagnostic[]): FileErrors => {
      const { text } = documents.get(path)!;
      return { text, errors: toLineErrors(items.filter(isError), text, lineBreaks) };
    };
    const conclude = (path: string, before: FileErrors) => {
      const after = search.found.get(path)!;
      const lines = after.text.split("\n");
      for (const problem of introduced(before, after)) {
        const key = [path, lines[problem.line - 1], problem.message].join("\n");
        search.problems.push({ path, ...problem, key });
      }
      search.answered.add(path);
    };
    await project.files.open(server, paths);
    const open = paths.filter((path) => documents.get(path));
    const doubtful: string[] = [];
    for (const [path, items] of await diagnostics.ofAll(open, signal)) {
      search.found.set(path, describe(path, items));
      if (!items.some(isError)) search.answered.add(path);
      else if (this.#before.has(path)) conclude(path, this.#before.get(path)!);
      else doubtful.push(path);
    }
    if (doubtful.length === 0) return;

    // Which of their errors were there before? The server is shown the earlier texts for a moment.
    const written = [...this.#files.values()].filter(({ path }) => documents.get(path));
    const now = new Map(written.map(({ path }) => [path, documents.get(path)!.text]));
    documents.change(new Map(written.map(({ path, before }) => [path, before ?? ""])));
    try {
      for (const path of doubtful) {
        const earlier = await diagnostics.live(path, signal);
        if (!earlier) continue;
        this.#before.set(path, describe(path, [...earlier, ...this.#builtBefore.get(path) ?? []]));
        conclude(path, this.#before.get(path)!);
      }
    } finally {
      documents.change(now);
    }
  }
}
