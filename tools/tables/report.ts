/**
 * The one line that tells the model what happened. It holds paths and counts, never Markdown.
 *
 * @module
 */
import type { TablesSettings } from "./settings.ts";

/** The system prompt's sentences about aligning. */
export const GUIDANCE: string = "Never pad Markdown tables: they are realigned.";

const PREFIX = "[md-fix-tables] ";
const CUT_ROWS = "too many cells, GitHub hides the rest (write a pipe in a cell as \\|): ";

/** What became of one file. */
export type Outcome = Aligned | Failed;

/** What aligning did to a text, and found in it. */
export interface Counts {
  /** How many lines changed; 0 if it needed nothing. */
  changedLines: number;
  /** How many lines it has. */
  totalLines: number;
  /** The lines of written rows that have more cells than their table, which GitHub cuts off. */
  cutLines?: readonly number[];
}

/** A file whose tables are now aligned. */
export interface Aligned extends Counts {
  /** The path as the model should see it. */
  displayPath: string;
}

/** A file that could not be aligned. */
export interface Failed {
  /** The path as the model should see it. */
  displayPath: string;
  /** What was thrown. */
  error: unknown;
}

/** A failure with a few words for the model, beside the full message for the log. */
export class FixerError extends Error {
  /** Such as `exit code 2`. It never quotes the fixer's output, which may quote the file. */
  readonly reason: string;

  /** Creates an error whose message is `reason` and then `detail`. */
  constructor(reason: string, detail = "") {
    super(detail === "" ? reason : `${reason}: ${detail}`);
    this.name = "FixerError";
    this.reason = reason;
  }
}

const REASONS = new Map([
  ["E_HOST", "cannot start programs"],
  ["E_SANDBOX_DENIED", "denied by the sandbox"],
  ["E_TOO_LARGE", "table too large"],
  ["ENOENT", "command not found"],
  ["FS_NOT_TEXT", "not UTF-8 text"],
  ["FS_PERMISSION_DENIED", "permission denied"],
]);

/** Writes the line in ASCII, or returns `undefined` if there is nothing to say. */
export function formatReport(
  outcomes: readonly Outcome[],
  { report, maxReportChars }: Pick<TablesSettings, "report" | "maxReportChars">,
): string | undefined {
  if (report === "never") return undefined;
  const failed = outcomes.filter((outcome) => "error" in outcome);
  const aligned = outcomes.filter((outcome) => "changedLines" in outcome);
  const changed = aligned.filter(({ changedLines }) => changedLines > 0);
  const unchanged = report === "always" ? aligned.filter((file) => file.changedLines === 0) : [];
  const cut = aligned.flatMap((file) => (file.cutLines ?? []).map((line) => ({ file, line })));
  const longest = Math.max(failed.length, cut.length, changed.length, unchanged.length);
  if (longest === 0) return undefined;

  // What needs action comes first, so that it is never dropped. Each name takes at least a character.
  let line = "";
  for (let named = Math.min(longest, maxReportChars); named > 0; named--) {
    const clauses = [
      list("fixer failed: ", failed, named, (file) => `${name(file)} (${reasonFor(file.error)})`),
      list(CUT_ROWS, cut, named, ({ file, line }) => `${name(file)}:${line}`),
      changed.length === 1
        ? `realigned ${name(changed[0])}, ${counts(changed[0])} lines changed`
        : list(`realigned ${changed.length} files: `, changed, named, (file) =>
          `${name(file)} ${counts(file)}`),
      list("already aligned: ", unchanged, named, name),
    ];
    line = PREFIX + clauses.filter((clause) => clause !== "").join("; ");
    if (line.length <= maxReportChars) return line;
  }
  return `${line.slice(0, maxReportChars - "...".length)}...`;
}

function list<Item>(
  label: string,
  items: readonly Item[],
  named: number,
  describe: (item: Item) => string,
): string {
  if (items.length === 0) return "";
  const rest = items.length > named ? `, +${items.length - named} more` : "";
  return label + items.slice(0, named).map(describe).join(", ") + rest;
}

/** Escapes as JSON does, so that a model can pass the path back as it stands. */
function name({ displayPath }: Outcome): string {
  return displayPath.replace(
    /[^ -~]/g,
    (unit) => `\\u${unit.charCodeAt(0).toString(16).padStart(4, "0")}`,
  );
}

function counts({ changedLines, totalLines }: Aligned): string {
  return `${changedLines}/${totalLines}`;
}

function reasonFor(error: unknown): string {
  if (error instanceof FixerError) return error.reason;
  const code = String((error as { code?: unknown } | undefined)?.code);
  return REASONS.get(code) ?? (/^[A-Z_]+$/.test(code) ? code : "see the log");
}
