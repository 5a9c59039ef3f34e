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

const COMPILER = join(import.meta.dirname!, "node_modules/typescript/lib/typescript.js");
/** The compiler's functions begin after its tables of constants. */
const FIRST_FUNCTIONS = 15_000;
const MAX_OVERRUN = 1000;

/** Cuts the compiler into `count` texts of whole functions, most of about `length` lines. */
export function cutFunctions(length: number, count: number): string[] {
  const lines = readFileSync(COMPILER, "utf8").split("\n");
  const starts = [...lines.keys()].filter((index) => lines[index].startsWith("function "));
  const texts: string[] = [];
  for (let next = FIRST_FUNCTIONS; texts.length < count;) {
    const first = starts.find((start) => start >= next)!;
    const end = starts.find((start) => start >= first + length);
    // A function far longer than a text, such as the type checker, is passed over.
    if (end && end - first <= length + MAX_OVERRUN) {
      texts.push(`${lines.slice(first, end).join("\n")}\n`);
    }
    next = end ?? FIRST_FUNCTIONS + length / 2;
  }
  return texts;
}

/** Whole functions that make about `count` lines; from 200,000 on, the whole compiler. */
export function loadSample(count: number): Sample {
  const text = count < 200_000 ? cutFunctions(count, 1)[0] : readFileSync(COMPILER, "utf8");
  const lines = text.split("\n").slice(0, -1);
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
