/**
 * Checks the fixer against GFM parsers that share no code with it: comrak, which installs from
 * npm, and GitHub's own cmark-gfm where that is on PATH. To include the 700 examples of the GFM
 * specification and its extensions, set `GFM_EXAMPLES` to the path of a JSON array of their
 * `{ markdown }` objects.
 */

import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import process from "node:process";
import { test } from "node:test";
import { markdownToHTML } from "comrak";
import fc from "fast-check";
import { fixTables } from "./mod.ts";

const SEED = 20_270_102;
const EXTENSIONS = ["table", "footnotes", "tasklist"];

function comrak(markdown: string): string {
  const extension = Object.fromEntries(EXTENSIONS.map((name) => [name, true]));
  return markdownToHTML(markdown, { extension, render: { unsafe: true } });
}

function cmarkGfm(input: string): string {
  const args = ["--unsafe", ...EXTENSIONS.flatMap((name) => ["-e", name])];
  const { status, stdout } = spawnSync("cmark-gfm", args, { input, encoding: "utf8" });
  assert.equal(status, 0);
  return stdout;
}

/** Declares a test, or says aloud why it cannot run. */
function testUnless(missing: string | undefined, name: string, body: () => void) {
  test(missing ? `${name} (skipped: ${missing})` : name, { skip: missing !== undefined }, body);
}

const noCmark = spawnSync("cmark-gfm", ["--version"]).error && "cmark-gfm is not on PATH";
const noExamples = process.env.GFM_EXAMPLES ? undefined : "GFM_EXAMPLES is not set";

/** Each container's prefix on its first line, and on the others. */
const CONTAINERS = [
  ["> ", "> "],
  [">", ">"],
  [" >\t", ">\t"],
  ["- ", "  "],
  ["-\t", "\t"],
  [" *   ", "     "],
  ["1. ", "   "],
  ["10) ", "    "],
  ["[^]: ", "    "],
];

// deno-fmt-ignore
const OTHER_LINES = [
  "", "", "", "  ", "text", "a | b", "---", "===", "- | -", "***", "# h | x", "```", "~~~", "````",
  "<div>", "</div>", "<!-- c -->", "<!--", "-->", "<span>", "<pre>", "</pre>", "[a]: b", "[a]:",
  "'t'", "    x", "\tx", "|", "||", "-", "1.", "2. x", "- x", "> q", ">", ":-:", "|a|", "$$",
  "{% x | y %}", "- [ ] a | b",
];

const cell = fc.constantFrom(
  "a",
  "word",
  "",
  "東京",
  "`x`",
  "a\\|b",
  "c\\",
  "-",
  "*e*",
  "<b>",
  "# x",
);
const delimiterCell = fc.constantFrom("-", "----", ":-", "-:", ":-:");
const usually = <T>(usual: T, ...rare: T[]) =>
  fc.oneof({ arbitrary: fc.constant(usual), weight: 15 }, fc.constantFrom(...rare));

function row(cells: fc.Arbitrary<string>, length: fc.Arbitrary<number>) {
  return fc.tuple(
    fc.constantFrom("|", "| ", ""),
    length.chain((count) => fc.array(cells, { minLength: count, maxLength: count })),
    fc.constantFrom("|", " | ", "\t|"),
    fc.constantFrom("|", " | ", ""),
  ).map(([open, texts, separator, close]) => open + texts.join(separator) + close);
}

const table = fc.integer({ min: 1, max: 3 }).chain((columns) =>
  fc.tuple(
    row(cell, fc.constant(columns)),
    row(delimiterCell, usually(columns, columns + 1)),
    fc.array(row(cell, usually(columns, 1, 4)), { maxLength: 3 }),
  )
).map((rows) => rows.flat());

/** Tables and other blocks in nested containers, with some prefixes missing or misplaced. */
const { blocks } = fc.letrec<{ blocks: string[]; container: string[] }>((tie) => ({
  blocks: fc.array(
    fc.oneof(
      { maxDepth: 4 },
      table,
      fc.constantFrom(...OTHER_LINES).map((line) => [line]),
      tie("container"),
    ),
    { minLength: 1, maxLength: 3 },
  ).map((lines) => lines.flat()),
  container: fc.tuple(
    fc.constantFrom(...CONTAINERS),
    tie("blocks"),
    fc.array(usually("$&", "", " $&", "$&  ", "$&    ", "\t$&"), { minLength: 8, maxLength: 8 }),
  ).map(([[first, other], lines, flaws]) =>
    lines.map((line, index) => (index ? other : first).replace(/.+/, flaws[index % 8]) + line)
  ),
}));

