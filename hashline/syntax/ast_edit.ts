import type { SpliceProposal } from "../edit/apply.ts";
import { nameSome } from "../name_some.ts";
import { Lines } from "../text/lines.ts";
import type { Workspace } from "../workspace.ts";
import { SyntaxFailure } from "./failure.ts";
import { describeNearMiss } from "./near_miss.ts";
import { normalize } from "./pattern/normalize.ts";
import type { AstEditResult } from "./results.ts";
import type { LeftMatch } from "./rewrite/rewrite.ts";
import { parseTemplate } from "./rewrite/template.ts";
import { Scan, type ScanOptions } from "./scan.ts";
import type { Syntax } from "./syntax.ts";

/** Files that one rewrite may change. */
const MAX_FILES = 1000;
/** Places named in one notice. */
const MAX_NAMED = 20;
/** Broken lines quoted in a refusal. */
const MAX_QUOTED = 3;

/** Why matches were left. */
const REASONS: Record<LeftMatch["reason"], string> = {
  syntax: "the rewrite is a syntax error there",
  unmatched: "the rewrite would lose code or comments that the pattern omits",
  position: "only a statement in a block can be removed or become several",
  meaning: "the code would parse differently, even with parentheses",
  overlap: "they overlap a rewritten match",
};

/** Where to rewrite. */
export interface AstEditOptions extends ScanOptions {
  /** Whether only to say what would change. */
  dryRun?: boolean;
}

/**
 * Rewrites every match of an ast-grep pattern, as one batch and one undo step. The files need not
 * have been read.
 *
 * @example Usage
 * ```ts ignore
 * await astEdit(new Syntax(), new Workspace(), "var $A = $B", "let $A = $B", { path: "src" });
 * ```
 *
 * @throws {SyntaxFailure} `E_SYNTAX` if the rewrite parses at no match; `E_PATTERN`;
 * `E_REWRITE`; `E_TOO_MANY` past 1,000 files. Nothing is written then.
 */
export async function astEdit(
  syntax: Syntax,
  workspace: Workspace,
  pattern: string,
  rewrite: string,
  options: AstEditOptions = {},
): Promise<AstEditResult> {
  const scan = new Scan(syntax, workspace, pattern, options);
  parseTemplate(normalize(pattern), rewrite);
  const files = scan.run(async (source, signal) => {
    const result = await syntax.rewrite(source, pattern, rewrite, { signal });
    if (result.count + result.left.length === 0) return undefined;
    const problems = result.splices.length > 0
      ? await syntax.check({ ...source, text: result.text }, source.text, { signal })
      : [];
    return { ...result, problems };
  });

  const proposals: SpliceProposal[] = [];
  const broken: string[] = [];
  const places: { place: string; reason: string }[] = [];
  let rewritten = 0;
  let leftCount = 0;
  for await (const [document, { text, splices, count, left, problems }] of files) {
    const path = document.displayPath;
    const lines = new Lines(text);
    for (const { line, reason, rejected } of left) {
      places.push({ place: `${path}:${line}`, reason });
      if (reason === "syntax") broken.push(`${path}:${line}: invalid syntax, in: ${rejected}`);
    }
    leftCount += left.length;
    // Amid older errors the proof can miss what the check finds. Then the whole file is left.
    if (problems.length > 0) {
      const [{ line, message }] = problems;
      places.push({ place: path, reason: "syntax" });
      broken.push(`${path}:${line}: ${message}, in: ${lines.at(line).trim().slice(0, 200)}`);
      leftCount += count;
      continue;
    }
    rewritten += count;
    if (splices.length > 0) proposals.push({ document, splices });
    if (proposals.length > MAX_FILES) {
      throw new SyntaxFailure(
        "E_TOO_MANY",
        `Over ${MAX_FILES} files would change, so nothing was written. Narrow path or include.`,
      );
    }
  }
  if (rewritten === 0 && broken.length > 0) {
    throw new SyntaxFailure(
      "E_SYNTAX",
      "The rewrite would add syntax errors, so nothing was written. " +
        `Correct it, or narrow the pattern.\n${broken.slice(0, MAX_QUOTED).join("\n")}`,
    );
  }

  const result = await workspace.apply(proposals, { dryRun: options.dryRun });
  const notices = Object.entries(REASONS).flatMap(([reason, cause]) => {
    const named = places.filter((each) => each.reason === reason).map(({ place }) => place);
    return named.length > 0
      ? [`Matches left as they were, as ${cause}: ${nameSome(named, MAX_NAMED)}.`]
      : [];
  });
  if (rewritten + places.length === 0) {
    notices.push(...await describeNearMiss(syntax, workspace, pattern, options));
  }
  return {
    ...result,
    rewritten,
    left: leftCount,
    notices: [...notices, ...scan.notices, ...result.notices],
  };
}
