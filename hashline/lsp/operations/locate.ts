/** Finds the position that a line and a name stand for. */
import type {
  Diagnostic,
  DocumentSymbol,
  Hover,
  Location,
  LocationLink,
  Position,
  Range,
  SymbolInformation,
} from "vscode-languageserver-protocol";
import { LspError } from "../errors.ts";
import type { Turn } from "../project/project.ts";
import { wordsOf } from "../project/word_index.ts";
import { describe } from "../server/diagnostics.ts";
import type { Method } from "../server/offers.ts";
import { LineMap, rangesTouch, ROW_BREAKS, toUri } from "../server/positions.ts";

/** The most occurrences of a name that are compared to see whether they are one symbol. */
const MAX_CANDIDATES = 30;
const WORD_CHARACTER = String.raw`[\p{ID_Continue}$]`;
/** Methods, properties, fields, constructors, functions, variables and constants. */
const KINDS_WITH_LOCALS = [6, 7, 8, 9, 12, 13, 14];

/** An open file, and what the caller said about a place in it. */
export interface Subject {
  path: string;
  displayPath: string;
  text: string;
  /** From 1. */
  line?: number;
  /** A name, perhaps qualified (`user.name`) or counted (`name#2`). */
  symbol?: string;
}

/** One occurrence of a name. */
export interface Occurrence {
  name: string;
  /** The parameters of a request about it. */
  at: { textDocument: { uri: string }; position: Position };
}

/** A name that a file declares. */
export interface Declared {
  name: string;
  range: Range;
  /** The whole declaration. */
  extent: Range;
  /** Whether it lies inside a function or a value. */
  local: boolean;
}

/** Asks for locations, in whichever of the protocol's forms they come. */
export async function askLocations(
  { server, signal }: Turn,
  method: Method,
  params: object,
): Promise<Location[]> {
  const answer = await server.ask<Location | (Location | LocationLink)[]>(method, params, signal);
  return [answer ?? []].flat().map((it) =>
    "targetUri" in it ? { uri: it.targetUri, range: it.targetSelectionRange } : it
  );
}

/** What a file declares, containers before their members. */
export async function askDeclared({ server, signal }: Turn, path: string): Promise<Declared[]> {
  const flatten = (symbols: (DocumentSymbol | SymbolInformation)[], local: boolean): Declared[] =>
    symbols.flatMap((it) =>
      "location" in it
        ? [{ name: it.name, range: it.location.range, extent: it.location.range, local }]
        : [
          { name: it.name, range: it.selectionRange, extent: it.range, local },
          ...flatten(it.children ?? [], local || KINDS_WITH_LOCALS.includes(it.kind)),
        ]
    );
  const params = { textDocument: { uri: toUri(path) } };
  const symbols = await server.ask<DocumentSymbol[]>("textDocument/documentSymbol", params, signal);
  return flatten(symbols ?? [], false);
}

/** What the server says of the name at a position, or nothing. */
export async function askHover({ server, signal }: Turn, at: Occurrence["at"]): Promise<string> {
  const answer = await server.ask<Hover>("textDocument/hover", at, signal);
  return [answer?.contents ?? []].flat()
    .map((part) => typeof part === "string" ? part : part.value).join("\n").trim()
    // The signature needs no fence around it, nor a rule below.
    .replace(/^```\w*\n([^]*?)\n```\n*(---\n+)?/, "$1\n").trim();
}

/** The offsets at which `wanted` stands in a text, other than as part of a longer word. */
export function findWord(text: string, wanted: string): number[] {
  const isWord = (character = "") => new RegExp(WORD_CHARACTER, "u").test(character);
  const pattern = (isWord([...wanted][0]) ? `(?<!${WORD_CHARACTER})` : "") +
    wanted.replace(/[\\^$.*+?()[\]{}|/]/g, "\\$&") +
    (isWord([...wanted].at(-1)) ? `(?!${WORD_CHARACTER})` : "");
  return [...text.matchAll(new RegExp(pattern, "gu"))].map(({ index }) => index);
}

/** The offsets of the subject's line, or of the whole file. */
function scopeOf({ text, line }: Subject): { start: number; end: number } {
  return line ? new LineMap(text, ROW_BREAKS).span(line - 1) : { start: 0, end: text.length };
}

/**
 * Where the subject's symbol stands as a whole word, as offsets.
 *
 * @throws {LspError} If nowhere.
 */
export function findSpans(subject: Subject): { start: number; end: number }[] {
  const { text, line, displayPath } = subject;
  const [, symbol = subject.symbol ?? "", count] =
    /^(.+)#([1-9]\d*)$/s.exec(subject.symbol ?? "") ?? [];
  const scope = scopeOf(subject);
  const search = (wanted: string) =>
    findWord(text.slice(scope.start, scope.end), wanted).map((index) => ({
      start: scope.start + index,
      end: scope.start + index + wanted.length,
    }));
  let spans = search(symbol);
  // `Class.method` is not spelled out where the method is declared.
  if (spans.length === 0) spans = search(lastName(symbol));
  if (count) spans = spans.slice(Number(count) - 1, Number(count));
  if (spans.length > 0) return spans;
  const quoted = JSON.stringify(subject.symbol);
  throw new LspError(
    "E_LSP_SYMBOL",
    line
      ? `${quoted} is not on line ${line} of ${displayPath}, which reads ` +
        `${JSON.stringify(text.slice(scope.start, scope.end).trim().slice(0, 200))}. ` +
        "Give a name as it is written there."
      : `${quoted} is not in ${displayPath}. Find it with the symbols operation or grep.`,
  );
}

