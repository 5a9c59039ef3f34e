/** A pattern that asks for less than another, and what the other may have overlooked. */
export interface Loosened {
  readonly pattern: string;
  readonly cause: string;
}

/** `void run`, `class $C`: two words or more, as only a declaration starts. */
const DECLARATION = /^(?:\$\$\$\w* +)?((?:[\w$<>[\]*&]+ +)+[\w$*&]+)( *\()?/;
const STATEMENT =
  /^(return|throw|raise|new|await|yield|import|from|delete|not|else|case|go|defer)\b/;
/** `db.users.find(`, up to the arguments. */
const CALLEE = /^[\w$.:>!-]+(?=\()/;

/**
 * The looser patterns that whoever wrote `pattern` may have meant, the closest first.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 *
 * assert.deepEqual(loosen("a.log($A)").map(({ pattern }) => pattern), ["a.log($$$)"]);
 * ```
 */
export function loosen(pattern: string): Loosened[] {
  const looser: Loosened[] = [];
  const requoted = pattern.replace(/["']/g, (quote) => quote === '"' ? "'" : '"');
  looser.push({ pattern: requoted, cause: "The kind of quotes must agree" });

  const [, head, parenthesis] = DECLARATION.exec(pattern) ?? [];
  if (head && !STATEMENT.test(head)) {
    const cause = "A pattern must cover any modifiers, types and parameters, or leave them open";
    const open = parenthesis ? `${head}($$$)` : head;
    const tries = [`$$$ ${pattern.replace(/^\$\$\$\w* +/, "")}`, open, `$$$ ${open}`];
    // `const $A` would match, but says nothing of `const $A = f()`.
    const hasValue = !parenthesis && /^[^{\n]*=/.test(pattern);
    for (const each of hasValue ? tries.slice(0, 1) : tries) looser.push({ pattern: each, cause });
  }

  const callee = CALLEE.exec(pattern)?.[0];
  if (callee && /(?<![$\w])[a-zA-Z]/.test(callee) && /\);?$/.test(pattern)) {
    looser.push({ pattern: `${callee}($$$)`, cause: "The calls have other arguments" });
    if (/^\w+$/.test(callee)) {
      looser.push({ pattern: `$OBJECT.${pattern}`, cause: "It is called as a method" });
    }
  }
  return looser.filter((each, at) =>
    each.pattern !== pattern && looser.findIndex((other) => other.pattern === each.pattern) === at
  );
}