/** Numbers the footnotes and refers to each, since a footnote that nothing cites is not rendered. */
function toDocument(lines: string[], ending = "\n"): string {
  let citations = "";
  const body = lines.join(ending).replaceAll("[^]", (_, offset) => {
    citations += `[^${offset}]`;
    return `[^${offset}]`;
  });
  return `Text${citations}${ending}${ending}${body}${ending}`;
}

const document = fc.tuple(blocks, fc.constantFrom("\n", "\r\n"))
  .map(([lines, ending]) => toDocument(lines, ending));
const layout = fc.record({ maxCol: fc.constantFrom(3, 5, 100), shrink: fc.boolean() });

/** Returns whether the fixer changed the text, and fails if that changed its rendering. */
function checkRendering(render: (text: string) => string, text: string, options = {}): boolean {
  const fixed = fixTables(text, { ...options, repair: false }).text;
  if (fixed !== text) assert.equal(render(fixed), render(text), JSON.stringify(text));
  return fixed !== text;
}

for (const [render, runs, missing] of [[comrak, 3000], [cmarkGfm, 200, noCmark]] as const) {
  testUnless(missing, `fixTables() keeps ${render.name}'s rendering of random nestings`, () => {
    let changed = 0;
    fc.assert(
      fc.property(document, layout, (text, options) => {
        if (checkRendering(render, text, options)) changed++;
      }),
      { seed: SEED, numRuns: runs },
    );
    assert.ok(changed > runs / 3, `only ${changed} documents had a table to align`);
  });

  testUnless(
    noExamples ?? missing,
    `fixTables() keeps ${render.name}'s rendering of the GFM examples`,
    () => {
      const examples = JSON.parse(readFileSync(process.env.GFM_EXAMPLES!, "utf8"));
      assert.equal(examples.length, 700);
      let changed = 0;
      for (const { markdown } of examples) {
        if (checkRendering(render, markdown)) changed++;
        // A table straight after each example shows whether its open blocks were understood.
        for (const prefix of render === comrak ? ["", "  ", "    ", "> "] : [""]) {
          checkRendering(render, `${markdown}${prefix}x|y\n${prefix}-|-\n`);
        }
      }
      assert.ok(changed >= 15, `only ${changed} examples had a table to align`);
    },
  );
}

test("fixTables() aligns a table exactly when comrak renders it", () => {
  const nesting = fc.array(fc.constantFrom(...CONTAINERS), { maxLength: 4 });
  const before = fc.array(fc.constantFrom(...OTHER_LINES), { maxLength: 4 });
  let found = 0;
  fc.assert(
    fc.property(nesting, before, (containers, context) => {
      const lines = containers.reduce(
        (inner, [first, other]) => inner.map((line, index) => (index ? other : first) + line),
        [...context, "", "|probe|", "|-|"],
      );
      const text = toDocument(lines);
      const isTable = comrak(text).includes("<th>probe</th>");
      assert.equal(fixTables(text).text.includes("| probe |"), isTable);
      if (isTable) found++;
    }),
    { seed: SEED, numRuns: 3000 },
  );
  assert.ok(found > 1000 && found < 2700, `${found} of the probes were tables`);
});

test("fixTables() keeps every line and cell, counts its changes, and is idempotent", () => {
  const content = (line: string) => line.replace(/[\s|>-]/g, "");
  fc.assert(
    fc.property(document, layout, (text, options) => {
      const { text: fixed, changedLines, totalLines } = fixTables(text, options);
      const [before, after] = [text, fixed].map((version) => version.split(/(?<=\n)/));
      assert.deepEqual(after.map(content), before.map(content));
      assert.equal(totalLines, before.length);
      assert.equal(changedLines, before.filter((line, index) => line !== after[index]).length);
      assert.equal(fixTables(fixed, options).text, fixed);
    }),
    { seed: SEED, numRuns: 3000 },
  );
});
