import type { Diagnostic } from "vscode-languageserver-protocol";
import type { Findings, Problem, WrittenFile } from "../hooks.ts";
import { findDependents } from "./_dependents.ts";
import { isError } from "./_diagnostics.ts";
import { type FileErrors, introduced, place } from "./_introduced.ts";
import type { Project, Turn } from "./_project.ts";
import { abortable, within } from "./_waiting.ts";

/** One attempt to find the errors. Its findings hold only while the project's epoch is its own. */
interface Run {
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
  readonly #name: string;
  /** Each file as it was before the earliest of those writes. */
  readonly #files = new Map<string, WrittenFile>();
  readonly #builtBefore: ReadonlyMap<string, Diagnostic[]>;
  /** The errors from before those writes, of the files for which they are known. */
  #before = new Map<string, FileErrors>();
  #previous: Run | undefined;
  readonly #told = new Set<string>();
  #run!: Run;

  /**
   * Call {@linkcode add} next. The project's server must be running.
   *
   * @param previous The last one to settle, whose findings may spare the server some work.
   */
  constructor(project: Project, previous?: Followup) {
    this.#previous = previous && previous.#run;
    this.#project = project;
    this.#name = project.server!.launch.name;
    this.#builtBefore = project.server!.diagnostics.lastBuild();
  }

  /** Adds a write, and starts looking for errors. */
  add(files: readonly WrittenFile[]): void {
    for (const file of files) {
      this.#files.set(file.path, { ...file, before: (this.#files.get(file.path) ?? file).before });
    }
    const changes = files.map(({ path, before }) => [path, before === undefined ? 1 : 2] as const);
    const previous = this.#previous;
    this.#previous = undefined;
    this.#start(
      this.#project.poll(false, new Map(changes)).then(({ size }) => {
        // What the last check found still describes the time before, if only this write came since.
        const isNext = previous?.epoch === this.#project.epoch - 1 && size === files.length &&
          files.every(({ path, before }) => (previous.found.get(path)?.text ?? before) === before);
        if (isNext) this.#before = previous.found;
      }),
    );
  }

  /** Stops looking. */
  cancel(): void {
    this.#run?.stop.abort();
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
    let run: Run;
    do {
      run = this.#run;
      await within(Math.max(deadline - performance.now(), 0), abortable(run.done, signal));
      if (run.failure || this.settled) break;
      await this.#project.poll();
      const outdated = run.epoch !== undefined && run.epoch !== this.#project.epoch;
      if (outdated && run === this.#run) this.#start();
    } while (run !== this.#run && performance.now() < deadline);

    const name = this.#name;
    if (this.settled) return { problems: [], notices: [] };
    if (run.failure && run === this.#run) {
      this.settled = true;
      return { problems: [], notices: [`Errors are unknown: ${run.failure.message}`] };
    }
    const current = run === this.#run;
    const news = current ? run.problems.filter(({ key }) => !this.#told.has(key)) : [];
    for (const { key } of news) this.#told.add(key);
    const problems = news.map(({ path, line, message }) => ({ path, line, message }));
    if (!current || !run.finished) {
      const what = current && run.covered ? "Errors in other files" : "Errors";
      const notice =
        `${what} are unknown: ${name} has not answered yet. They follow with a later ` +
        "result, or ask lsp for diagnostics.";
      return { problems, notices: waitMs === undefined ? [] : [notice] };
    }
    this.settled = true;
    return { problems, notices: this.#verdict(run, waitMs === undefined) };
  }

  /** What a finished run has to say besides its errors. */
  #verdict({ answered, problems, sampled }: Run, late: boolean): string[] {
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
    this.#run?.stop.abort();
    const run: Run = this.#run = {
      stop: new AbortController(),
      done: Promise.resolve(ready)
        .then(() =>
          this.#project.use(
            { signal: run.stop.signal, background: true },
            (turn) => this.#search(run, turn),
          )
        )
        .catch((error) => run.failure = error)
        .then(() => void (run.finished = true)),
      problems: [],
      found: new Map(),
      answered: new Set(),
      covered: false,
      finished: false,
    };
  }

  async #search(run: Run, turn: Turn): Promise<void> {
    Object.assign(run, { epoch: turn.epoch, problems: [], covered: false });
    run.found.clear();
    run.answered.clear();
    await this.#check(run, turn, [...this.#files.keys()]);
    run.covered = [...this.#files.keys()].every((path) => run.answered.has(path));
    if (!run.covered) return;
    const { paths, more } = await findDependents(turn, [...this.#files.values()]);
    await this.#check(run, turn, paths);
    run.sampled = more || paths.some((path) => !run.answered.has(path));
  }

  async #check(run: Run, { project, server, signal }: Turn, paths: string[]): Promise<void> {
    const { documents, diagnostics, lineBreaks } = server;
    const describe = (path: string, items: Diagnostic[]): FileErrors => {
      const { text } = documents.get(path)!;
      return { text, errors: place(items.filter(isError), text, lineBreaks) };
    };
    const conclude = (path: string, before: FileErrors) => {
      const after = run.found.get(path)!;
      const lines = after.text.split("\n");
      for (const problem of introduced(before, after)) {
        const key = [path, lines[problem.line - 1], problem.message].join("\n");
        run.problems.push({ path, ...problem, key });
      }
      run.answered.add(path);
    };
    await project.open(server, paths);
    const open = paths.filter((path) => documents.get(path));
    const doubtful: string[] = [];
    for (const [path, items] of await diagnostics.ofAll(open, signal)) {
      run.found.set(path, describe(path, items));
      if (!items.some(isError)) run.answered.add(path);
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
