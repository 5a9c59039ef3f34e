/**
 * Finds the files of a folder that declare a symbol.
 *
 * @module
 */
import { type Call, openDocument } from "../call.ts";
import { Refusal } from "../errors.ts";
import type { FileTarget } from "../files.ts";
import type { Declaration } from "../hooks.ts";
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

/** A file, and its declarations of a symbol. */
export interface Declaring {
  document: Document;
  declarations: Declaration[];
}

/**
 * Parses the files that hold the symbol's names, the likeliest first.
 *
 * @throws {Refusal} If none declares it.
 */
export async function findDeclaring(
  call: Call,
  folder: FileTarget,
  symbol: string,
): Promise<{ files: Declaring[]; notices: string[] }> {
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
  if (found.length) return { files: keepLikeliest(found), notices };
  // A backtrace puts packages and modules before a name, and no declaration holds those.
  const shorter = symbol.split("::").slice(1).slice(-2).join("::");
  if (shorter) return await findDeclaring(call, folder, shorter);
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

/** Code comes before prose and data, and what an outline lists before what it leaves out. */
function keepLikeliest(found: readonly Declaring[]): Declaring[] {
  const rank = ({ declarations }: Declaring) =>
    Math.min(
      ...declarations.map(({ kind, local }) => INCIDENTAL.includes(kind) ? 2 : local ? 1 : 0),
    );
  const best = Math.min(...found.map(rank));
  return found.filter((each) => rank(each) === best)
    .sort((a, b) => a.document.displayPath < b.document.displayPath ? -1 : 1);
}
