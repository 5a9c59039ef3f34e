import { lineRange, type Wanted } from "../anchors/show.ts";
import { Refusal } from "../errors.ts";
import type { Document } from "../text/document.ts";
import type { Workspace } from "../workspace.ts";
import { describeNearMiss } from "./near_miss.ts";
import type { AstGrepResult } from "./results.ts";
import { Scan, type ScanOptions } from "./scan.ts";
import type { Match, Syntax } from "./syntax.ts";

/** Matches on one page. */
const PAGE_MATCHES = 100;
/** Matches counted from the start of a page before the search stops. */
const COUNTED_MATCHES = 1000;
/** A match of more lines shows only its first, and where it ends. */
const UNFOLDED_LINES = 6;

/** Where to search, and which page to show. */
export interface AstGrepOptions extends ScanOptions {
  /** Matches to pass over. */
  skip?: number;
}

/**
 * Finds code that fits an ast-grep pattern, as anchored rows that can be edited at once.
 *
 * @example Usage
 * ```ts ignore
 * const { files } = await astGrep(new Syntax(), new Workspace(), "console.log($$$)");
 * ```
 *
 * @throws {SyntaxFailure} `E_PATTERN` if the pattern does not parse; `E_LANGUAGE` if there is
 * nothing to search.
 */
export async function astGrep(
  syntax: Syntax,
  workspace: Workspace,
  pattern: string,
  options: AstGrepOptions = {},
): Promise<AstGrepResult> {
  const { skip = 0 } = options;
  if (!Number.isInteger(skip) || skip < 0) {
    throw new Refusal("E_BAD_REQUEST", "skip counts matches. Send a whole number from 0 up.");
  }
  const scan = new Scan(syntax, workspace, pattern, options);
  const page: { document: Document; match: Match }[] = [];
  let totalHits = 0;
  let totalFiles = 0;
  let atLeast = false;
  const files = scan.run(async (source, signal) => {
    const matches = await syntax.find(source, pattern, { signal });
    return matches.length > 0 ? matches : undefined;
  });
  for await (const [document, matches] of files) {
    atLeast = totalHits >= skip + COUNTED_MATCHES;
    if (atLeast) break;
    const first = Math.max(0, skip - totalHits);
    for (const match of matches.slice(first, first + PAGE_MATCHES - page.length)) {
      page.push({ document, match });
    }
    totalHits += matches.length;
    totalFiles++;
  }

  const shown = await workspace.show(
    page.map(({ document, match }) => ({ document, lines: rowsOf(document, match) })),
  );
  // Rows past the size limit were dropped; the next page starts with the match that they cut.
  const lastFile = shown.at(-1);
  const reached = page.findLastIndex(({ document }) => document.displayPath === lastFile?.path);
  const cut = page.findIndex(({ document, match }, at) =>
    at > reached ||
    (document.displayPath === lastFile?.path && lastRowOf(match) > lastFile.rows.at(-1)!.line)
  );
  const nextSkip = skip + (cut === -1 ? page.length : Math.max(1, cut));
  const hints = totalHits === 0 ? await describeNearMiss(syntax, workspace, pattern, options) : [];
  return {
    files: shown,
    totalHits,
    totalFiles,
    ...atLeast && { atLeast },
    ...nextSkip < totalHits && { nextSkip },
    notices: [...hints, ...scan.notices],
  };
}

function lastRowOf({ line, endLine }: Match): number {
  return endLine - line < UNFOLDED_LINES ? endLine : line;
}

function rowsOf({ lines }: Document, match: Match): Wanted[] {
  const last = lastRowOf(match);
  return lineRange(match.line, last).map((line) => {
    const start = lines.start(line);
    return {
      line,
      marks: [[Math.max(0, match.start - start), Math.min(match.end, lines.end(line)) - start]],
      ...last < match.endLine && { through: match.endLine },
    };
  });
}
