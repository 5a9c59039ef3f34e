import { PIPE } from "./characters.ts";
import type { Lines } from "./lines.ts";
import { splitRow } from "./row.ts";
import { displayWidth } from "./display_width.ts";
import type { Table } from "./scan/table.ts";
import type { TemplateTags } from "./scan/template_tags.ts";
import { hasEnclosedPipe } from "./enclosed_pipe.ts";

/** A line that starts with a tag or ends with a statement may stand for any number of cells. */
const TAG_AT_START = /^(?:\{[%{:#]|<[%?])/;
const STATEMENT_AT_END = /(?:[%#]\}|[%?]>)[ \t]*$/;

/** One line of a table, ready to be laid out. */
export interface TableLine {
  /** Where the line starts. */
  start: number;
  /** Where it ends, before its line ending. */
  end: number;
  /** The last two kinds stay as written. */
  kind: "header" | "delimiter" | "body" | "surplus" | "text";
  cells: string[];
  /** Each cell's display width. */
  widths: number[];
}

/** Reads a table's line number `index`, which `lines` must be just before. */
export function readTableLine(
  lines: Lines,
  table: Table,
  index: number,
  tags: TemplateTags,
): TableLine {
  lines.advance();
  const { text, start, end } = lines;
  const source = text.slice(index === 0 ? table.headerStart : lines.afterPrefix(), end);
  const { cells, hasPipe } = splitRow(source);
  const hasSurplus = cells.length > table.columns;
  let kind: TableLine["kind"] = "body";
  if (tags.overlaps(start, end)) {
    // A tag in code is an example on a page that GitHub renders, such as `${{ a || b }}`.
    kind = hasSurplus && source.includes("`") ? "surplus" : "text";
  } else if (index === 1) kind = "delimiter";
  else if (!hasPipe || (!isFramed(source) && isTemplate(source))) kind = "text";
  else if (hasSurplus) kind = "surplus";
  else if (hasEnclosedPipe(source)) kind = "text";
  else if (index === 0) kind = "header";
  return { start, end, kind, cells, widths: cells.map(displayWidth) };
}

/** Whether a line starts and ends with a pipe, as most do. It is the quicker question. */
function isFramed(line: string): boolean {
  return line.charCodeAt(0) === PIPE && line.charCodeAt(line.length - 1) === PIPE;
}

function isTemplate(line: string): boolean {
  return TAG_AT_START.test(line) || STATEMENT_AT_END.test(line);
}
