/**
 * Finds the files of a folder that declare a symbol.
 *
 * @module
 */
import { type Call, openDocument } from "../call.ts";
import { Refusal } from "../errors.ts";
import type { FileTarget } from "../files.ts";
import type { Declaration } from "../hooks.ts";
import { nameSome } from "../name_some.ts";
import { listFiles } from "../search/list_files.ts";
import type { Document } from "../text/document.ts";
import { namesIn } from "./close_symbols.ts";
import { findSymbol } from "./declarations.ts";

/** Characters parsed for one symbol, which is about a second's work; fewer once it is found. */
const MAX_PARSED = { seeking: 2_000_000, found: 300_000 };
/** Files parsed at once. */
const BATCH = 4;
const KEYWORDS = "class|const|def|define|enum|fn|func|function|interface|let|macro_rules|module|" +
  "namespace|struct|trait|type|var";
/** The kinds of declaration in prose and data, and tests' titles, which yield to those in code. */
const INCIDENTAL = ["heading", "key", "test"];
/** Code comes before prose and data, and what an outline lists before what it leaves out. */
const RANKS = { listed: 0, local: 1, incidental: 2 };
/** Files named in a notice. */
const MAX_NAMED = 3;

/** A file, and its declarations of a symbol. */
export interface Declaring {
  document: Document;
  declarations: Declaration[];
}

/**
 * Parses the files that hold the symbol's names, the likeliest first.
 *
 * @returns With them the `name` that they declare, which may be only the symbol's end.
 * @throws {Refusal} If none declares it.
 */
export async function findDeclaring(
  call: Call,
  folder: FileTarget,
  symbol: string,
): Promise<{ files: Declaring[]; notices: string[]; name: string }> {
  const { paths, likely } = await listCandidates(call, folder, symbol);
  const found: Declaring[] = [];
  const unparsed: string[] = [];
  let [next, characters] = [0, 0];
  async function visit(path: string): Promise<void> {
    try {
      const document = await openDocument(call, path, MAX_PARSED.seeking);
      const all = await call.outliner?.(document, call.signal);
      if (!all) return;
      characters += document.text.length;
      const declarations = findSymbol(all, symbol);
      if (declarations.length) found.push({ document, declarations });
    } catch {
      call.signal?.throwIfAborted();
      unparsed.push(path);
    }
  }
  for (; next < paths.length; next += BATCH) {
    const isSettled = found.length > 0 && next >= likely;
    if (characters > MAX_PARSED[isSettled ? "found" : "seeking"]) break;
    await Promise.all(paths.slice(next, next + BATCH).map(visit));
  }
  unparsed.push(...paths.slice(next));

  const rest =
    `${unparsed.length} of the ${paths.length} files that hold the name were not parsed.`;
  const notices = unparsed.length ? [rest] : [];
  if (found.length) {
    const files = keepLikeliest(found);
    const inner = found.filter((each) => !files.includes(each) && rankOf(each) === RANKS.local);
    const paths = nameSome(inner.map(({ document }) => document.displayPath).sort(), MAX_NAMED);
    if (paths) notices.push(`Inner declarations of that name are in ${paths}.`);
    return { files, notices, name: symbol };
  }
  // A backtrace puts packages and modules before a name, and no declaration holds those.
  const names = namesIn(symbol);
  const shorter = /\s/.test(symbol) ? names.at(-1) : names.slice(1).slice(-2).join(".");
  if (shorter && shorter !== symbol) return await findDeclaring(call, folder, shorter);
  const none = `No declaration ${symbol.slice(0, 100)} was found in ${folder.displayPath}/.`;
  throw new Refusal("E_NO_MATCH", [none, ...notices, "Search for it with grep."].join(" "));
}

/** The files that hold a symbol's names. In the first `likely` of them, it looks declared. */
async function listCandidates(
  call: Call,
  folder: FileTarget,
  symbol: string,
): Promise<{ paths: string[]; likely: number }> {
  const words = namesIn(symbol);
  const name = words.at(-1);
  if (name === undefined) return { paths: [], likely: 0 };
  const list = (pattern: string) =>
    listFiles(call, {
      path: folder.displayPath,
      args: ["--files-with-matches", `--regexp=${pattern}`],
    });
  const afterKeyword = `\\b(${KEYWORDS})[\\s*!]+(\\(.*\\) |\\w+\\.)?${name}\\b`;
  // A function's head in the languages with no keyword for one. A call would end in ";" or ",".
  const openingBlock = `^[\\w\\s*&:<>#\\[\\]]*\\b${name}\\s*[(<].*[^;,\\s]\\s*$`;
  const [holding, declaring, contained] = await Promise.all([
    list(`\\b${name}\\b`),
    list(`${afterKeyword}|${openingBlock}`),
    words.length > 1 ? list(`\\b${words.at(-2)}\\b`) : undefined,
  ]);
  const withContainer = new Set(contained ?? holding);
  const likely = declaring.filter((path) => withContainer.has(path));
  const paths = new Set([...likely, ...holding.filter((path) => withContainer.has(path))]);
  return { paths: [...paths], likely: likely.length };
}

function rankOf({ declarations }: Declaring): number {
  const ranks = declarations.map(({ kind, local }) =>
    RANKS[INCIDENTAL.includes(kind) ? "incidental" : local ? "local" : "listed"]
  );
  return Math.min(...new Set(ranks));
}

function keepLikeliest(found: readonly Declaring[]): Declaring[] {
  const best = Math.min(...found.map(rankOf));
  return found.filter((each) => rankOf(each) === best)
    .sort((a, b) => a.document.displayPath < b.document.displayPath ? -1 : 1);
}
