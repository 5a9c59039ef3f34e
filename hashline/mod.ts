/**
 * Reads, searches and edits files by line anchors.
 *
 * An anchor names one line of one file for its whole life. An edit lands on that line wherever it
 * has moved, or is refused with the current rows. Start with {@linkcode Workspace}.
 *
 * @module
 */

export type { Child, Spawn, SpawnRequest } from "../support/spawn.ts";
export { formatFiles, type FormatOptions, formatRows } from "./anchors/format_rows.ts";
export type { Wanted } from "./anchors/show.ts";
export type { Excerpt } from "./call.ts";
export type {
  CreateProposal,
  MoveProposal,
  Proposal,
  RemoveProposal,
  SpliceProposal,
} from "./edit/apply.ts";
export type { UndoOptions } from "./edit/undo/undo.ts";
export type { Edit, EditGroup, EditObject } from "./edit/plan/request.ts";
export { Refusal, type RefusalCode } from "./errors.ts";
export type * from "./files.ts";
export type * from "./hooks.ts";
export { LIMITS } from "./limits.ts";
export { localFiles } from "./local_files.ts";
export type { ReadOptions } from "./read/options.ts";
export type { Remedies } from "./remedies.ts";
export type * from "./results.ts";
export type { GrepOptions } from "./search/options.ts";
export { DEFAULT_SETTINGS, type RowSettings } from "./settings.ts";
export type { Agent } from "./state/agent.ts";
export { AnchorStore, type AnchorStoreOptions } from "./state/anchor_store.ts";
export { type LastingStoreOptions, openLastingStore } from "./state/lasting_store.ts";
export type { Retention } from "./state/sweep.ts";
export { TextCache } from "./state/texts.ts";
export type { Content, Stored } from "./text/content.ts";
export type { Document } from "./text/document.ts";
export type { Lines } from "./text/lines.ts";
export type { Splice } from "./text/splice.ts";
export { Workspace, type WorkspaceOptions } from "./workspace.ts";
