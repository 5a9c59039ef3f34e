/**
 * What a chapter of the tour is. Each other file in this folder default-exports one.
 *
 * @module
 */
import type { DriveOptions } from "../../tests/driver/mod.ts";

/** A short demonstration, played in a DSH and a scratch folder of its own. */
export interface Chapter extends Pick<DriveOptions, "files" | "patch" | "env" | "extraPlugins"> {
  /** The heading. */
  title: string;
  /** Real files or folders to copy: their paths in the checkout, by their paths in the copy. */
  copy?: Record<string, string>;
  /** Further set-up before DSH boots. It may return more options. */
  prepare?(workspace: string): Promise<DriveOptions | void>;
  /** Plays the model. */
  play(stage: Stage): Promise<void>;
}

/** The model's side of a chapter. Everything is printed. */
export interface Stage {
  /** The scratch folder. */
  workspace: string;
  /** Explains the next step in a line. */
  say(text: string): void;
  /** Calls a tool and returns what the model reads. An error ends the tour. */
  call(name: string, args?: object): Promise<string>;
  /** Calls a tool that should refuse. Success ends the tour. */
  refused(name: string, args?: object): Promise<string>;
  /** Prints a file as it is on disk. */
  show(path: string): void;
}
