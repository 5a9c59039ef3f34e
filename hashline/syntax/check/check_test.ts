import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import fc from "fast-check";
import { Syntax } from "../mod.ts";

const syntax = new Syntax();
after(() => syntax.close());

const check = (path, before, text) => syntax.check({ path, text }, before);
const lines = async (...args) => (await check(...args)).map(({ line }) => line);

const BROKEN = "function a() {\n  return f(1;\n}\n";
const SOUND = "function b() {\n  return g(2);\n}\n";

test("Syntax.check() says what is missing or unexpected, and where", async () => {
  assert.deepEqual(await check("a.ts", SOUND, SOUND + BROKEN), [{
    line: 5,
    message: 'missing ")"',
  }]);
  assert.deepEqual(await check("a.ts", SOUND, `${SOUND}}\n`), [{
    line: 4,
    message: "unexpected `}`",
  }]);
});

test("Syntax.check() takes every error in a new file for new", async () => {
  assert.deepEqual(await lines("new.ts", undefined, BROKEN), [2]);
});

test("Syntax.check() is silent about an old error that moved, or whose line was edited", async () => {
  assert.deepEqual(await lines("a.ts", BROKEN, SOUND + BROKEN), []);
  assert.deepEqual(await lines("a.ts", BROKEN, BROKEN.replace("f(1", "h(3")), []);
  assert.deepEqual(await lines("a.ts", BROKEN, BROKEN.replaceAll("\n", "\r\n")), []);
});

test("Syntax.check() reports a new error beside an old one, or in place of it", async () => {
  const second = SOUND.replace("2)", "2");
  assert.deepEqual(await lines("a.ts", BROKEN + SOUND, BROKEN + second), [5]);
  assert.deepEqual(await lines("a.ts", BROKEN + SOUND, BROKEN.replace("1", "1)") + second), [5]);
});

test("Syntax.check() finds wrong indentation in Python", async () => {
  const before = "def f():\n    a()\n    b()\n\nc()\n";
  assert.deepEqual(await lines("a.py", before, before.replace("    b", "      b")), [3]);
  assert.deepEqual(await lines("a.py", before, before.replace("    b", "  b")), [3]);
  assert.deepEqual(await lines("a.py", before, "def f():\n\nc()\n"), [1]);
  const odd = "def f():\n\ta(); b(\n  1); c()\n  # note\n\tif a: b\n\tx = 1; \\\n  y = 2\n";
  assert.deepEqual(await lines("a.py", before, odd), []);
});

test("Syntax.check() finds what a grammar lets through", async () => {
  for (
    const [path, text, line] of [
      ["a.py", "if a:\n    b\n  else:\n    c\n", 3],
      ["a.py", "class A:\n    @x\n      def f(self): pass\n", 3],
      ["a.py", "try:\n    a\nb\n", 1],
      ["a.py", "x = 1 +\n2\n", 1],
      ["a.py", "def f():\r\n    x = # why\r\n\r\n    g()\r\n", 2],
      ["a.py", "def f():\n    if a and\n       b:\n        pass\n", 2],
      ["a.py", "x = a if b\nelse c\n", 1],
      ["a.py", "f(a=1,\n  2)\n", 2],
      ["a.py", "def f(a=1, b): pass\n", 1],
      ["a.py", "class A[T = ]: pass\n", 1],
      ["a.sh", "a\nfi\n", 2],
      ["a.sh", "if a; then\n  # b\nfi\n", 1],
      ["a.go", "package a\nvar x = f(\n\ta,\n\tb\n)\n", 4],
      ["a.rb", "def a\nend\nend\n", 3],
      ["a.json", "{}\n{}\n", 2],
      ["a.json", '{ "a": 1, }', 1],
    ]
  ) assert.deepEqual(await lines(path, "", text), [line], text);
});

test("Syntax.check() accepts everyday code that a grammar rejects", async () => {
  for (
    const [path, text] of [
      ["a.tsx", '<a href="/x?a=1&b=2">Q&A {(c as D & E) && f}</a>;'],
      ["a.jsx", "<p>Tom & Jerry</p>;"],
      ["a.ts", 'export type * from "a";\nlet b: import("c").D[];\ninterface E<in out T> {}'],
      ["tsconfig.json", '{\n  "a": [1e+5,], // b\n}'],
      ["a.h", '#ifdef __cplusplus\nextern "C" {\n#endif\nint f();\n#ifdef __cplusplus\n}\n#endif'],
      ["a.cpp", "void f(A a = {}) {}"],
      ["a.css", "@media (width >= 600px) { a { b: url(../c.png) } }\n@keyframes d { 33.3% {} }"],
      ["a.sh", "echo $((10#$a))"],
    ]
  ) assert.deepEqual(await check(path, "", text), [], text);
});

