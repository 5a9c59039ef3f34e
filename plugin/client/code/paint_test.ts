import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { changesOnlyEndings, diffLines, withProblems } from "./line.ts";
import { painter } from "./paint.ts";

const textOf = (spans) => spans.flatMap(({ tokens }) => tokens.map(({ text }) => text)).join("");
const diff = (...lines) => diffLines([{ oldLine: 1, newLine: 1, lines }]);

function marked(lines) {
  const paint = painter(lines, "a.ts");
  return lines.map((_, at) => paint(at).filter((s) => s.isMarked).map((span) => textOf([span])));
}

function coloured(lines, path, colour) {
  const paint = painter(lines, path);
  return lines.flatMap((_, at) => paint(at)).flatMap(({ tokens }) => tokens)
    .filter((token) => token.colour === colour).map(({ text }) => text);
}

test("painter() never changes a line's text", () => {
  const piece = fc.constantFrom(..."a1 \t\r\"'`\\/*#<>{}()$中😀", "/*", "${", "<a>", "</", "if");
  const line = fc.record({
    text: fc.string({ unit: piece, maxLength: 20 }),
    kind: fc.constantFrom(undefined, "added", "removed"),
    marks: fc.array(fc.tuple(fc.integer({ min: -2, max: 30 }), fc.nat(30)), { maxLength: 3 }),
  });
  const type = fc.constantFrom(..."tsx py rs rb php sh css json yml toml md txt".split(" "));
  fc.assert(
    fc.property(fc.array(line, { maxLength: 8 }), type, (lines, type) => {
      const paint = painter(lines, `a.${type}`);
      lines.forEach(({ text }, index) => assert.equal(textOf(paint(index)), text));
    }),
    { seed: 7, numRuns: 2000 },
  );
});

test("painter() marks the words that changed", () => {
  assert.deepEqual(marked(diff("-let total = 1;", "+let sum = 1;")), [["total"], ["sum"]]);
  assert.deepEqual(marked(diff("-今天天气很好", "+今天天气不好")), [["很"], ["不"]]);
  assert.deepEqual(marked(diff("-call(a, b);", "+first();", "+call(a, c);")), [["b"], [], ["c"]]);
  assert.deepEqual(marked(diff("-something", "+quite other")), [[], []]);
  const long = (word) => "a".repeat(100) + word + "b".repeat(400);
  assert.deepEqual(marked(diff(`-${long("OLD")}`, `+${long("NEW")}`)), [["OLD"], ["NEW"]]);
});

test("painter() marks a match across colours as one", () => {
  assert.deepEqual(marked([{ line: 1, text: 'f("😀", 2)', marks: [[0, 6]] }]), [['f("😀"']]);
});

test("painter() colours each side of a diff, and each hit, by itself", () => {
  const lines = diff("-/* open", "+return;", " let a;");
  assert.deepEqual(coloured(lines.slice(1), "a.ts", "keyword"), ["return", "let"]);
  assert.equal(painter(lines, "a.ts")(1)[0].tokens[0].colour, "keyword");
  const hits = [{ line: 1, text: "/* open" }, { line: 9, text: "return;" }];
  assert.deepEqual(coloured(hits, "a.ts", "keyword"), ["return"]);
});

test("painter() sees that an excerpt starts inside a comment", () => {
  const lines = [{ line: 5, text: " * if it's so" }, { line: 6, text: " */ let a;" }];
  assert.deepEqual(coloured(lines, "a.ts", "keyword"), ["let"]);
});

test("painter() starts afresh in a file that is dense with openers", () => {
  const texts = ["/*", ...Array(8).fill("<".repeat(500)), "return;"];
  const lines = texts.map((text, index) => ({ line: index + 1, text }));
  assert.deepEqual(coloured(lines, "a.ts", "keyword"), ["return"]);
});

test("withProblems() puts each message at its line, in order", () => {
  const hunks = [10, 30].map((line) => ({ oldLine: line, newLine: line, lines: ["-a", "+b"] }));
  const problems = [2, 10, 20, 40].map((line) => ({ line, text: "x", note: `at ${line}` }));
  const lines = withProblems(diffLines(hunks), problems).filter(({ line }) => line);
  assert.deepEqual(lines.map(({ line, note }) => [line, note]), [
    [2, "at 2"],
    [10, "at 10"],
    [20, "at 20"],
    [30, undefined],
    [40, "at 40"],
  ]);
});

test("changesOnlyEndings() holds for the whole of a diff whose texts stay in place", () => {
  assert.ok(changesOnlyEndings(diff("-a", "-b", "+a", "+b"), { added: 2, removed: 2 }));
  assert.ok(!changesOnlyEndings(diff("-a", "+a"), { added: 2, removed: 2 }));
  assert.ok(!changesOnlyEndings(diff("-a", " b", "+a"), { added: 1, removed: 1 }));
});
