import { blanksAt } from "../offsets.ts";

/** Trims a pattern or rewrite, and takes off the indentation of the place it was copied from. */
export function normalize(code: string): string {
  const lines = code.replaceAll("\r\n", "\n").replace(/^\s*\n/, "").trimEnd().split("\n");
  const indent = blanksAt(lines[0], 0);
  return lines.map((line) => line.startsWith(indent) ? line.slice(indent.length) : line).join("\n");
}
