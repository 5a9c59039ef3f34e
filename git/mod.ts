/**
 * Typed operations over the real git program that cannot lose work.
 *
 * Whatever a call would discard is first kept under `refs/handtools/`. A hard reset, a force push
 * and amending a pushed commit also need `confirm`. Git is started without a shell and can never
 * prompt; results are bounded and show no credentials.
 *
 * ```ts ignore
 * import { openRepository } from "@handtools/dsh-handtools/git";
 *
 * const repository = await openRepository(".");
 * console.log((await repository.diff()).patch);
 * await repository.commit({ message: "Fix the parser", paths: ["parser.ts"] });
 * ```
 *
 * @module
 */
export { CodedError } from "../support/coded_error.ts";
export type { Child, Spawn, SpawnRequest } from "../support/spawn.ts";
export type { BranchOptions } from "./operations/branches.ts";
export type { CommitOptions } from "./operations/commit.ts";
export type { DiffOptions } from "./operations/diff.ts";
export type { FetchOptions } from "./operations/fetch.ts";
export * from "./git_error.ts";
export * from "./limits.ts";
export type { LogOptions } from "./operations/log.ts";
export type * from "./options.ts";
export type { PushOptions } from "./operations/push.ts";
export type { GitRemedies } from "./remedies.ts";
export * from "./repository.ts";
export type { ResetOptions } from "./operations/reset.ts";
export type { StageOptions } from "./operations/stage.ts";
export type * from "./types.ts";
export type { UndoResetOptions } from "./operations/undo_reset.ts";
