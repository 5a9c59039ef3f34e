/**
 * What it takes to parse a fragment of each language. A pattern is seldom a whole program: Go
 * reads `fmt.Println(x)` at the top of a file as a conversion, and C reads `free(p)` as a type.
 *
 * @module
 */

/** Code to put around a pattern. */
export interface Context {
  /** The surrounding code, with `…` where the pattern goes. */
  readonly code: string;
  /** Patterns to try here even though an earlier context accepted them. */
  readonly also?: RegExp;
  /** If given, no other patterns are tried here. */
  readonly only?: RegExp;
}

/** How patterns are parsed in one language. */
export interface Dialect {
  /** Tried in order. */
  readonly contexts: readonly Context[];
  /** Stand-ins for a metavariable where a plain name cannot go, with `…` for the name. */
  readonly spellings: readonly string[];
  /** A second reading for each metavariable that follows `after`. */
  readonly variant?: { readonly after: RegExp; readonly spelling: string };
}

/** `class $A`, `if ($A)`: whole as far as it goes, but without its body. */
export const HEADER = /[\w$)\]>]$/;
/** A header that starts with a keyword, which a grammar may also take for a name. */
export const KEYWORD_HEADER =
  /^(\w+\s+)*(class|interface|struct|enum|function|if|for|foreach|while|switch)\b/;
/** `int $X`, `private static $T $N`: starts with two words, the first no statement keyword. */
export const DECLARATION =
  /^(?!(return|throw|new|delete|await|else)\b)[\w$:.<>,[\]?]+(?! [*&] )[\s*&]+[\w$~@]/;
/** `User`: one name, and no metavariable. */
export const NAME = /^[\p{L}_][\p{L}\p{N}_]*$/u;
/** `User`, `db.User`, `Map<$K, $V>`, `$T[]`: it may be a value, but may be a type too. */
export const TYPE = /^[\p{L}_][\p{L}\p{N}_$.:]*$|^[\w$.:]+<.*>$|\[\]$/su;
/** `timeout: $N` */
export const KEYED = /^[\w$"'-]+\??\s*:(?!:)/;
/** `void $F($$$)`: a function without its body. */
export const HEADLESS_DECLARATION = new RegExp(`(?=${DECLARATION.source})[^=]*\\)$`);

/** Where the clauses of languages with braces can stand. */
export const CLAUSES: readonly Context[] = [
  { code: "try {} …", only: /^(catch|finally)\b/ },
  { code: "if (_) {} …", only: /^else\b/ },
  { code: "switch (_) {\n…\n}", only: /^(case|default)\b/ },
];

/** Puts each of `contexts` at the `…` of `outer`. */
export function inside(outer: string, contexts: readonly Context[]): Context[] {
  return contexts.map((context) => ({ ...context, code: outer.replace("…", context.code) }));
}
