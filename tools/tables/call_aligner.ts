/**
 * Aligns the tables that one call of a file tool writes, in a host with no other writers.
 *
 * @module
 */
import type { Files, FileTarget, Transform } from "../../hashline/mod.ts";
import type { Revision } from "./align.ts";
import { type CommandHost, compareLines, runCommand } from "./command.ts";
import { type Counts, formatReport, type Outcome } from "./report.ts";
import { alignsWritesOf, isMarkdown, type TablesSettings } from "./settings.ts";

/** Give its `transform` to the call's workspace, and call `finish` if the call succeeds. */
export class CallAligner {
  readonly #tool: string;
  readonly #settings: TablesSettings;
  /** By path, as a call that meets a conflict offers its files again. */
  readonly #outcomes = new Map<string, Outcome>();
  readonly #forCommand = new Map<string, { file: FileTarget; revision: Revision }>();

  /** Creates an aligner for one call of the tool with this name. */
  constructor(tool: string, settings: TablesSettings) {
    this.#tool = tool;
    this.#settings = settings;
  }

  /** Aligns a text before it is written. One that cannot be aligned is written as it is. */
  readonly transform: Transform = async (file, text, change) => {
    const { path, displayPath } = file;
    const settings = this.#settings;
    if (!alignsWritesOf(this.#tool, settings)) return text;
    if (!isMarkdown(displayPath, settings.extensions)) return text;
    const revision = { text, ...change };
    if (settings.command !== "") {
      this.#forCommand.set(path, { file, revision });
      return text;
    }
    try {
      const { alignRevision } = await import("./align.ts");
      const aligned = alignRevision(revision, settings);
      if (aligned) this.#outcomes.set(path, { displayPath, ...aligned });
      return aligned?.text ?? text;
    } catch (error) {
      this.#outcomes.set(path, { displayPath, error });
      return text;
    }
  };

  /** Runs the external fixer, if one is set, and gives the line for the model. It never throws. */
  async finish(files: Files, host: CommandHost): Promise<string | undefined> {
    for (const [path, { file, revision }] of this.#forCommand) {
      const outcome = await this.#fix(files, host, file, revision).catch((error) => ({ error }));
      if (outcome) this.#outcomes.set(path, { displayPath: file.displayPath, ...outcome });
    }
    return formatReport([...this.#outcomes.values()], this.#settings);
  }

  async #fix(
    files: Files,
    host: CommandHost,
    file: FileTarget,
    revision: Revision,
  ): Promise<Counts | undefined> {
    const { needsCommand } = await import("./align.ts");
    const { maxFileBytes } = this.#settings;
    const size = (await files.stat(file))?.size ?? Infinity;
    if (size > maxFileBytes || !needsCommand(revision, this.#settings)) return undefined;
    const read = async () => new TextDecoder().decode(await files.read(file, Infinity));
    const before = await read();
    await runCommand(host, this.#settings, file.path);
    return compareLines(before, await read());
  }
}
