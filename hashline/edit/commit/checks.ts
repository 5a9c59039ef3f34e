import { messageOf } from "../../../support/message_of.ts";
import type { Call } from "../../call.ts";
import type { Check, Findings, Problem, WrittenFile } from "../../hooks.ts";
import { exactHunks } from "../change.ts";
import { keptIn, linesOf, type Outcome } from "./outcomes.ts";

/** The checks of one batch. Each runs once. */
export class Checks {
  /** The text files that the batch writes or moves. */
  readonly written: WrittenFile[];
  readonly #call: Call;
  /** The absolute paths of deleted files, and the old ones of moved files that are not text. */
  readonly #removed: string[];
  readonly #started = new Map<Check, Promise<Findings>>();

  constructor(call: Call, outcomes: readonly Outcome[]) {
    this.#call = call;
    this.written = outcomes.flatMap((outcome) => toWrittenFile(outcome) ?? []);
    this.#removed = outcomes.flatMap(({ before, after }) =>
      before && !after?.content ? [before.path] : []
    );
  }

  /** Starts the checks that need only the texts, so that they work while the disk does. */
  startDuring(writing: Promise<unknown>): void {
    for (const check of this.#call.checks) {
      if (check.needsOnlyTexts) this.#started.set(check, this.#run(check, writing));
    }
  }

  /** Runs the other checks side by side, once the batch is on disk, and gathers what all found. */
  async finish(): Promise<{ problems: Problem[]; notices: string[] }> {
    const findings = await Promise.all(
      this.#call.checks.map((check) => this.#started.get(check) ?? this.#run(check)),
    );
    const compiled = new Set(findings.flatMap((found) => found.compiled ?? []));
    return {
      problems: findings.flatMap((found) => found.problems ?? [])
        .filter(({ path, isGuess }) => !(isGuess && compiled.has(path))),
      notices: findings.flatMap((found) => found.notices ?? []),
    };
  }

  async #run(check: Check, writing?: Promise<unknown>): Promise<Findings> {
    if (this.written.length + this.#removed.length === 0) return {};
    try {
      return await check(this.written, this.#call.signal, this.#removed, writing);
    } catch (error) {
      return { notices: [`The change was written, but a check failed: ${messageOf(error)}`] };
    }
  }
}

function toWrittenFile(outcome: Outcome): WrittenFile | undefined {
  const { before, after } = outcome;
  if (!after?.content) return undefined;
  const lines = { before: linesOf(before), after: linesOf(after) };
  return {
    path: after.path,
    displayPath: after.displayPath,
    before: before?.content?.lines.text,
    after: lines.after.text,
    lines,
    hunks: exactHunks(lines.before, lines.after, keptIn(outcome)),
    ...before && before.path !== after.path && { movedFrom: before.path },
  };
}