test("Syntax.check() knows C#'s collection expressions", async () => {
  assert.deepEqual(await lines("a.cs", "", "class A { List<int> a = []; }"), []);
});

test("Syntax.check() never runs a script, and leaves modules and JSX to the grammar", async () => {
  for (const sound of ["for (;;);\n", 'import a from "a";\n', "#!/bin/node\n", "f(<a />);\n"]) {
    assert.deepEqual(await lines("a.js", "", sound), []);
    assert.deepEqual(await lines("a.js", sound, sound + BROKEN), [3]);
  }
  // This would parse between the braces of a function.
  assert.notDeepEqual(await lines("a.js", "", "});\n(function () {\n"), []);
});

test("Syntax.check() does not ask for a final line break", async () => {
  assert.deepEqual(await lines("a.go", "", "package a\ntype T struct{}"), []);
  assert.deepEqual(await lines("a.c", "", '#include "a.h"'), []);
});

test("Syntax.check() passes over files that it has no grammar for", async () => {
  assert.deepEqual(await lines("a.txt", "", "(("), []);
  assert.deepEqual(await lines("a.md", "", "(("), []);
});

test("Syntax.check() gives the same verdict from a kept tree as from a fresh parse", async () => {
  const original = readFileSync(new URL("../testdata/orders.ts.txt", import.meta.url), "utf8");
  const change = fc.record({
    at: fc.nat(original.length),
    remove: fc.nat(3),
    insert: fc.constantFrom("", "x", "\n", "(", "}", '"', "🧾", "// "),
  });
  let fresh = 0;
  await fc.assert(
    fc.asyncProperty(change, async ({ at, remove, insert }) => {
      const text = original.slice(0, at) + insert + original.slice(at + remove);
      const kept = await lines("kept.ts", original, text);
      assert.equal(kept.length > 0, (await lines(`${fresh++}.ts`, original, text)).length > 0);
    }),
    { seed: 5, numRuns: 80 },
  );
});

test("Syntax.check() says nothing false where a grammar falls short", async () => {
  for (
    const [path, text] of [
      ["a.ts", 'await importOriginal<typeof import("x")>();'],
      ["a.ts", 'import defer * as a from "a";\nclass A { accessor b = 1 }'],
      ["a.js", "// @flow\nfunction f(a: number): ?string {}"],
      ["a.h", "__BEGIN_DECLS\nextern int f (int __a) __THROW __nonnull ((1));\n__END_DECLS"],
      ["a.c", "local int f() {\n  each(a, b) {\n    c = cast(struct d *, e);\n  }\n}"],
      ["a.c", "int f() {\n#if A\n  if (a) {\n#else\n  if (b) {\n#endif\n  }\n}"],
      ["a.c", "#if 0\nit's (not code\n#endif\n#define A { /* b\n */ \\\n  (\nAPI int c;"],
      ["a.cpp", 'class API A {\n  enum : int { b = 1\'000 };\n  auto c = R"x(})x";\n};'],
      ["a.cs", "class A {\n#if B\n  void F(int a) {\n#else\n  void F() {\n#endif\n  }\n}"],
      ["a.sh", "for x do a; done"],
      ["a.py", "type X[T = int] = list[T]\ndef f[T: a = b[c], *U = *d](e=1, *, f): pass"],
      ["a.py", 'a = [f"{b[")"]}" +\n  c]\ndef f(*, a=1, b): f(a=1, # c\n  *b)'],
    ]
  ) assert.deepEqual(await check(path, "", text), [], text);
});

test("Syntax.check() finds real breaks beside code that a grammar rejects", async () => {
  const c = "API int f(void) __THROW {\n  int a = 1;\n  g(a);\n  return a;\n}\n";
  for (
    const [from, to, line] of [
      ["1;", "1", 2],
      ["1;", ";", 2],
      ["g(a);", "g(a)", 3],
      ["g(a)", "g(a", 3],
      ["g(a)", 'g("a)', 3],
      ["g(a);", "if (a) {", 3],
      ["g(a);", "#ifdef A", 3],
      ["return a;", "return a", 4],
    ]
  ) assert.deepEqual(await lines("a.c", c, c.replace(from, to)), [line], to);
  assert.deepEqual(await lines("a.ts", "", `f<typeof import("x")>();\n\n${BROKEN}`), [4]);
});

