/**
 * `fixTables` beside oxfmt, in one process.
 *
 * @module
 */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { fixTables } from "../../fix_tables/mod.ts";
import { race } from "../measure.ts";
import type { Peers } from "../peers.ts";
import { formatBytes, formatRatio, formatTime, printTable } from "../report.ts";
import { hasTable, raggedTable } from "./inputs.ts";

interface Oxfmt {
  format(
    name: string,
    text: string,
    options: object,
  ): Promise<{ code: string; errors: unknown[] }>;
}

/** Prints the in-process figures. */
export async function benchLibrary(
  documents: readonly string[],
  peers: Peers,
): Promise<void> {
  const { format } = await peers.load<Oxfmt>("oxfmt");
  // Formatting the code in fences is work that the fixer does not do.
  const oxfmt = (text: string) => format("a.md", text, { embeddedLanguageFormatting: "off" });
  const sample = raggedTable(50);
  assert.equal((await oxfmt(sample)).code, fixTables(sample).text);

  const withTables = documents.filter(hasTable).sort((a, b) => a.length - b.length);
  const inputs = {
    [`${documents.length} real documents`]: documents,
    [`The ${withTables.length} that have tables`]: withTables,
    "The smallest of those": withTables.slice(0, 1),
    "The median": [withTables[withTables.length >> 1]],
    "The largest": withTables.slice(-1),
    "Nothing but a table, 1,000 rows": [raggedTable(1000)],
  };

  const rows = [];
  for (const [input, texts] of Object.entries(inputs)) {
    const { ours, theirs } = await race({
      // Measuring the result makes the engine join its pieces, as any use of it would.
      ours: () => texts.forEach((text) => Buffer.byteLength(fixTables(text).text)),
      async theirs() {
        for (const text of texts) Buffer.byteLength((await oxfmt(text)).code);
      },
    }, texts.length > 1 ? { rounds: 5 } : { rounds: 31, warmups: 5 });
    rows.push({
      Input: input,
      Size: formatBytes(Buffer.byteLength(texts.join(""))),
      fixTables: formatTime(ours.median),
      oxfmt: formatTime(theirs.median),
      "Faster by": formatRatio(theirs.median, ours.median),
    });
  }
  printTable("In process", rows);
}
