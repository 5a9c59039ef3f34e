/**
 * Real source of a given length, cut from TypeScript's compiler, and lines to edit in it.
 *
 * @module
 */
import { readFileSync } from "node:fs";
import { join } from "node:path";

/** A file, and where it is edited. */
export interface Sample {
  text: string;
  /** 32 lines spread over it. Each occurs once, so that `old_string` needs no context. */
  targets: number[];
}

/** Whole functions that make about `count` lines; from 200,000 on, the whole compiler. */
export function loadSample(count: number): Sample {
  const path = join(import.meta.dirname!, "node_modules/typescript/lib/typescript.js");
  let lines = readFileSync(path, "utf8").split("\n").slice(0, -1);
  if (count < 200_000) {
    const functionFrom = (start: number) =>
      lines.findIndex((line, index) => index >= start && line.startsWith("function "));
    const first = functionFrom(15_000);
    lines = lines.slice(first, functionFrom(first + count));
  }
  const text = `${lines.join("\n")}\n`;
  const targets: number[] = [];
  while (targets.length < 32) {
    let index = Math.max(targets.at(-1) ?? 0, Math.floor(lines.length * targets.length / 33));
    while (
      !/[;{]$/.test(lines[index]) || text.indexOf(lines[index]) !== text.lastIndexOf(lines[index])
    ) index++;
    targets.push(index + 1);
  }
  return { text, targets };
}

/** What one contender's copy of a sample must hold. */
export class Copy {
  readonly lines: string[];
  #edits = 0;

  constructor(sample: Sample) {
    this.lines = sample.text.split("\n");
  }

  /** The text after the changes so far. */
  get text(): string {
    return this.lines.join("\n");
  }

  /** Gives lines a comment that they have not had before. */
  change(targets: readonly number[]): { line: number; before: string; after: string }[] {
    this.#edits++;
    return targets.map((line) => {
      const before = this.lines[line - 1];
      const after = `${before.replace(/ \/\/ edit \d+\.$/, "")} // edit ${this.#edits}.`;
      this.lines[line - 1] = after;
      return { line, before, after };
    });
  }

  /** Throws unless a file holds exactly the expected text. */
  verify(path: string): void {
    if (readFileSync(path, "utf8") !== this.text) throw new Error(`${path} has the wrong bytes`);
  }
}
