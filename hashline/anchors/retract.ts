import type { Row } from "../results.ts";
import type { Ledger } from "./ledger.ts";
import { removeRange } from "./ranges.ts";

/** Takes back rows of a file that were recorded as shown but never reached the agent. */
export function retractRows(ledger: Ledger, agent: string, rows: readonly Row[]): void {
  const view = ledger.view(agent);
  for (const { anchor } of rows) {
    const line = ledger.lineOf(anchor ?? "");
    if (line === undefined) continue;
    removeRange(view.anchored, line);
    removeRange(view.known, line);
  }
}
