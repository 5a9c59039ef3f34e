import type { Row } from "../results.ts";
import type { Transaction } from "../state/transaction.ts";
import { removeRange } from "./ranges.ts";

/** Takes back rows of a file that were recorded as shown but never reached the agent. */
export function retractRows(transaction: Transaction, path: string, rows: readonly Row[]): void {
  const ledger = transaction.storedLedger(path);
  if (!ledger) return;
  const view = ledger.view(transaction.agent);
  for (const { anchor } of rows) {
    const line = ledger.lineOf(anchor ?? "");
    if (line === undefined) continue;
    removeRange(view.anchored, line);
    removeRange(view.known, line);
  }
}
