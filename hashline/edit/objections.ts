import type { Objection } from "../anchors/resolve.ts";
import { type Call, showExcerpts } from "../call.ts";
import { Refusal } from "../errors.ts";
import type { Transaction } from "../state/transaction.ts";
import type { Document } from "../text/document.ts";

/** Failures explained in full. The rest are named by position. */
const MAX_EXPLAINED = 12;

/** An objection to one item of a request. */
export interface Failure {
  objection: Objection | Refusal;
  /** The item's name in a batch of several, such as `edits[2]`. */
  item?: string;
  /** The file that the objection's lines are in. */
  document?: Document;
}

/** Makes one refusal of all failures, with the current rows that they ask for. */
export function refuse(
  call: Call,
  transaction: Transaction,
  failures: readonly Failure[],
  outcome = "Nothing was written.",
): Refusal {
  const { code } = failures[0].objection;
  const explained = failures.slice(0, MAX_EXPLAINED).map(({ objection, item }) =>
    (item === undefined ? "" : `${item}: `) +
    (objection.code === code ? "" : `[${objection.code}] `) + objection.message
  );
  const rest = failures.slice(MAX_EXPLAINED).map(({ item }) => item);
  if (rest.length) explained.push(`Also refused: edits${rest.join(" ").replaceAll("edits", "")}.`);
  const excerpts = failures.flatMap(({ objection, document }) =>
    document && "lines" in objection && objection.lines.length
      ? [{ document, lines: objection.lines }]
      : []
  );
  const parts = [...explained, outcome, ...transaction.own.notices.splice(0)];
  return new Refusal(code, parts.filter(Boolean).join(failures.length > 1 ? "\n" : " "), {
    files: showExcerpts(call, transaction, excerpts, call.briefBytes),
  });
}