/**
 * The range that code actions are asked for: the symbol, the line without its indentation, or the
 * whole file. Where the symbol stands several times, and has one and the same error wherever it has
 * any, as a name without its import does, the first such place is meant.
 */
export function findRange(
  { server }: Turn,
  subject: Subject,
  errors: readonly Diagnostic[],
): Range {
  const { text } = subject;
  const lines = new LineMap(text, server.lineBreaks);
  const toRange = (start: number, end: number) => ({
    start: lines.positionAt(start),
    end: lines.positionAt(end),
  });
  if (!subject.symbol) {
    const { start, end } = scopeOf(subject);
    return toRange(subject.line ? end - text.slice(start, end).trimStart().length : start, end);
  }
  const spans = findSpans(subject);
  const errorAt = new Map(errors.map((error) => [lines.offsetAt(error.range.start), error]));
  const faulty = spans.filter(({ start }) => errorAt.has(start));
  const messages = new Set(faulty.map(({ start }) => describe(errorAt.get(start)!)));
  if (spans.length > 1 && messages.size !== 1) {
    throw ambiguous(subject, spans.map(({ start }) => start));
  }
  const { start, end } = faulty[0] ?? spans[0];
  return toRange(start, end);
}

/**
 * The occurrence that the subject names. Where the name stands more than once, all must be the
 * same symbol, those in comments and strings aside.
 *
 * @throws {LspError} If there is none, or they differ.
 */
export async function findOccurrence(turn: Turn, subject: Subject): Promise<Occurrence> {
  const { text, path } = subject;
  const lines = new LineMap(text, turn.server.lineBreaks);
  let candidates = findSpans(subject).map(({ start, end }) => {
    const name = lastName(text.slice(start, end));
    const offset = start + text.slice(start, end).lastIndexOf(name);
    const at = { textDocument: { uri: toUri(path) }, position: lines.positionAt(offset) };
    return { name, offset, at };
  });
  const owner = ownerOf(subject.symbol ?? "");
  const spelled = ({ offset }: { offset: number }) =>
    [".", "::", "->"].some((joint) => text.endsWith(owner + joint, offset));
  if (owner && !candidates.some(spelled)) {
    // The qualifier is not written there, so it must name the declaration around the occurrence.
    const owners = (await askDeclared(turn, path)).filter(({ name }) => wordsOf(name).has(owner));
    candidates = candidates.filter(({ at: { position } }) =>
      owners.some(({ extent }) => rangesTouch(extent, { start: position, end: position }))
    );
    if (candidates.length === 0) {
      throw new LspError(
        "E_LSP_SYMBOL",
        `"${subject.symbol}" is not there in ${subject.displayPath}. Give an anchor and the bare name.`,
      );
    }
  }
  if (
    candidates.length > 1 && !subject.line && turn.server.offers.get("textDocument/documentSymbol")
  ) {
    const declared = new Set(
      (await askDeclared(turn, path)).filter(({ local }) => !local)
        .map(({ range }) => lines.offsetAt(range.start)),
    );
    const declarations = candidates.filter(({ offset }) => declared.has(offset));
    if (declarations.length > 0) candidates = declarations;
  }
  if (candidates.length === 1) return candidates[0]!;
  if (candidates.length <= MAX_CANDIDATES && turn.server.offers.get("textDocument/definition")) {
    const symbols = new Map<string, Occurrence>();
    for (const candidate of candidates) {
      const found = await askLocations(turn, "textDocument/definition", candidate.at);
      const key = found.map(({ uri, range: { start } }) => [uri, start.line, start.character])
        .sort().join();
      // A declaration may have no definition, so only a comment or a string is passed over.
      const real = key !== "" || turn.server.offers.get("textDocument/hover") &&
          await turn.server.ask("textDocument/hover", candidate.at, turn.signal);
      if (real && !symbols.has(key)) symbols.set(key, candidate);
    }
    if (symbols.size <= 1) return [...symbols.values(), ...candidates][0]!;
  }
  throw ambiguous(subject, candidates.map(({ offset }) => offset));
}

function ambiguous({ symbol, line, text, displayPath }: Subject, offsets: number[]): LspError {
  const rows = new LineMap(text, ROW_BREAKS);
  const lines = new Set(offsets.slice(0, 20).map((offset) => rows.positionAt(offset).line + 1));
  return new LspError(
    "E_LSP_AMBIGUOUS",
    line
      ? `"${symbol}" stands ${offsets.length} times on line ${line}. ` +
        `Say which, from the left: "${symbol}#1" to "${symbol}#${offsets.length}".`
      : `"${symbol}" may mean several things in ${displayPath} (lines ${[...lines].join(", ")}). ` +
        "Give the anchor of its line.",
  );
}

/** The name that `a.b`, `a::b`, `a->b` or `function b()` ends in. */
function lastName(symbol: string): string {
  const opening = symbol.endsWith(")") ? symbol.indexOf("(") : -1;
  return (opening < 0 ? symbol : symbol.slice(0, opening)).split(/\.|::|->|\s/).at(-1) || symbol;
}

/** The `b` of `a.b.c`, `b::c` or `b->c`. */
function ownerOf(symbol: string): string | undefined {
  const qualifier = symbol.split(/\.|::|->/).at(-2);
  return qualifier?.split(/[^\p{ID_Continue}$]/u).at(-1) || undefined;
}

/** Whether a text is a name in a built-in language, private and raw names and lifetimes included. */
export function isName(text: string): boolean {
  return /^(#|r#|')?[\p{ID_Start}$_][\p{ID_Continue}$]*$/u.test(text);
}