test("Syntax.check() reads YAML, TOML and notebooks with their own parsers", async () => {
  for (
    const [path, text, expected] of [
      ["a.yml", "a: !Ref b\nc: &d [1]\ne: *d\n---\na: !!python/name:b ''\n<<: {}\n<<: {}\n", []],
      ["a.yml", "a: 1\n---\nb:\n  c: 1\n d: 2\n", [5]],
      ["a.yml", "a: 1\nb: 2\na: 3\n", [3]],
      ["a.yml", "a: *b\n", [1]],
      ["a.yml", "a:\n\tb: 1\n", [2]],
      ["a.yml", "a: ${{ b }}\n\nc: d: e\n", [3]],
      ["a.yml", 'a: "{{ include "b" . }}"\n', []],
      ["a.yml", 'a: "{{ include "b" . }}"\n\nc: d: e\n', [3]],
      ["a.yml", "a:\n  {{- toYaml .b | nindent 2 }}\n  c: {{ .d }}-e\n", []],
      ["a.toml", "a = 9223372036854775807\n[b.c]\nd = 1979-05-27\n", []],
      ["a.toml", 'a = 1\nb = "c\n', [2]],
      ["a.toml", "[a]\n[a]\n", [2]],
      ["a.toml", "{% if a %}\nb = 1\n{% endif %}\n", []],
      ["a.ipynb", '{\n "cells": []\n}\n', []],
      ["a.ipynb", '{\n "cells": [\n  "a",\n ]\n}\n', [3]],
      ["a.json", '{{"a": 1}}', [1]],
    ]
  ) {
    for (const ending of ["\n", "\r\n"]) {
      assert.deepEqual(await lines(path, "", text.replaceAll("\n", ending)), expected, text);
    }
  }
});

test("Syntax.check() reads the scripts of a component", async () => {
  const vue = '<template><p>((</p></template>\n<!--\n<script>((\n-->\n<script setup lang="ts">\n' +
    'let a: B = f(1);\n</script>\n<script type="application/ld+json">{"a": 1, "b": 2}</script>\n';
  assert.deepEqual(await lines("a.vue", "", vue), []);
  assert.deepEqual(await lines("a.vue", vue, vue.replace("(1)", "(1")), [6]);
  assert.deepEqual(await lines("a.svelte", "", "<script>\nlet a;\n<p></p>\n"), [1]);
});

test("Syntax.check() finds punctuation of other scripts in code, and only there", async () => {
  const valid =
    'const 总数 = "“好”，"; // 注释：好\nconst b = `（${总数}）`, c = /，/, d = <p>好！</p>;\n';
  for (const path of ["a.js", "a.tsx"]) {
    assert.deepEqual(await lines(path, "", valid), []);
    for (const slip of ["log(“hi”);", "log(b，c);", "log(`${b；}`);", "let e = b；"]) {
      assert.deepEqual(await lines(path, valid, `${valid}${slip}\n`), [3], slip);
    }
  }
});

test("Syntax.check() finds await in a function that is not async", async () => {
  const valid = "await a();\nasync function f() {\n  await a(async () => await b);\n}\n" +
    "class C {\n  static async m() { await a(); }\n  [await k]() {}\n}\n";
  for (const path of ["a.mjs", "a.ts"]) {
    assert.deepEqual(await lines(path, "", valid), []);
    assert.deepEqual(await lines(path, valid, valid.replace("async function", "function")), [3]);
    assert.deepEqual(await lines(path, valid, valid.replace("async () =>", "() =>")), [3]);
    assert.deepEqual(await lines(path, valid, valid.replace("static async", "static")), [6]);
    assert.deepEqual(await lines(path, "", "function f() {\n  for await (a of b) {}\n}\n"), [2]);
    const fields = "class D {\n  a = async () => await b;\n  c = await b;\n  await() {}\n}\n";
    assert.deepEqual(await lines(path, "", fields), [3]);
  }
});

test("Syntax.check() does not blame valid lines that the grammar rejects, beside an error", async () => {
  const valid = "export interface P<in out U> { u: U }\n";
  assert.deepEqual(await lines("p.ts", valid, `${valid}const z = (1 + ;\n`), [2]);
  assert.deepEqual(await lines("p.ts", valid, `const z = (1 + ;\n${valid}`), [1]);
});
