/**
 * Decides which files of a call to align, and when.
 *
 * @module
 */
import { Buffer } from "node:buffer";
import { isAbsolute, relative, resolve, sep } from "node:path";
import type { Context } from "@deepseek-ai/cordis";
import type { FsTarget, FsVersion } from "@deepseek-ai/dsh-fs";
import type { ToolExecution } from "@deepseek-ai/dsh-tools";
import { sessionFolder } from "../host/session.ts";
import {
  onTransformWrite,
  type Transformed,
  type TransformRecord,
  type WriteRequest,
} from "../host/transform.ts";
import type { Config } from "./config.ts";
import { FileQueue } from "./file_queue.ts";
import { isMarkdown, markdownPaths } from "./paths.ts";
import type { Outcome } from "./report.ts";

/** These write as `edit` does. Their arguments name what to search, not what they changed. */
const EDITS_BY_OTHER_NAMES = ["ast_edit", "lsp"];

/** Undo restores exact bytes, whatever `tools` says. */
const UNDO = "undo_last_edit";

/** Follows tool calls and aligns the Markdown files that they write. */
export class Aligner {
  readonly #ctx: Context;
  readonly #settings: () => Config;
  readonly #queue = new FileQueue();
  readonly #transformed: (exec: ToolExecution) => TransformRecord[];
  /** For each call that offered its files before writing them, those left for after the call. */
  readonly #deferred = new WeakMap<ToolExecution, Set<string>>();
  /** The version in which each call left each file, if it told the host. */
  readonly #versions = new WeakMap<object, Map<string, FsVersion>>();

  /** Listens on `ctx` until it is disposed. */
  constructor(ctx: Context, settings: () => Config) {
    this.#ctx = ctx;
    this.#settings = settings;
    this.#transformed = onTransformWrite(ctx, (request) => this.#transform(request));
    ctx.on("fs/observed", (target, observation, call) => {
      if (!call || observation.kind !== "present") return;
      const versions = this.#versions.get(call) ?? new Map();
      this.#versions.set(call, versions.set(target.targetKey, observation.version));
    });
  }

  /**
   * Runs a call while no external fixer is at its files. Ours refuses to overwrite a newer
   * version, but another program would write its stale copy over the call's work.
   */
  async guard<Result>(exec: ToolExecution, call: () => Promise<Result>): Promise<Result> {
    if (this.#settings().command === "") return await call();
    const targets = await Promise.allSettled(
      this.#namedPaths(exec).map((path) => this.#resolve(exec, path)),
    );
    const keys = targets.flatMap((target) =>
      target.status === "fulfilled" ? [target.value.targetKey] : []
    );
    return await this.#queue.run(keys, call);
  }

  /** Aligns what a successful call left unaligned, and lists all its files. It never throws. */
  async finish(exec: ToolExecution): Promise<Outcome[]> {
    const outcomes: Outcome[] = this.#transformed(exec);
    const seen = new Set<string>();
    for (const path of this.#deferred.get(exec) ?? this.#namedPaths(exec)) {
      const displayPath = showPath(exec, this.#absolute(exec, path));
      try {
        const target = await this.#resolve(exec, path);
        if (seen.has(target.targetKey)) continue;
        seen.add(target.targetKey);
        const counts = await this.#queue.run([target.targetKey], () => this.#fix(exec, target));
        if (counts) outcomes.push({ displayPath, ...counts });
      } catch (error) {
        if (exec.signal.aborted) break;
        outcomes.push({ displayPath, error });
      }
    }
    return outcomes;
  }

  async #transform({ exec, path, text }: WriteRequest): Promise<Transformed | undefined> {
    const config = this.#settings();
    const deferred = this.#deferred.get(exec) ?? new Set();
    this.#deferred.set(exec, deferred);
    const isWatched = this.#watches(exec.name) ||
      (EDITS_BY_OTHER_NAMES.includes(exec.name) && this.#watches("edit"));
    if (!isWatched || !isMarkdown(path, config.extensions)) return undefined;
    if (config.command !== "") return void deferred.add(path);
    if (Buffer.byteLength(text) > config.maxFileBytes) return undefined;
    const { fixTables } = await import("../../fix_tables/mod.ts");
    return fixTables(text, config);
  }

  async #fix(exec: ToolExecution, target: FsTarget) {
    const { fixFile } = await import("./fix_file.ts");
    const version = this.#versions.get(exec)?.get(target.targetKey);
    return await fixFile(this.#ctx, exec, this.#settings(), target, version);
  }

  #watches(tool: string): boolean {
    const { enabled, tools } = this.#settings();
    return enabled && tool !== UNDO && tools.includes(tool);
  }

  #namedPaths({ name, arguments: args }: ToolExecution): string[] {
    const isNamed = this.#watches(name) && !EDITS_BY_OTHER_NAMES.includes(name);
    return isNamed ? markdownPaths(args, this.#settings().extensions) : [];
  }

  /** A call that told the host of its files found them in the session's folder, not in `cwd`. */
  #absolute(exec: ToolExecution, path: string): string {
    return resolve(sessionFolder(exec), this.#versions.has(exec) ? "" : this.#settings().cwd, path);
  }

  #resolve(exec: ToolExecution, path: string): Promise<FsTarget> {
    return this.#ctx.fs.resolve(this.#absolute(exec, path));
  }
}

/** Relative to the session's folder if it is inside, with forward slashes on every system. */
function showPath(exec: ToolExecution, path: string): string {
  const inside = relative(sessionFolder(exec), path);
  const isOutside = inside.split(sep)[0] === ".." || isAbsolute(inside);
  return (isOutside ? path : inside).replaceAll(sep, "/");
}
