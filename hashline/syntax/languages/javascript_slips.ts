/**
 * The usual slips in JavaScript and TypeScript that their grammars let through.
 *
 * @module
 */
import type { Node } from "web-tree-sitter";
import type { Report } from "./definition.ts";

/** Curly quotes, full-width commas and their like, which the grammars take for letters. */
const FOREIGN_PUNCTUATION = /(?![\p{ID_Continue}\0-\x7f])[\p{P}\p{S}]/gu;
/** What must be `async` for an `await` in it. A class's field cannot be. */
const SCOPE =
  /^(arrow_function|(method|field|public_field)_definition|(generator_)?function(_declaration|_expression)?)$/;

/** Reports punctuation inside a name, and `await` in a function that is not `async`. */
export function findSlips(root: Node, text: string, report: Report): void {
  const punctuation = new RegExp(FOREIGN_PUNCTUATION);
  for (let found; (found = punctuation.exec(text));) {
    const node = root.descendantForIndex(found.index, found.index + 1)!;
    if (node.type.endsWith("identifier")) report(node, `unexpected \`${found[0]}\``);
    // The rest of a string or comment needs no look.
    if (node.childCount === 0) {
      punctuation.lastIndex = Math.max(punctuation.lastIndex, node.endIndex);
    }
  }

  for (const node of text.includes("await") ? root.descendantsOfType("await") : []) {
    let outer = node.parent;
    while (outer && !SCOPE.test(outer.type)) outer = outer.parent;
    const body = outer?.childForFieldName("body") ?? outer?.childForFieldName("value");
    // A computed key or a decorator stands outside its method or field.
    if (!outer || !body || node.startIndex < body.startIndex) continue;
    if (!outer.children.some(({ type }) => type === "async")) {
      report(node, "`await` outside an async function");
    }
  }
}
