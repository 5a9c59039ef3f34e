/**
 * Anchors are words, so one can also be the name of a declaration. A bare word that may be either
 * is refused; with its line number, as `fmt:97`, it is the anchor.
 *
 * @module
 */

import type { Marker } from "../../anchors/marker.ts";
import { Objection } from "../../anchors/resolve.ts";
import type { Ledger } from "../../anchors/ledger.ts";
import { type Call, openDocument } from "../../call.ts";
import { Refusal } from "../../errors.ts";
import type { Declaration } from "../../hooks.ts";
import { findSymbol } from "../../read/declarations.ts";
import type { Transaction } from "../../state/transaction.ts";
import type { Document } from "../../text/document.ts";
import type { Outlines } from "./outlines.ts";

/** Files in which to look for a name that came without a path, the latest first. */
const RECENT_FILES = 10;

/** The declarations of a file that a word may name. The file is parsed only if it holds the word. */
export async function findNamed(
  outlines: Outlines,
  document: Document,
  { anchor: word }: Marker,
): Promise<Declaration[]> {
  if (!holdsWord(document.text, word)) return [];
  return findSymbol(await outlines.orNone(document), word).filter(({ local }) => !local);
}

/** The files that the agent has seen lately, but for one, in which a word may be declared. */
export async function openRecentFiles(
  call: Call,
  transaction: Transaction,
  except: string,
  { anchor: word }: Marker,
): Promise<Document[]> {
  const documents = [];
  for (const path of transaction.paths().slice(0, RECENT_FILES)) {
    const { hash, views } = transaction.storedLedger(path)!.data;
    if (path === except || !views.some(({ agent }) => agent === transaction.agent)) continue;
    const cached = call.store.latest(path)?.content;
    if (cached?.hash === hash && !holdsWord(cached.lines.text, word)) continue;
    try {
      documents.push(await openDocument(call, path));
    } catch (error) {
      if (!(error instanceof Refusal)) throw error;
    }
  }
  return documents;
}

/**
 * The refusal of a word that is an anchor of `ledger`, and names another place in `document`.
 *
 * @param asSymbol What to send for the declaration.
 */
export function ambiguousWord(
  { anchor }: Marker,
  ledger: Ledger,
  { document, named }: { document: Document; named: Declaration },
  asSymbol: string,
): Objection {
  const line = ledger.lineOf(anchor);
  const row = line === undefined
    ? "was the anchor of a line that is gone"
    : `is the anchor of line ${line} in ${ledger.data.displayPath}: for that, send "${anchor}:${line}"`;
  return new Objection(
    "E_AMBIGUOUS",
    `${anchor} ${row}. It is also declared at ${document.displayPath}:${named.line}: for that, ` +
      `send ${asSymbol}.`,
  );
}

function holdsWord(text: string, word: string): boolean {
  // An anchor has only letters and digits.
  return new RegExp(`\\b${word}\\b`).test(text);
}
