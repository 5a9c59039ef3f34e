/**
 * Reads the data that the host keeps for a call's card. That of its own `read`, `grep`, `edit` and
 * `write` is there if a conversation began before the plugin was installed, or if the `hashline`
 * row is off.
 *
 * @module
 */
import { diffArrays } from "diff";
import type {
  ChangedFile,
  ChangeResult,
  GrepResult,
  ReadResult,
} from "../../../tools/hashline/values.ts";

interface BuiltInData {
  path: string;
  lines?: { number: number; text: string }[];
  totalLines: number;
  shape?: string;
  files: { path: string; matches: { lineNumber: number; line: string }[] }[];
  total: number;
  diffs?: Replacement[];
}

interface Replacement {
  oldText: string | null;
  newText: string;
}

/** A value as it was stored. Large ones are JSON text, which the host copies far faster. */
export function unpack(meta: unknown): unknown {
  try {
    return typeof meta === "string" ? JSON.parse(meta) : meta;
  } catch {
    return undefined;
  }
}

/** Converts a built-in's data to the value of the tool that replaces it. Other data passes. */
export function fromBuiltIn(meta: unknown, args: Record<string, unknown>): unknown {
  const { path, lines, totalLines, shape, files, total, diffs }: BuiltInData = Object(meta);
  try {
    if (lines) {
      const rows = lines.map(({ number, text }) => ({ line: number, text }));
      return { view: "page", path, rows, totalLines, notices: [] } satisfies ReadResult;
    }
    if (shape === "matches") {
      return {
        files: files.map(({ path, matches }) => ({
          path,
          rows: matches.map(({ lineNumber, line }) => ({
            line: lineNumber,
            text: line,
            marks: [],
          })),
        })),
        totalHits: total,
        totalFiles: files.length,
        notices: [],
      } satisfies GrepResult;
    }
    if (diffs) {
      // A new file has no diff.
      const parts = diffs.length ? diffs : [{ oldText: null, newText: args.content as string }];
      const files = [toChangedFile(args.file_path as string, parts)];
      return { files, problems: [], notices: [] } satisfies ChangeResult;
    }
    return meta;
  } catch {
    return undefined;
  }
}

function toChangedFile(path: string, replacements: Replacement[]): ChangedFile {
  const split = (text: string | null) => text === null ? [] : text.replace(/\n$/, "").split("\n");
  const diff = replacements.map(({ oldText, newText }) => {
    const [before, after] = [split(oldText), split(newText)];
    const parts = diffArrays(before, after, { maxEditLength: 200 }) ??
      [{ value: before, added: false, removed: true }, {
        value: after,
        added: true,
        removed: false,
      }];
    const lines = parts.flatMap(({ value, added, removed }) =>
      value.map((text) => (added ? "+" : removed ? "-" : " ") + text)
    );
    // The host keeps no line numbers, and 0 draws none.
    return { oldLine: 0, newLine: 0, lines };
  });
  const count = (sign: string) =>
    diff.flatMap((hunk) => hunk.lines).filter((line) => line[0] === sign).length;
  const [added, removed] = [count("+"), count("-")];
  return { path, diff, added, removed, rows: [], hunks: [], totalHunks: 0, totalLines: 0 };
}
