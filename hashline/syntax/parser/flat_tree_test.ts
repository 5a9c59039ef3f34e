import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { test } from "node:test";
import fc from "fast-check";
import { Languages } from "../languages/languages.ts";
import { FlatTree } from "./flat_tree.ts";
import { loadGrammar } from "./load_grammar.ts";

test("FlatTree.nodesHolding() gives the nodes that a look at every node would", async () => {
  for (const name of ["orders.ts", "inventory.py", "report.rb"]) {
    const sample = readFileSync(new URL(`../testdata/${name}.txt`, import.meta.url), "utf8");
    const grammar = await loadGrammar(new Languages().detect(name), () => false);
    const place = fc.nat(sample.length);
    fc.assert(
      fc.property(place, fc.nat(4), place, fc.nat(9), (start, length, damaged, lost) => {
        const piece = sample.slice(start, start + length);
        const text = sample.slice(0, damaged) + sample.slice(damaged + lost);
        const parsed = grammar.parse(text);
        const tree = new FlatTree(grammar.flatten(parsed), grammar.vocabulary, text);
        parsed.delete();
        const all = Array.from({ length: tree.size }, (_, node) => node);
        const expected = all.filter((node) => tree.textOf(node).includes(piece));
        assert.deepEqual(tree.nodesHolding(piece), expected);
      }),
      { seed: 1, numRuns: 100 },
    );
  }
});

test("FlatTree.nodesOfKind() leaves out the root, and nodes without text", async () => {
  const grammar = await loadGrammar(new Languages().named("javascript"), () => false);
  const text = "if (a { b }";
  const parsed = grammar.parse(text);
  const tree = new FlatTree(grammar.flatten(parsed), grammar.vocabulary, text);
  parsed.delete();
  assert.ok(tree.kinds.length > tree.size, "the parser supplied no bracket");
  assert.equal(tree.nodesOfKind(() => true).length, tree.size - 1);
  const names = tree.nodesOfKind((kind) => kind === "identifier");
  assert.deepEqual(names.map((node) => tree.textOf(node)), ["a", "b"]);
});
