/**
 * The outline entries that YAML and TOML share.
 *
 * @module
 */
import type { Declaration } from "../../hooks.ts";
import type { Lines } from "../../text/lines.ts";
import { pastFileHeader } from "../outline/file_header.ts";

/** Completes the declaration of a key or table, with the `#` comments directly above it. */
export function declare(
  lines: Lines,
  entry: Omit<Declaration, "name" | "commentLine">,
): Declaration {
  let commentLine = entry.line;
  const column = (line: number) => lines.at(line).search(/\S/);
  // A deeper `#` may be the text of a string.
  while (
    commentLine > 1 && column(commentLine - 1) === column(entry.line) &&
    lines.at(commentLine - 1).trimStart().startsWith("#")
  ) commentLine--;
  commentLine = pastFileHeader(lines, commentLine, entry.line);
  return { name: entry.path.at(-1)!, commentLine, ...entry };
}
