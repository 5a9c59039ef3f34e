import assert from "node:assert/strict";
import { readdirSync, readFileSync } from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { hasGrammar, Languages } from "../languages/languages.ts";
import { loadGrammar } from "./load_grammar.ts";

/** Each node that has text, as tree-sitter's own cursor tells it. */
function walk(cursor, errorKind, rows = []) {
  const { startIndex, endIndex, nodeTypeId, currentFieldId } = cursor;
  if (startIndex === endIndex && rows.length > 0) return rows;
  const row = [Math.min(nodeTypeId, errorKind), currentFieldId, startIndex, endIndex];
  rows.push(row);
  if (cursor.gotoFirstChild()) {
    do walk(cursor, errorKind, rows); while (cursor.gotoNextSibling());
    cursor.gotoParent();
  }
  row.push(rows.length);
  return rows;
}

const folder = new URL("../testdata/", import.meta.url);
const languages = new Languages();

for (const language of languages.all.filter(hasGrammar)) {
  test(`flatten() agrees with the cursor on whole and broken ${language.name}`, async () => {
    const name = readdirSync(folder)
      .find((each) => languages.detect(each.replace(/\.txt$/, "")) === language);
    const sample = readFileSync(new URL(name, folder), "utf8");
    const grammar = await loadGrammar(language, () => false);
    function compare(text) {
      const tree = grammar.parse(text);
      const { kinds, fields, starts, ends, next } = grammar.flatten(tree);
      const rows = Array.from(
        { length: next[0] },
        (_, node) => [kinds[node], fields[node], starts[node], ends[node], next[node]],
      );
      assert.deepEqual(rows, walk(tree.walk(), tree.language.nodeTypeCount));
      tree.delete();
    }
    for (const text of ["", "\n", sample]) compare(text);
    const damage = fc.constantFrom("", "(", "}", '"', "🧾", "/* a */", "\r\n", " ".repeat(300));
    fc.assert(
      fc.property(
        fc.nat(sample.length),
        fc.nat(20),
        damage,
        (at, lost, added) => compare(sample.slice(0, at) + added + sample.slice(at + lost)),
      ),
      { seed: 1, numRuns: 20 },
    );
  });
}
