/**
 * A second look at the declarations of a text that did not parse cleanly. To get past an error, the
 * parser may end one early, or let it swallow hundreds of its neighbours' lines.
 *
 * @module
 */
import type { Declaration } from "../../hooks.ts";
import { closesBlock, findBlockEnd } from "../../text/block_end.ts";
import type { Lines } from "../../text/lines.ts";
import type { FlatTree } from "../parser/flat_tree.ts";

/** Lines by which a declaration's code may begin above its name, for types and annotations. */
const MAX_LEAD = 20;
/** The end of a statement, or the start of a body. Neither stands above a declaration's name. */
const BOUNDARY = /[;{}]\s*$/;
/** A macro on a line of its own. It may be an attribute of what follows, or a declaration itself. */
const BARE_MACRO = /^\s*[A-Z_][A-Z\d_]*\(.*\)\s*$/;
/** The head of a function's definition, with its indentation and name. */
const FUNCTION_HEAD = /^([ \t]*)(?=\w)[^(;=\n]{0,200}?\b(\w+) ?\([^;\n]*$/gm;

/** Checks declarations against the indentation of one text. */
export class SecondLook {
  readonly #lines: Lines;
  /** For each line, how many lines up to it hold an error. */
  readonly #errorsUpTo: Uint32Array;
  /** By first line. A minified line can hold thousands of declarations. */
  readonly #blockEnds = new Map<number, number>();

  constructor(lines: Lines, errors: FlatTree["errors"]) {
    this.#lines = lines;
    const counts = new Uint32Array(lines.count + 2);
    for (const { start, end } of errors) counts.fill(1, lines.lineAt(start), lines.lineAt(end) + 1);
    for (let line = 1; line < counts.length; line++) counts[line] += counts[line - 1];
    this.#errorsUpTo = counts;
  }

  /**
   * The declaration, with the lines that its indentation gives if they differ from the parser's.
   *
   * @param firstLine Where its code begins, below any comment.
   */
  correct(declaration: Declaration, firstLine: number): Declaration {
    const { endLine, kind } = declaration;
    // In `struct {…} a;` the name comes last.
    const line = closesBlock(this.#lines.at(declaration.line)) ? firstLine : declaration.line;
    const hasErrors = this.#errorsUpTo[endLine] > this.#errorsUpTo[firstLine - 1];
    if (firstLine > 1 && BARE_MACRO.test(this.#lines.at(firstLine - 1))) {
      declaration = { ...declaration, misread: true };
    }
    let next = endLine + 1;
    while (kind !== "macro" && this.#isConditional(next)) next++;
    const goesOn = this.#depth(next) > this.#depth(line);
    if (!hasErrors && !goesOn) return declaration;

    const isClosed = !goesOn && this.#depth(endLine) === this.#depth(line);
    const blockEnd = Math.min(this.#blockEnd(line), isClosed ? endLine : Infinity);
    const startsEarly = line - firstLine > MAX_LEAD ||
      this.#lines.slice(firstLine, line - firstLine).some((text) => BOUNDARY.test(text));
    if (!startsEarly && blockEnd === endLine) return { ...declaration, hasErrors };
    // The inside of a namespace is often not indented.
    if (kind === "namespace") return { ...declaration, hasErrors, misread: true };
    const commentLine = startsEarly ? line : declaration.commentLine;
    return { ...declaration, commentLine, endLine: blockEnd, hasErrors, misread: true };
  }

  /** Marks each function that has a namesake, such as its body or an overload, which went unread. */
  doubtNamesakes(declarations: Declaration[]): Declaration[] {
    const declared = new Set(declarations.map(({ line }) => line));
    const lost = new Set<string>();
    for (const { index, 1: margin, 2: name } of this.#lines.text.matchAll(FUNCTION_HEAD)) {
      if (!declared.has(this.#lines.lineAt(index))) lost.add(`${margin.length} ${name}`);
    }
    return declarations.map((declaration) => {
      const { name, line, endLine } = declaration;
      const hasLost = lost.has(`${this.#depth(line)} ${name}`) &&
        BOUNDARY.test(this.#lines.at(endLine));
      return hasLost ? { ...declaration, misread: true } : declaration;
    });
  }

  #isConditional(line: number): boolean {
    return line <= this.#lines.count && /^#\s*(if|el|endif)/.test(this.#lines.at(line));
  }

  /** A line's indentation, or -1 if it is blank or past the end. */
  #depth(line: number): number {
    return line > this.#lines.count ? -1 : this.#lines.at(line).search(/\S/);
  }

  #blockEnd(line: number): number {
    if (!this.#blockEnds.has(line)) this.#blockEnds.set(line, findBlockEnd(this.#lines, line));
    return this.#blockEnds.get(line)!;
  }
}
