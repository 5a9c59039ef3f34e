/**
 * The event by which one row rewrites a file that another is about to write, so that one write
 * gives the model live anchors. Either row works without the other.
 *
 * @module
 */
import type { Context } from "@deepseek-ai/cordis";
import { scopeTarget } from "@deepseek-ai/dsh-scope";
import type { ToolExecution } from "@deepseek-ai/dsh-tools";
import type { Revision } from "../../tools/tables/align.ts";
import type { Counts } from "../../tools/tables/report.ts";

declare module "@deepseek-ai/cordis" {
  interface Events {
    /** A file is about to be written. The first listener to answer decides its text. */
    "handtools/transform-write"(request: WriteRequest): Promise<Transformed | undefined>;
  }
}

/** A file that a call is about to write. A transform keeps its text's line endings and BOM. */
export interface WriteRequest extends Revision {
  /** The call. */
  exec: ToolExecution;
  /** The file's absolute path. */
  path: string;
  /** The path as the model should see it. */
  displayPath: string;
}

/** The text to write instead. It has as many lines as the request's. */
export interface Transformed extends Counts {
  /** The whole text. */
  text: string;
}

/** What a transform did with one file: its counts, or what it threw. */
export type TransformRecord =
  & Pick<WriteRequest, "path" | "displayPath">
  & (Counts | { error: unknown });

/**
 * For the writer: asks for the text to write. Call it for each file of a real write, not of a
 * dry run or an undo. The subscriber reports what it changed, so the writer need not.
 *
 * @returns The transformed text, or `undefined` to write the request's own. Never throws.
 */
export async function transformWrite(
  ctx: Context,
  request: WriteRequest,
): Promise<Transformed | undefined> {
  // The scope keeps a subscriber that is named in one agent preset away from other agents.
  const scope = scopeTarget({}, request.exec.agent);
  return await ctx.serial(scope, "handtools/transform-write", request);
}

/**
 * For the subscriber: transforms files until the row is unloaded.
 *
 * `transform` returns `undefined` to pass a file over, which leaves no record. So does an answer
 * with another number of lines, which is dropped. If it throws, the file is written as it was.
 *
 * @returns A function for the `tools/post-execute` hook that lists, in order, the files of a
 * call that were already handled here. Report those from their records and leave them alone.
 */
export function onTransformWrite(
  ctx: Context,
  transform: (request: WriteRequest) => Transformed | undefined | Promise<Transformed | undefined>,
): (exec: ToolExecution) => TransformRecord[] {
  const calls = new WeakMap<ToolExecution, Map<string, TransformRecord>>();
  ctx.on("handtools/transform-write", async (request) => {
    const { exec, path, displayPath } = request;
    const records = calls.get(exec) ?? new Map<string, TransformRecord>();
    calls.set(exec, records);
    try {
      const answer = await transform(request);
      if (!answer || !hasAsManyLines(answer.text, request.text)) return undefined;
      const { text: _, ...counts } = answer;
      records.set(path, { path, displayPath, ...counts });
      return answer;
    } catch (error) {
      records.set(path, { path, displayPath, error });
      return undefined;
    }
  });
  return (exec) => [...calls.get(exec)?.values() ?? []];
}

function hasAsManyLines(text: string, other: string): boolean {
  return text === other || countBreaks(text) === countBreaks(other);
}

function countBreaks(text: string): number {
  let count = 0;
  for (let at = text.indexOf("\n"); at !== -1; at = text.indexOf("\n", at + 1)) count++;
  return count;
}
