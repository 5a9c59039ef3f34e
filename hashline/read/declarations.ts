import type { Call } from "../call.ts";
import { Refusal } from "../errors.ts";
import type { Declaration } from "../hooks.ts";
import type { Document } from "../text/document.ts";
import { findCloseSymbols, findMentions, namesIn, splitSymbols } from "./close_symbols.ts";
import { describeErrors, selectOutline } from "./outline.ts";
import type { Selection } from "./selection.ts";
import { findBlock } from "./surroundings.ts";

/** Names in one request, and declarations under one name. */
const MAX_SYMBOLS = 50;

/**
 * Chooses the lines of a file's outline, or of the declarations that `symbol` names.
 *
 * @param asOutline Whether a declaration that holds others gives their outline, not its lines.
 */
export async function selectDeclarations(
  call: Call,
  document: Document,
  symbol: string | undefined,
  asOutline = false,
): Promise<Selection> {
  const declarations = await call.outliner?.(document, call.signal);
  if (!declarations) {
    const message = `There is no outline for ${document.displayPath}: its language is unknown or ` +
      "switched off. Use grep, or read with offset and limit.";
    throw new Refusal("E_NO_OUTLINE", message);
  }
  const listed = declarations.filter((declaration) => !declaration.local);
  if (!symbol) {
    const outline = selectOutline(document, listed);
    outline.notices.push(...describeErrors(declarations));
    if (listed.length === 0) outline.notices.push("No declarations. Read it without outline.");
    return outline;
  }
  const inner = asOutline
    ? findSymbol(declarations, symbol).flatMap((each) => listInside(listed, each))
    : [];
  if (inner.length > 1) return selectOutline(document, inner);

  // A heading may hold a comma, so the whole is tried first.
  const names = findSymbol(declarations, symbol).length ? [symbol] : splitSymbols(symbol);
  const selection: Omit<Selection, "view"> = { lines: [], notices: [] };
  const bodies = new Set<number>();
  for (const name of names.slice(0, MAX_SYMBOLS)) {
    const matches = findSymbol(declarations, name);
    const { ranges = [], candidates = [], notice } = matches.length
      ? showMatches(matches, name)
      : showClosest(document, declarations, name);
    for (const [first, last] of ranges) {
      for (let line = first; line <= last; line++) bodies.add(line);
    }
    selection.lines.push(...selectCandidates(candidates).lines);
    if (notice) selection.notices.push(notice);
    const isSure = matches.length === 1 && !matches[0].misread;
    if (!isSure) selection.notices.push(...describeErrors(declarations));
  }
  if (bodies.size + selection.lines.length === 0) {
    const [container] = symbol.split(/\.|::/);
    const members = declarations.filter(({ path }) => path[0] === container.trim());
    const outline = selectOutline(document, members.length ? members : listed);
    if (outline.lines.length === 0) {
      return { ...outline, notices: [...selection.notices, "No declarations. Use grep."] };
    }
    const substitute = `the outline${members.length ? ` of ${container}` : ""}`;
    return { ...outline, substitute, notices: [...selection.notices, ...outline.notices] };
  }
  return {
    view: bodies.size ? "symbol" : "candidates",
    lines: [...selection.lines, ...bodies],
    notices: selection.notices,
  };
}

/** What is shown for one name. */
interface Found {
  /** Lines to show whole. */
  ranges?: [first: number, last: number][];
  /** Declarations to show by one row each. */
  candidates?: Declaration[];
  notice?: string;
}

function showMatches(matches: Declaration[], name: string): Found {
  const notice = `${name} is ambiguous. Send one of the names shown, or offset and limit.`;
  return isOneSymbol(matches) ? { ranges: rangesOf(matches) } : { candidates: matches, notice };
}

function rangesOf(declarations: readonly Declaration[]): Found["ranges"] {
  return declarations.map(({ commentLine, endLine }) => [commentLine, endLine]);
}

/** What was probably meant by a name that the file does not declare. */
function showClosest(
  document: Document,
  declarations: readonly Declaration[],
  name: string,
): Found {
  const none = `No symbol ${name.slice(0, 100)}.`;
  const mentions = findMentions(document.lines, name);
  const close = findCloseSymbols(declarations, name);
  const hasSameName = close[0]?.name === namesIn(name).at(-1);
  if (mentions.length && !hasSameName) {
    const ranges = mentions.map((line) => findBlock(document.lines, line));
    return { ranges, notice: `${none} The name stands in line ${mentions.join(", ")}.` };
  }
  if (close.length === 0) return { notice: none };
  return isOneSymbol(close)
    ? { ranges: rangesOf(close), notice: `${none} The closest is ${nameOf(close[0])}.` }
    : { candidates: close.slice(0, MAX_SYMBOLS), notice: `${none} These are the closest.` };
}

/** A row for each declaration that an ambiguous symbol may mean, with its whole name. */
export function selectCandidates(matches: readonly Declaration[]): Selection {
  const lines = matches.map((match) => ({
    line: match.line,
    through: match.endLine,
    ...match.path.length > 1 && { note: nameOf(match) },
  }));
  return { view: "candidates", lines, notices: [] };
}

/** A declaration and those inside it. */
function listInside(declarations: readonly Declaration[], outer: Declaration): Declaration[] {
  return declarations.filter(({ line }) => outer.line <= line && line <= outer.endLine);
}

/** A declaration's name with those of its containers, such as `Cart.total`. */
export function nameOf(declaration: Declaration): string {
  return declaration.path.join(".");
}

/** Overloads, and a getter with its setter, are one symbol. */
function isOneSymbol(matches: readonly Declaration[]): boolean {
  return matches.length <= MAX_SYMBOLS &&
    matches.every((match) => nameOf(match) === nameOf(matches[0]));
}

/** The declarations whose whole path is the symbol or, failing that, ends in it. */
export function findSymbol(declarations: readonly Declaration[], symbol: string): Declaration[] {
  const normalize = (name: string) => name.trim().replace(/^#+ /, "").replaceAll("::", ".");
  const wanted = normalize(symbol).replace(/\(\)$/, "");
  const names = declarations.map(({ path }) => normalize(path.join(".")).replace(/\(\)$/, ""));
  const whole = declarations.filter((_, index) => names[index] === wanted);
  if (whole.length) return whole;
  return declarations.filter((_, index) => names[index].endsWith(`.${wanted}`));
}
