import { Refusal, Workspace } from "../mod.ts";
import { memoryFiles } from "./memory_files.ts";
import { textOf, type Trial } from "./outside_changes.ts";

/** What every trial writes. */
export const REPLACEMENT = "the agent's new line";

/** `wrong` is any write but the right one. */
export type Verdict = "applied" | "refused" | "wrong";

/** Reads a trial's file, changes it behind the agent's back, and edits by the old anchors. */
export async function playTrial(trial: Trial): Promise<Verdict> {
  const { before, after, first, count } = trial;
  const texts = new Map([["file", textOf(before)]]);
  const workspace = new Workspace({ files: memoryFiles(texts) });
  const offset = Math.max(1, first - 20);
  const { rows } = await workspace.read("file", { offset, limit: 50 });
  const [anchor, end] = [first + 1, first + count].map((line) => rows[line - offset].anchor);
  texts.set("file", textOf(after));
  await workspace.edit("file", [{ anchor, end, lines: REPLACEMENT }]).catch((error) => {
    if (!(error instanceof Refusal)) throw error;
  });
  return judge(trial, texts.get("file")!);
}

/** Judges the text that an edit tool left. */
export function judge({ after, count, expected }: Trial, text: string): Verdict {
  if (text === textOf(after)) return "refused";
  const right = after.toSpliced(expected, count, { id: -1, text: REPLACEMENT });
  return expected >= 0 && text === textOf(right) ? "applied" : "wrong";
}
