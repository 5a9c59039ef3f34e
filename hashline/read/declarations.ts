import { lineOf, type Wanted } from "../anchors/show.ts";
import type { Call } from "../call.ts";
import { Refusal } from "../errors.ts";
import type { Declaration } from "../hooks.ts";
import type { ReadResult } from "../results.ts";
import type { Document } from "../text/document.ts";

/** Names in one request, and declarations under one name. */
const MAX_SYMBOLS = 50;

/** The lines that a read shows, in ascending order. */
export interface Selection {
  view: ReadResult["view"];
  lines: Wanted[];
  notices: string[];
}

/** Chooses the lines of a file's outline, or of the declarations that `symbol` names. */
export async function selectDeclarations(
  call: Call,
  document: Document,
  symbol: string | undefined,
): Promise<Selection> {
  const declarations = await call.outliner?.(document, call.signal);
  if (!declarations) {
    const message = `There is no outline for ${document.displayPath}: its language is unknown or ` +
      "switched off. Use grep, or read with offset and limit.";
    throw new Refusal("E_NO_OUTLINE", message);
  }
  const outline = toRows(declarations.filter((declaration) => !declaration.local));
  if (!symbol) {
    const notices = outline.length ? [] : ["No declarations. Read it without outline."];
    return { view: "outline", lines: outline, notices };
  }

  // A heading may hold a comma, so the whole is tried first.
  const names = findSymbol(declarations, symbol).length ? [symbol] : symbol.split(",");
  const selection: Omit<Selection, "view"> = { lines: [], notices: [] };
  const bodies = new Set<number>();
  for (const name of names.map((name) => name.trim()).filter(Boolean).slice(0, MAX_SYMBOLS)) {
    const matches = findSymbol(declarations, name);
    if (matches.length === 0) selection.notices.push(`No symbol ${name.slice(0, 100)}.`);
    else if (isOneSymbol(matches)) {
      for (const { commentLine, endLine } of matches) {
        for (let line = commentLine; line <= endLine; line++) bodies.add(line);
      }
    } else {
      selection.notices.push(
        `${name} is ambiguous. Send one of the names shown, or offset and limit.`,
      );
      selection.lines.push(
        ...matches.map((match) => ({
          line: match.line,
          through: match.endLine,
          note: nameOf(match),
        })),
      );
    }
  }
  if (bodies.size + selection.lines.length === 0) {
    const [container] = symbol.split(/\.|::/);
    const members = declarations.filter(({ path }) => path[0] === container.trim());
    return {
      view: "outline",
      lines: members.length ? toRows(members) : outline,
      notices: [
        ...selection.notices,
        `This is the outline${members.length ? ` of ${container}` : ""}.`,
      ],
    };
  }
  const lines = [...selection.lines.filter((each) => !bodies.has(lineOf(each))), ...bodies];
  return {
    view: bodies.size ? "symbol" : "candidates",
    lines: lines.sort((a, b) => lineOf(a) - lineOf(b)),
    notices: selection.notices,
  };
}

function nameOf(declaration: Declaration): string {
  return declaration.path.join(".");
}

/** Overloads, and a getter with its setter, are one symbol. */
function isOneSymbol(matches: readonly Declaration[]): boolean {
  return matches.length <= MAX_SYMBOLS &&
    matches.every((match) => nameOf(match) === nameOf(matches[0]));
}

function toRows(declarations: readonly Declaration[]): Wanted[] {
  return declarations.map(({ line, endLine }) => ({ line, through: endLine }))
    .sort((a, b) => a.line - b.line);
}

/** The declarations whose whole path is the symbol or, failing that, ends in it. */
function findSymbol(declarations: readonly Declaration[], symbol: string): Declaration[] {
  const normalize = (name: string) => name.trim().replace(/^#+ /, "").replaceAll("::", ".");
  const wanted = normalize(symbol).replace(/\(\)$/, "");
  const names = declarations.map(({ path }) => normalize(path.join(".")).replace(/\(\)$/, ""));
  const whole = declarations.filter((_, index) => names[index] === wanted);
  if (whole.length) return whole;
  return declarations.filter((_, index) => names[index].endsWith(`.${wanted}`));
}
