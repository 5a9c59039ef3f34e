import { around, Objection, type Resolver } from "../../anchors/resolve.ts";
import type { Declaration } from "../../hooks.ts";
import { nameSome } from "../../name_some.ts";
import { findCloseSymbols } from "../../read/close_symbols.ts";
import { findSymbol, nameOf } from "../../read/declarations.ts";
import { describeErrors } from "../../read/outline.ts";
import type { Document } from "../../text/document.ts";
import { depthOf } from "./blank_lines.ts";
import { PREAMBLE } from "./folded_rows.ts";
import type { Outlines } from "./outlines.ts";
import type { LineRange } from "./plan.ts";
import type { LineEdit, Selection } from "./request.ts";

/** Declarations named in a refusal. */
const MAX_NAMED = 20;

/**
 * Finds the lines that an edit selects.
 *
 * @throws {Objection} Unless the selection names one stretch of lines beyond doubt.
 */
export async function selectLines(
  outlines: Outlines,
  resolver: Resolver,
  { anchor, end, symbol }: Selection,
): Promise<LineRange> {
  if (anchor) return resolver.range(anchor, end);
  if (!symbol) {
    throw new Objection("E_BAD_REQUEST", "anchor is missing. Copy one from a row.", around(1));
  }
  const { document } = resolver;
  const declarations = await outlines.of(document);
  if (declarations) return linesOfSymbol(document, declarations, symbol);
  const message = `symbol does not work in ${document.displayPath}: its language is unknown or ` +
    "switched off. Use anchor and end.";
  throw new Objection("E_NO_OUTLINE", message);
}

/**
 * One name may stand for several declarations: a struct and its impl blocks, overloads, or a getter
 * and its setter. An edit of the symbol removes them all.
 *
 * @returns What to say of that, if the edit deletes several.
 * @throws {Objection} If new text declares the name less often, and so was probably meant for one.
 */
export async function judgeNamesakes(
  outlines: Outlines,
  document: Document,
  symbol: string,
  { op, lines }: LineEdit,
): Promise<string | undefined> {
  const matches = findSymbol(await outlines.orNone(document), symbol);
  if (matches.length < 2) return undefined;
  const parts = matches.map(({ kind, line }) => `${kind} at ${line}`);
  const several = `${matches.length} declarations (${nameSome(parts, MAX_NAMED)})`;
  if (op === "delete") return `${symbol} was ${several}.`;

  const code = lines.filter((line) => line.trim());
  const depth = code.reduce((least, line) => Math.min(least, depthOf(line)), Infinity);
  const headers = code.filter((line) =>
    depthOf(line) === depth && !PREAMBLE.test(line) && line.includes(matches[0].name)
  );
  if (headers.length >= matches.length) return undefined;
  const message = `${symbol} is ${several}, and the new text has fewer. ` +
    "Send anchor and end for what you replace.";
  throw new Objection("E_AMBIGUOUS", message, ends(matches));
}

/** The lines from which a refusal's reader can take anchors for these declarations. */
function ends(declarations: readonly Declaration[]): number[] {
  return declarations.slice(0, MAX_NAMED)
    .flatMap(({ commentLine, line, endLine }) => [commentLine, line, endLine]);
}

function linesOfSymbol(document: Document, all: Declaration[], symbol: string): LineRange {
  const matches = findSymbol(all, symbol);
  if (matches.length === 0) {
    const outline = all.filter(({ local }) => !local);
    const members = outline.filter(({ path }) => path[0] === symbol.split(/\.|::/)[0]);
    const outermost = outline.filter(({ depth }) => !depth);
    const offered = [findCloseSymbols(all, symbol), members].find((some) => some.length) ??
      outermost;
    const names = [...new Set(offered.map(nameOf))];
    const message = `${document.displayPath} has no symbol ${symbol.slice(0, 100)}. ` +
      (names.length ? `It has ${nameSome(names, MAX_NAMED)}.` : "Use anchor and end.");
    throw new Objection("E_NO_MATCH", [message, ...describeErrors(all)].join(" "));
  }

  if (matches.some(({ misread }) => misread)) {
    const message = `The code of ${symbol} does not parse, so its lines are in doubt. ` +
      "Use anchor and end.";
    throw new Objection("E_AMBIGUOUS", message, ends(matches));
  }

  // Overloads, or a getter and its setter, are one symbol where nothing stands between them.
  const isOne = matches.slice(1).every((match, index) =>
    nameOf(match) === nameOf(matches[0]) &&
    document.lines.slice(
      matches[index].endLine + 1,
      Math.max(0, match.commentLine - matches[index].endLine - 1),
    )
      .every((line) => line.trim() === "")
  );
  if (!isOne) {
    const names = nameSome(
      matches.map((match) => `${nameOf(match)} (line ${match.line})`),
      MAX_NAMED,
    );
    const isOneName = matches.every((match) => nameOf(match) === nameOf(matches[0]));
    const remedy = isOneName ? "anchor and end for each one meant" : "a fuller name";
    const message = `${symbol} may be ${names}. Send ${remedy}.`;
    throw new Objection("E_AMBIGUOUS", message, ends(matches));
  }

  const [{ commentLine: first, depth }, { endLine: last }] = [matches[0], matches.at(-1)!];
  const own = new Set(matches);
  const neighbour = all.find((other) =>
    !own.has(other) && other.depth <= depth && other.line <= last &&
    (other.depth < depth ? other.line : other.endLine) >= first
  );
  if (!neighbour && !matches.some(({ entangled }) => entangled)) return [first, last];
  const shared = neighbour
    ? `a line with ${nameOf(neighbour)}`
    : "a statement or line with other code";
  const message = `${symbol} shares ${shared}. Use anchors or old_string.`;
  throw new Objection("E_AMBIGUOUS", message, ends(matches));
}
