import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import fc from "fast-check";
import { diffLines } from "../../text/diff.ts";
import { definitionOf } from "../languages/built_in.ts";
import { Syntax } from "../mod.ts";
import { excerptsOf } from "./excerpts.ts";

const syntax = new Syntax();
after(() => syntax.close());

/** The excerpts of a change, as if its file were long. */
function excerpts(path, before, after) {
  const hunks = diffLines(before.split("\n"), after.split("\n"));
  const definition = definitionOf(syntax.languages.detect(path).name);
  const padding = `\nfar_away = "${"a".repeat(200_000)}"\n`;
  const [old, fresh] = [before, after].map((text) => `${text}\nbound\n${padding}`);
  return excerptsOf({ before: old, after: fresh, hunks }, definition)
    ?.map((text) => text.replace(/\nbound\n[^]*/, ""));
}

test("excerptsOf() keeps a change's neighbours, and the blocks around them", () => {
  for (
    const [path, marked] of [
      [
        "a.ts",
        "function run(\n  a,\n) {\n-  setUp(`\n-}`);\n  if (a) {\n-    a();\n    b();\n  } else {\n" +
        "    c();\n    d();\n  }\n-  e();\n  return;\n}\n",
      ],
      [
        "a.py",
        'class A:\n-    def a(self):\n-        """Text.\n-  More.\n-        """\n    def b(self):\n' +
        "-        a()\n        if (a and\n    b):\n            d()\n        e()\n",
      ],
    ]
  ) {
    for (const ending of ["\n", "\r\n"]) {
      const before = marked.replace(/^-/gm, "").replaceAll("\n", ending);
      const kept = marked.replace(/^-.*\n/gm, "").replaceAll("\n", ending);
      const change = (text) => text.replace("d()", `d(${ending}1)`);
      assert.deepEqual(excerpts(path, before, change(before)), [`${kept}\n`, `${change(kept)}\n`]);
    }
  }
});

test("excerptsOf() gives none for a change that opens a comment or moves a brace", () => {
  const before = `function a() {\n  a();\n}\n${
    "b();\n\n".repeat(9)
  }function c() {\n  c(); /**/\n}\n`;
  assert.notEqual(excerpts("a.js", before, before.replace("  a()", "  z()")), undefined);
  assert.equal(excerpts("a.js", before, before.replace("  a()", "/*a()")), undefined);
  assert.equal(excerpts("a.js", before, `${before.replace("}", "")}}\n`), undefined);
});

for (
  const path of ["orders.ts", "inventory.py", "queue.go", "Ledger.java", "Mailer.cs", "report.rb"]
) {
  test(`excerptsOf() hides no error that a check of all ${path} finds`, async () => {
    const before = readFileSync(new URL(`../testdata/${path}.txt`, import.meta.url), "utf8");
    const damage = fc.constantFrom("", " ", "\n", ",", ";", ":", '"', "}", "/*", "+");
    let passed = 0;
    await fc.assert(
      fc.asyncProperty(fc.nat(before.length - 30), fc.nat(12), damage, async (at, lost, added) => {
        const text = before.slice(0, at) + added + before.slice(at + lost);
        const parts = excerpts(path, before, text) ?? ["("];
        const problems = await Promise.all(parts.map((text) => syntax.check({ path, text })));
        if (problems.flat().length > 0) return;
        passed++;
        assert.deepEqual(await syntax.check({ path, text }, before), []);
      }),
      { seed: 3, numRuns: 60 },
    );
    assert.ok(passed > 3);
  });
}
