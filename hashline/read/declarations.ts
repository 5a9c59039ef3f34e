import { lineRange, type Wanted } from "../anchors/show.ts";
import type { Call } from "../call.ts";
import { Refusal } from "../errors.ts";
import type { Declaration } from "../hooks.ts";
import type { ReadResult } from "../results.ts";
import type { Document } from "../text/document.ts";

/** The lines that a read shows, in ascending order. */
export interface Selection {
  view: ReadResult["view"];
  lines: Wanted[];
  notices: string[];
}

/** Chooses the lines of a file's outline, or of the declaration that `symbol` names. */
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

  const matches = findSymbol(declarations, symbol);
  if (matches.length === 0) {
    return {
      view: "outline",
      lines: outline,
      notices: [`No symbol ${symbol}; this is the outline.`],
    };
  }
  // Overloads, and a getter with its setter, are one symbol.
  const name = (declaration: Declaration) => declaration.path.join(".");
  if (matches.every((match) => name(match) === name(matches[0])) && matches.length <= 20) {
    const lines = new Set(matches.flatMap((match) => lineRange(match.commentLine, match.endLine)));
    return { view: "symbol", lines: [...lines].sort((a, b) => a - b), notices: [] };
  }
  return {
    view: "candidates",
    lines: matches.map((match) => ({
      line: match.line,
      through: match.endLine,
      note: name(match),
    })),
    notices: [`${symbol} is ambiguous. Send one of these names, or offset and limit.`],
  };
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
