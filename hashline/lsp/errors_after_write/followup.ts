import { existsSync } from "node:fs";
import { abortable } from "../../../support/abortable.ts";
import { within } from "../../../support/within.ts";
import type { Findings, Problem, WrittenFile } from "../../hooks.ts";
import { listPlaces } from "../../problems.ts";
import type { Project } from "../project/project.ts";
import type { LspRemedies } from "../remedies.ts";
import { isImportFailure } from "../server/diagnostics.ts";
import { CHANGED, CREATED, DELETED, type FileChanges } from "../server/file_changes.ts";
import { ErrorSearch, type Writes } from "./error_search.ts";
import type { OpenErrors } from "./open_errors.ts";

/** Earlier errors whose places a result repeats. Of more, it gives the first in each file. */
const MAX_RECALLED = 10;
const FAILED_BEFORE = "Imports there failed in the same way before your edit. " +
  "If yours are right, run the project's install or generate step.";

/** Who wrote, as far as a project's errors are concerned. */
export interface Writer {
  /** The folder that paths in messages start from. */
  root: string;
  remedies: LspRemedies;
  openErrors: OpenErrors;
}

/** Writes to one project whose effect on its errors the writer has not yet been told in full. */
export class Followup {
  /** Set once there is nothing more to tell. */
  settled = false;
  readonly #project: Project;
  readonly #writer: Writer;
  readonly #name: string;
  readonly #writes: Writes;
  readonly #told = new Set<string>();
  #previous: ErrorSearch | undefined;
  #search!: ErrorSearch;

