/**
 * Which files a search reaches. Every search of a folder goes by these rules.
 *
 * Left out, unless the search's path names them, are ignored files, `.git`, untracked `.env*`
 * files, and hidden files outside a repository, where nothing says which of them are private.
 *
 * @module
 */
import { existsSync, readdirSync, statSync } from "node:fs";
import { dirname, join, resolve } from "node:path";
import { toDisplayPath } from "../display_path.ts";
import { nameSome } from "../name_some.ts";
import { findIncluded, parseInclude } from "./include.ts";
import { listWithRipgrep, type Searcher } from "./ripgrep.ts";
import { findSecrets } from "./secrets.ts";

/** Files named in one notice. */
const MAX_NAMED = 5;

const IN_REPOSITORY = ["--hidden", "--glob=!.git"];
const OUTSIDE_REPOSITORY = ["--no-require-git", "--glob=!.*"];

/** Where to search. */
export interface ScopeOptions {
  /** A file or folder; by default the root. */
  path?: string;
  /** Globs, one of which the folder's files must fit. */
  include?: string;
}

/** The files of one search. Run ripgrep with `args` on `path`, and `admit` what it finds. */
export class Scope {
  /** The file or folder, as ripgrep takes it. */
  readonly path: string;
  /** Whether that is one file, which is searched whatever the rules say. */
  readonly isFile: boolean;
  /** The rules that ripgrep can apply itself. */
  readonly args: readonly string[];
  readonly #searcher: Searcher;
  readonly #reachesHidden: boolean;
  readonly #included: Promise<Set<string>> | undefined;
  readonly #secrets = new Set<string>();

  constructor(searcher: Searcher, { path = ".", include }: ScopeOptions) {
    const { root, spawn, signal } = searcher;
    this.#searcher = { root, spawn, signal };
    this.path = path === "-" ? "./-" : path;
    const absolute = resolve(root, path);
    this.isFile = statSync(absolute, { throwIfNoEntry: false })?.isDirectory() !== true;
    this.#reachesHidden = this.isFile || isInRepository(absolute);
    const rules = this.#reachesHidden ? IN_REPOSITORY : OUTSIDE_REPOSITORY;
    const { args, pathGlobs } = parseInclude(root, include);
    this.args = [...rules, ...args];
    if (pathGlobs === undefined || this.isFile) return;
    // This runs beside the search. Its failure is reported by `admit`.
    this.#included = findIncluded(this.#searcher, this.path, pathGlobs, rules);
    this.#included.catch(() => {});
  }

  /** Of the paths that ripgrep found, those that the rest of the rules leave. */
  async admit(paths: readonly string[]): Promise<string[]> {
    if (this.isFile) return [...paths];
    const included = await this.#included;
    const fitting = paths.filter((path) =>
      included?.has(resolve(this.#searcher.root, path)) ?? true
    );
    for (const path of await findSecrets(this.#searcher, fitting)) this.#secrets.add(path);
    return fitting.filter((path) => !this.#secrets.has(path));
  }

  /** The absolute paths, sorted, of the files that ripgrep lists with these further arguments. */
  async list(args: readonly string[]): Promise<string[]> {
    return await this.admit(
      await listWithRipgrep(this.#searcher, [...this.args, ...args], this.path),
    );
  }

  /**
   * What a result must say of the files that were withheld. Ignored ones go without saying.
   *
   * @param consequence What that means for them, if the caller does more than search.
   */
  describeWithheld(consequence?: string): string[] {
    const notices = [];
    const hidden = this.#reachesHidden ? [] : this.#listHidden();
    if (hidden.length) {
      const so = consequence ?? "searched only if path names one";
      notices.push(`Hidden, so ${so}: ${this.name(hidden)}.`);
    }
    if (this.#secrets.size) {
      const so = consequence ?? "shown only if path names one";
      notices.push(`May hold secrets, so ${so}: ${this.name(this.#secrets)}.`);
    }
    return notices;
  }

  #listHidden(): string[] {
    const folder = resolve(this.#searcher.root, this.path);
    return readdirSync(folder).filter((name) => name.startsWith("."))
      .map((name) => join(folder, name));
  }

  /** Names some of these files, for a notice. */
  name(paths: Iterable<string>): string {
    const { root } = this.#searcher;
    const shown = [...paths].map((path) => toDisplayPath(root, resolve(root, path)));
    return nameSome([...new Set(shown)].sort(), MAX_NAMED);
  }
}

function isInRepository(path: string): boolean {
  return existsSync(join(path, ".git")) ||
    (dirname(path) !== path && isInRepository(dirname(path)));
}
