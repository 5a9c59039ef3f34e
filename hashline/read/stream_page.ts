import { type Budget, toRow } from "../anchors/show.ts";
import type { Call } from "../call.ts";
import { Refusal } from "../errors.ts";
import type { FileTarget } from "../files.ts";
import { LIMITS } from "../limits.ts";
import type { ReadResult, Row } from "../results.ts";
import { BINARY_SAMPLE } from "../text/document.ts";

/** Reads a page of a file that is too large to hold, in constant memory and without anchors. */
export async function streamPage(
  call: Call,
  file: FileTarget,
  offset: number,
  limit: number,
  budget: Budget,
): Promise<ReadResult> {
  const rows: Row[] = [];
  let [line, head, length] = [1, "", 0];
  const isWanted = () => line >= offset && rows.length < limit && !budget.spent;
  const endLine = () => {
    if (isWanted()) {
      const row = toRow(line, length === head.length ? head.replace(/\r$/, "") : head);
      if (row.clipped) row.clipped = length;
      if (budget.take(row)) rows.push(row);
    }
    line++;
    head = "";
    length = 0;
  };
  let sampled = 0;
  try {
    for await (const chunk of call.files.stream(file)) {
      call.signal?.throwIfAborted();
      if (sampled < BINARY_SAMPLE && chunk.slice(0, BINARY_SAMPLE - sampled).includes("\0")) {
        throw notUtf8(file);
      }
      sampled += chunk.length;
      for (let start = 0; start < chunk.length;) {
        const found = chunk.indexOf("\n", start);
        const end = found < 0 ? chunk.length : found;
        if (isWanted() && head.length <= LIMITS.lineCharacters) head += chunk.slice(start, end);
        length += end - start;
        if (found >= 0) endLine();
        start = end + 1;
      }
    }
  } catch (error) {
    throw error instanceof TypeError ? notUtf8(file) : error;
  }
  if (length > 0) endLine();
  const next = offset + rows.length;
  return {
    path: file.displayPath,
    view: "page",
    rows,
    note: "too large for anchors; change it in the shell",
    totalLines: line - 1,
    ...next < line && { nextOffset: next },
    notices: [],
  };
}

function notUtf8({ displayPath }: FileTarget): Refusal {
  const message = `${displayPath} is not UTF-8 text, and too large to convert. Use the shell.`;
  return new Refusal("E_NOT_TEXT", message);
}
