/**
 * Decides which files of a call to align, and when.
 *
 * @module
 */
import { resolve } from "node:path";
import type { Context } from "@deepseek-ai/cordis";
import type { ToolExecution } from "@deepseek-ai/dsh-tools";
import { unpack } from "../../host/packed.ts";
import { sessionFolder, sessionPolicy } from "../../host/session.ts";
import {
  onTransformWrite,
  type Transformed,
  type TransformRecord,
  type WriteRequest,
} from "../../host/transform.ts";
import {
  alignsWritesOf,
  EDITS_BY_OTHER_NAMES,
  isMarkdown,
  type TablesSettings,
} from "../../../tools/tables/settings.ts";
import { KeyedQueue } from "../../../support/keyed_queue.ts";
import { markdownPaths, patchedPaths } from "./paths.ts";
import type { Outcome } from "../../../tools/tables/report.ts";

/** The host's own way to edit several files. It too is watched along with `edit`. */
const PATCH = "apply_patch";

/** Follows tool calls and aligns the Markdown files that they write. */
export class Aligner {
  readonly #ctx: Context;
  readonly #settings: () => TablesSettings;
  readonly #queue = new KeyedQueue();
  readonly #transformed: (exec: ToolExecution) => TransformRecord[];
  /** For each call that offered its files before writing them, those left for after the call. */
  readonly #deferred = new WeakMap<ToolExecution, Set<string>>();
  /** The text of each call's files before it ran, by absolute path. A new file's is empty. */
  readonly #earlier = new WeakMap<ToolExecution, Map<string, string>>();
  /** The version in which each call left each file, if it told the host. */
  readonly #versions = new WeakMap<object, Map<string, string>>();

  /** Listens on `ctx` until it is disposed. */
  constructor(ctx: Context, settings: () => TablesSettings) {
    this.#ctx = ctx;
    this.#settings = settings;
    this.#transformed = onTransformWrite(ctx, (request) => this.#transform(request));
    ctx.on("fs/observed", (target, observation, call) => {
      if (!call || observation.kind !== "present") return;
      const versions = this.#versions.get(call) ?? new Map();
      this.#versions.set(call, versions.set(ctx.fs.processPath(target), observation.version));
    });
  }

  /**
   * Notes what a call's files hold, and then runs it while no external fixer is at them. Ours
   * refuses to overwrite a newer version, but another program would write its stale copy over the
   * call's work.
   */
  async guard<Result>(exec: ToolExecution, call: () => Promise<Result>): Promise<Result> {
    const named = new Set([...this.#namedPaths(exec, true), ...this.#namedPaths(exec, false)]);
    if (named.size === 0) return await call();
    const { command, maxFileBytes } = this.#settings();
    const { hostFiles } = await import("../../host/files.ts");
    const files = hostFiles(this.#ctx, exec, undefined);
    const sources = exec.name === PATCH ? patchedPaths(exec.arguments) : undefined;
    const resolving = [...named].map(async (path) => ({
      path: (await files.resolve(path)).path,
      source: await files.resolve(sources?.get(path) ?? path),
    }));
    const targets = (await Promise.allSettled(resolving))
      .flatMap((file) => file.status === "fulfilled" ? [file.value] : []);
    const earlier = new Map<string, string>();
    this.#earlier.set(exec, earlier);
    const run = async () => {
      // A file that cannot be read gets no entry. The call itself will say what is wrong with it.
      await Promise.allSettled(targets.map(async ({ path, source }) => {
        const bytes = await files.stat(source) && await files.read(source, maxFileBytes);
        earlier.set(path, new TextDecoder().decode(bytes));
      }));
      return await call();
    };
    return await (command === "" ? run() : this.#queue.run(targets.map(({ path }) => path), run));
  }

  /**
   * Aligns what a successful call left unaligned, and lists all its files. It never throws.
   *
   * @param value The call's result.
   */
  async finish(exec: ToolExecution, value: unknown): Promise<Outcome[]> {
    const outcomes: Outcome[] = this.#transformed(exec);
    const paths = [...this.#deferred.get(exec) ?? this.#namedPaths(exec, this.#versions.has(exec))];
    if (outcomes.length + paths.length === 0 || wroteNothing(exec, value)) return [];
    const seen = new Set<string>();
    for (const path of paths) {
      let displayPath = path;
      try {
        const { hostFiles } = await import("../../host/files.ts");
        const { fixFile } = await import("./fix_file.ts");
        const config = this.#settings();
        const files = hostFiles(this.#ctx, exec, sessionPolicy(this.#ctx, exec));
        const file = await files.resolve(path);
        if (seen.has(file.path)) continue;
        seen.add(file.path);
        displayPath = file.displayPath;
        const before = this.#earlier.get(exec)?.get(file.path);
        // Without the earlier text, no table is known to have been touched.
        if (before === undefined && config.scope === "touched") continue;
        const written = this.#versions.get(exec)?.get(file.path);
        const job = { ctx: this.#ctx, exec, config, files, file, written, before };
        const counts = await this.#queue.run([file.path], () => fixFile(job));
        if (counts) outcomes.push({ displayPath, ...counts });
      } catch (error) {
        if (exec.signal.aborted) break;
        outcomes.push({ displayPath, error });
      }
    }
    return outcomes;
  }

  async #transform(
    request: WriteRequest,
  ): Promise<Transformed | undefined> {
    const { exec, path, displayPath, before = "" } = request;
    const config = this.#settings();
    const deferred = this.#deferred.get(exec) ?? new Set();
    this.#deferred.set(exec, deferred);
    const isWatched = alignsWritesOf(exec.name, config);
    if (!isWatched || !isMarkdown(displayPath, config.extensions)) return undefined;
    if (config.command !== "") {
      deferred.add(displayPath);
      this.#earlier.set(exec, (this.#earlier.get(exec) ?? new Map()).set(path, before));
      return undefined;
    }
    const { alignRevision } = await import("../../../tools/tables/align.ts");
    return alignRevision(request, config);
  }

  /** A call that tells the host of its files finds them in the session's folder, not in `cwd`. */
  #namedPaths(exec: ToolExecution, tellsHost: boolean): string[] {
    const config = this.#settings();
    const { cwd, extensions } = config;
    if (exec.name === PATCH && (alignsWritesOf(PATCH, config) || alignsWritesOf("edit", config))) {
      return [...patchedPaths(exec.arguments).keys()].filter((path) =>
        isMarkdown(path, extensions)
      );
    }
    if (!alignsWritesOf(exec.name, config) || EDITS_BY_OTHER_NAMES.includes(exec.name)) return [];
    const paths = markdownPaths(exec.arguments, extensions);
    if (cwd === "" || tellsHost) return paths;
    return paths.map((path) => resolve(sessionFolder(exec), cwd, path));
  }
}

/** Hashline's writers succeed with an empty list of files when the text is already as asked. */
function wroteNothing({ name }: ToolExecution, value: unknown): boolean {
  if (name !== "edit" && name !== "write") return false;
  const { files }: { files?: unknown } = unpack(value);
  return Array.isArray(files) && files.length === 0;
}
