/**
 * Finds the files of a folder that declare a symbol.
 *
 * @module
 */
import { basename } from "node:path";
import { type Call, openDocument } from "../call.ts";
import { Refusal } from "../errors.ts";
import type { FileTarget } from "../files.ts";
import type { Declaration } from "../hooks.ts";
import { nameSome } from "../name_some.ts";
import { listFiles } from "../search/list_files.ts";
import type { Document } from "../text/document.ts";
import { findSymbol } from "./declarations.ts";

/** Characters parsed for one symbol, which is about a second's work. */
const MAX_PARSED = 2_000_000;
/** Files parsed at once. */
const BATCH = 8;
/** Most languages declare a name after one of these. Files in which it stands so come first. */
const KEYWORDS = "class|const|def|define|enum|fn|func|function|interface|let|macro_rules|module|" +
  "namespace|private|protected|public|static|struct|trait|type|var|void";
/** The kinds of declaration in prose and data, which yield to those in code. */
const INCIDENTAL = ["heading", "key"];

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
  const paths = await listCandidates(call, folder, symbol);
  const found: Declaring[] = [];
  const unparsed: string[] = [];
  let [next, characters] = [0, 0];
  async function visit(path: string): Promise<void> {
    try {
      const document = await openDocument(call, path, MAX_PARSED);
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
  for (; next < paths.length && characters < MAX_PARSED; next += BATCH) {
    await Promise.all(paths.slice(next, next + BATCH).map(visit));
  }
  unparsed.push(...paths.slice(next));

  const names = unparsed.map((path) => basename(path));
  const notices = unparsed.length ? [`Also in ${nameSome(names, 3)}, which were not parsed.`] : [];
  if (found.length) return { files: keepLikeliest(found), notices };
  const message = `No declaration ${symbol.slice(0, 100)} was found in ${folder.displayPath}; ` +
    `${paths.length} files hold the name. Search for it with grep.`;
  throw new Refusal("E_NO_MATCH", message);
}

async function listCandidates(call: Call, folder: FileTarget, symbol: string): Promise<string[]> {
  const words = symbol.match(/[\p{L}\p{N}_]+/gu) ?? [];
  const name = words.at(-1);
  if (name === undefined) return [];
  const list = (pattern: string) =>
    listFiles(call, {
      path: folder.displayPath,
      args: ["--files-with-matches", `--regexp=${pattern}`],
    });
  const [holding, likely, contained] = await Promise.all([
    list(`\\b${name}\\b`),
    list(`\\b(${KEYWORDS})\\b[^=]*\\b${name}\\b`),
    words.length > 1 ? list(`\\b${words.at(-2)}\\b`) : undefined,
  ]);
  const withContainer = new Set(contained ?? holding);
  return [...new Set([...likely, ...holding])].filter((path) => withContainer.has(path));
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
