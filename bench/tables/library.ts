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
import { formatRatio, formatTime, printTable } from "../report.ts";
import { hasTable, raggedTable, realTable } from "./inputs.ts";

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

  const withTables = documents.filter(hasTable);
  const real = realTable(documents, 1000);
  const inputs = {
    [`The ${withTables.length} documents with tables`]: withTables,
    [`All ${documents.length} documents`]: documents,
    "One table of 1,000 real rows": [real],
    "The same, already aligned": [fixTables(real).text],
    "1,000 rows of tiny cells": [raggedTable(1000)],
  };

  const rows = [];
  for (const [input, texts] of Object.entries(inputs)) {
    const { ours, theirs } = await race({
      // Measuring the result makes the engine join its pieces, as any use of it would.
      ours: () => texts.forEach((text) => Buffer.byteLength(fixTables(text).text)),
      async theirs() {
        for (const text of texts) Buffer.byteLength((await oxfmt(text)).code);
      },
    }, texts.length > 1 ? { rounds: 5 } : { rounds: 101 });
    rows.push({
      Input: input,
      fixTables: formatTime(ours.median),
      oxfmt: formatTime(theirs.median),
      "Faster by": formatRatio(theirs.median, ours.median),
    });
  }
  printTable("In process", rows);
}