  /**
   * Call {@linkcode add} next. The project's server must be running.
   *
   * @param previous The last one to settle, whose findings may spare the server some work.
   */
  constructor(project: Project, writer: Writer, previous?: Followup) {
    this.#project = project;
    this.#writer = writer;
    this.#previous = previous && previous.#search;
    this.#name = project.server!.launch.name;
    this.#writes = {
      files: new Map(),
      gone: new Set(),
      errorsBefore: new Map(),
      builtBefore: project.server!.diagnostics.lastBuild(),
      suspects: () => writer.openErrors.paths(),
    };
  }

  /**
   * Adds a write, and starts looking for errors.
   *
   * @param gone The paths that it removed files from, or moved them from.
   */
  add(files: readonly WrittenFile[], gone: readonly string[]): void {
    const changes: FileChanges = new Map(gone.map((path) => [path, DELETED]));
    const merged = files.map((file): WrittenFile => {
      const earliest = this.#writes.files.get(file.movedFrom ?? file.path) ?? file;
      const movedFrom = earliest.movedFrom ?? file.movedFrom;
      return { ...file, before: earliest.before, lines: undefined, movedFrom };
    });
    for (const path of gone) {
      this.#writes.files.delete(path);
      this.#writes.gone.add(path);
    }
    for (const file of merged) this.#writes.files.set(file.path, file);
    for (const { path, before, movedFrom } of files) {
      changes.set(path, before === undefined || movedFrom ? CREATED : CHANGED);
      if (movedFrom) this.#writer.openErrors.move(movedFrom, path);
    }
    const previous = this.#previous;
    this.#previous = undefined;
    const ready = this.#project.files.poll(false, changes).then(({ size }) => {
      // What the last check found still describes the time before, if only this write came since.
      const isNext = previous?.epoch === this.#project.files.epoch - 1 && size === changes.size &&
        files.every(({ path, before }) => (previous.found.get(path)?.text ?? before) === before);
      if (isNext) this.#writes.errorsBefore = new Map(previous.found);
    });
    this.#start(ready);
  }

  /** Stops looking. */
  cancel(): void {
    this.#search?.stop();
    this.settled = true;
  }

  /**
   * Returns what is known, current and not yet told.
   *
   * @param waitMs How long the result of a write waits. A later result gives none, and does not
   * say again that there is no answer.
   */
  async collect(waitMs: number | undefined, signal?: AbortSignal): Promise<Findings> {
    if (this.#project.closed) this.cancel();
    const late = waitMs === undefined;
    const search = await this.#awaitSearch(waitMs ?? 0, signal);
    if (this.settled) return {};
    if (search?.failure) {
      this.settled = true;
      return { notices: [`Errors are unknown: ${search.failure.message}`] };
    }
    const news = search?.problems.filter(({ key }) => !this.#told.has(key)) ?? [];
    for (const { key } of news) this.#told.add(key);
    const problems = news.map(({ path, line, message }) => ({ path, line, message }));
    // A server from the settings may be a linter, which says nothing of syntax.
    const compiled = this.#project.language.custom ? [] : [...search?.judged ?? []];
    if (search?.finished) {
      this.settled = true;
      return { problems, compiled, notices: this.#conclude(search, problems, late) };
    }
    const what = search?.covered ? "Errors in other files" : "Errors";
    const unknown = `${what} are unknown: ${this.#name} has not answered yet.`;
    const notices = late ? [] : [`${unknown} ${this.#writer.remedies.awaitErrors}`];
    return { problems, compiled, notices };
  }

  /**
   * Waits for the search, and starts it afresh whenever files have changed under it. Returns it,
   * finished or not, unless time ran out while what it had found was out of date.
   */
  async #awaitSearch(waitMs: number, signal?: AbortSignal): Promise<ErrorSearch | undefined> {
    const { files } = this.#project;
    const deadline = performance.now() + waitMs;
    do {
      const search = this.#search;
      await within(Math.max(deadline - performance.now(), 0), abortable(search.done, signal));
      if (this.settled) return undefined;
      if (!search.failure) await files.poll();
      if (search !== this.#search) continue;
      if (search.failure || (search.epoch ?? files.epoch) === files.epoch) return search;
      this.#start();
    } while (performance.now() < deadline);
    return undefined;
  }

  /** Records the errors that stay open, and returns what there is to say besides the `news`. */
  #conclude(search: ErrorSearch, news: readonly Problem[], late: boolean): string[] {
    const { openErrors } = this.#writer;
    for (const path of openErrors.paths()) if (!existsSync(path)) openErrors.forget(path);
    openErrors.update(search.found, search.problems);
    openErrors.incomplete ||= search.overflowed;

    if (search.trouble) return [`Errors are unknown: ${search.trouble}`];
    const silent = [...this.#writes.files.values()].find(({ path }) => !search.answered.has(path));
    if (silent) {
      return [`Errors are unknown: ${this.#name} did not report on ${silent.displayPath}.`];
    }
    // A late result does not repeat what the write's own result has told.
    const nameOf = ({ path, line, message }: Problem) => `${path}:${line} ${message}`;
    const latest = new Set((late ? search.problems : news).map(nameOf));
    const earlier = openErrors.list().filter((problem) => !latest.has(nameOf(problem)));
    const notices = [...this.#blameSetUp(search), ...this.#remind(earlier)];
    const checked = `the ${search.answered.size} files checked`;
    if (latest.size > 0) {
      return search.overflowed ? [...notices, `Files beyond ${checked} may have errors.`] : notices;
    }
    const source = late ? " from the earlier change" : "";
    const extent = search.sampled || openErrors.incomplete ? ` in ${checked}` : "";
    return [`${this.#name}: no new errors${source}${extent}.`, ...notices];
  }

  /** Says, once, that new errors may come from the project's set-up rather than from the writes. */
  #blameSetUp({ problems, importsFailedBefore }: ErrorSearch): string[] {
    const { root, openErrors } = this.#writer;
    const paths = problems.filter(({ message }) => isImportFailure(message)).map((it) => it.path);
    const [broken] = this.#project.server?.diagnostics.describeConfiguration(root, paths) ?? [];
    const cause = broken ?? (importsFailedBefore ? FAILED_BEFORE : undefined);
    if (cause === undefined || cause === openErrors.lastCause) return [];
    openErrors.lastCause = cause;
    return [cause];
  }

  /** Recalls the errors of earlier writes, by their number alone if the list is the last one given. */
  #remind(errors: readonly Problem[]): string[] {
    const { root, openErrors } = this.#writer;
    const last = openErrors.lastReminder;
    openErrors.lastReminder = errors.length > 0 ? describeEarlier(root, errors) : undefined;
    if (openErrors.lastReminder === undefined) return [];
    return [
      openErrors.lastReminder === last
        ? `${countEarlier(errors)}, as before.`
        : openErrors.lastReminder,
    ];
  }

  #start(ready?: Promise<void>): void {
    this.#search?.stop();
    this.#search = new ErrorSearch(this.#project, this.#writes, ready);
  }
}

function countEarlier({ length }: readonly Problem[]): string {
  return length === 1
    ? "1 error from your earlier edits remains"
    : `${length} errors from your earlier edits remain`;
}

function describeEarlier(root: string, errors: readonly Problem[]): string {
  if (errors.length === 1) {
    const where = listPlaces(root, errors);
    return `${countEarlier(errors)}, at ${where}: ${errors[0].message}`;
  }
  const listed = errors.length <= MAX_RECALLED
    ? errors
    : errors.filter(({ path }, index) => path !== errors[index - 1]?.path);
  const where = `${listed.length < errors.length ? "the first " : ""}at ${
    listPlaces(root, listed)
  }`;
  return `${countEarlier(errors)}, ${where}.`;
}
