import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Syntax } from "../mod.ts";

const syntax = new Syntax();
after(() => syntax.close());

/** Each declaration with its lines, in parentheses if the outline folds it away. */
async function outline(path, text) {
  return (await syntax.outline({ path, text })).map(({ path, commentLine, endLine, local }) => {
    const entry = `${path.join(".")} ${commentLine}-${endLine}`;
    return local ? `(${entry})` : entry;
  });
}

test("Syntax.outline() lists the keys of YAML documents", async () => {
  const text = "# Jobs\njobs:\n  test:\n    - name: lint\n      run: |\n        a: b\n\n" +
    "# Last\non: [push]\n---\n- a: 1\n";
  for (const ending of ["\n", "\r\n"]) {
    assert.deepEqual(await outline("a.yml", text.replaceAll("\n", ending)), [
      "jobs 1-6",
      "jobs.test 3-6",
      "(jobs.test.lint 4-6)",
      "(jobs.test.lint.name 4-4)",
      "(jobs.test.lint.run 5-6)",
      "on 8-9",
      "0 11-11",
      "(0.a 11-11)",
    ]);
  }
  assert.deepEqual(await outline("a.yaml", "{{- if .a }}\nb: {{ .c }}\n{{- end }}\nd: 1\n"), [
    "b 2-2",
    "d 4-4",
  ]);
});

test("Syntax.outline() lists the tables and keys of TOML", async () => {
  const text = 'a = """\n[not]\n"""\n\n# Tools\n[tool."b c"] # [\nd = [\n  [1],\n]\n\n[[e]]\n';
  for (const ending of ["\n", "\r\n"]) {
    assert.deepEqual(await outline("a.toml", text.replaceAll("\n", ending)), [
      "a 1-3",
      "tool.b c 5-9",
      "(tool.b c.d 7-9)",
      "e 11-11",
    ]);
  }
});

test("Syntax.outline() lists what a component's scripts declare", async () => {
  const text = '<p>a</p>\n<script lang="ts">\n// Adds.\nfunction add(): void {\n}\n</script>\n';
  assert.deepEqual(await outline("a.vue", text), ["add 3-5"]);
});

test("Syntax.outline() keeps a doc comment across a blank line, but no other comment", async () => {
  for (
    const [path, text, expected] of [
      ["a.ts", "/**\n * Adds.\n */\n\nexport function f() {}", "f 1-5"],
      ["a.ts", "/** Adds. */\n\n@sealed\nclass A {}", "A 1-4"],
      ["a.rs", "/// Adds.\n\n#[inline]\nfn f() {}", "f 1-4"],
      ["a.go", "package a\n// Add adds.\n\nfunc Add() {}", "Add 2-4"],
      ["a.ts", "/** @module */\n\nfunction f() {}", "f 3-3"],
      ["a.ts", "/** Copyright A. */\n\nfunction f() {}", "f 3-3"],
      ["a.ts", "/** Helpers. */\n\n/** Adds. */\nfunction f() {}", "f 3-4"],
      ["a.py", "# Helpers\n\ndef f(): pass", "f 3-3"],
    ]
  ) assert.deepEqual(await outline(path, text), [expected], text);
});

test("Syntax.linesInStrings() lists the lines that indenting would change", async () => {
  for (
    const [path, text, expected] of [
      ["a.ts", "f(\n`a\nb\n`,\n'c');", [3, 4]],
      ["a.py", 'a = """\nb"""\nc = ("d"\n  "e")', [2]],
      ["a.go", "package a\nvar b = `\nc`", [3]],
      ["a.sh", "cat <<E\na\n  b\nE\nc\n", [2, 3, 4]],
      ["a.rb", "a = <<E\nb\nE\nc\n", [2, 3]],
      ["a.php", "<?php\n$a = <<<E\nb\nE;\nc();", [3, 4]],
      ["a.vue", "<p/>\n<script>\n`a\nb`\n</script>", [4]],
      ["a.txt", '"\n"', undefined],
    ]
  ) assert.deepEqual(await syntax.linesInStrings({ path, text }), expected, text);
});
