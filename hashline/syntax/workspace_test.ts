import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { after, test } from "node:test";
import { Workspace } from "../mod.ts";
import { astEdit, astGrep, outliner, Syntax, syntaxCheck } from "./mod.ts";

const syntax = new Syntax();
after(() => syntax.close());

function open(t, files, options = {}) {
  const root = mkdtempSync(join(tmpdir(), "syntax-"));
  t.after(() => rmSync(root, { recursive: true }));
  for (const [path, content] of Object.entries(files)) {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  }
  const checks = [syntaxCheck(syntax, { budgetMs: 60_000 })];
  const workspace = new Workspace({ root, outliner: outliner(syntax), checks, ...options });
  return {
    workspace,
    read: (path) => readFileSync(join(root, path), "utf8"),
    grep: (...args) => astGrep(syntax, workspace, ...args),
    edit: (...args) => astEdit(syntax, workspace, ...args),
  };
}

const paths = ({ files }) => files.map(({ path }) => path);

test("astGrep() shows short matches whole and folds long ones, as rows that can be edited", async (t) => {
  const long = `f(\n${"  1,\n".repeat(6)});\n`;
  const { workspace, grep, read } = open(t, { "a.ts": `x = f(1,\n  2);\n${long}` });
  const { files: [{ rows }], totalHits } = await grep("f($$$)");
  assert.equal(totalHits, 2);
  assert.deepEqual(rows.map(({ anchor: _, ...row }) => row), [
    { line: 1, text: "x = f(1,", marks: [[4, 8]] },
    { line: 2, text: "  2);", marks: [[0, 4]] },
    { line: 3, text: "f(", marks: [[0, 2]], through: 10 },
  ]);
  await workspace.edit("a.ts", [{ anchor: rows[0].anchor, end: rows[1].anchor, lines: "x = 3;" }]);
  assert.equal(read("a.ts"), `x = 3;\n${long}`);
});

test("astGrep() pages through every match once, by count and by size", async (t) => {
  for (const width of [1, 900]) {
    const calls = (name) =>
      Array.from({ length: 70 }, (_, at) => `f("${name}${at}",\n"${"x".repeat(width)}");`);
    const names = ["a", "b", "c"];
    const { grep } = open(
      t,
      Object.fromEntries(names.map((n) => [`${n}.js`, calls(n).join("\n")])),
    );
    const seen = [];
    let pages = 0;
    for (let skip = 0; skip !== undefined; pages++) {
      const page = await grep("f($$$)", { skip });
      assert.deepEqual([page.totalHits, page.totalFiles], [210, 3]);
      const text = page.files.flatMap(({ rows }) => rows.map((row) => row.text)).join("\n");
      seen.push(...text.match(/^f\(.*\n.*;$/gm));
      skip = page.nextSkip;
    }
    assert.deepEqual(seen, names.flatMap(calls));
    assert.equal(pages, width === 1 ? 3 : 5);
  }
});

test("astGrep() stops counting past 1,000 matches, and says so", async (t) => {
  const { grep } = open(t, { "a.js": "f();\n".repeat(1000), "b.js": "f();" });
  const first = await grep("f()");
  assert.deepEqual([first.totalHits, first.atLeast, first.nextSkip], [1000, true, 100]);
  const last = await grep("f()", { skip: 1000 });
  assert.deepEqual([last.totalHits, last.atLeast, paths(last)], [1001, undefined, ["b.js"]]);
});

test("astGrep() chooses files by path, include, language and ignore rules", async (t) => {
  const call = "f(1)\n";
  const { grep } = open(t, {
    ".gitignore": "vendor\n*.gen.ts\n",
    "vendor/a.ts": call,
    "src/node_modules/dep/a.ts": call,
    "src/a.gen.ts": call,
    "src/a.ts": call,
    "src/b.tsx": call,
    "src/c.py": call,
    "notes.txt": call,
    "run": `#!/usr/bin/env python\n${call}`,
  });
  const all = ["run", "src/a.ts", "src/b.tsx", "src/c.py"];
  assert.deepEqual(paths(await grep("f($A)")), all);
  assert.deepEqual(paths(await grep("f($A)", { include: "*" })), all);
  assert.deepEqual(paths(await grep("f($A)", { include: "src/*.py" })), ["src/c.py"]);
  assert.deepEqual(paths(await grep("f($A)", { language: "ts" })), all.slice(1, 3));
  assert.deepEqual(paths(await grep("f($A)", { path: "vendor" })), ["vendor/a.ts"]);
  assert.equal(paths(await grep("f($A)", { path: "src/node_modules/dep" })).length, 1);
  assert.deepEqual(paths(await grep("f($A)", { path: "run" })), ["run"]);
  assert.deepEqual(paths(await grep("f($A)", { path: "notes.txt", language: "js" })), [
    "notes.txt",
  ]);
  await assert.rejects(grep("f($A)", { path: "notes.txt" }), { code: "E_LANGUAGE" });
  await assert.rejects(grep("f($A)", { language: "go" }), /no go files/);
  await assert.rejects(grep("f($A)", { include: "*.txt" }), { code: "E_LANGUAGE" });
  await assert.rejects(grep("f($A)", { path: "absent" }), { code: "E_NOT_FOUND" });
  await assert.rejects(grep("f($A)", { skip: -1 }), { code: "E_BAD_REQUEST" });
});

test("astGrep() never answers a malformed pattern with no matches", async (t) => {
  const { grep } = open(t, { "a.ts": "f(1)", "b.sh": "f 1", "c.sh": "f 2", "d.json": "{}" });
  await assert.rejects(grep("absent("), { code: "E_PATTERN", message: /typescript.*"\)"/ });
  await assert.rejects(grep("def absent"), /not parse as typescript.*does parse as bash/);
  await assert.rejects(grep("absent(", { language: "go" }), { code: "E_PATTERN" });
  assert.equal((await grep("absent($A)")).totalHits, 0);
  assert.equal((await grep("f $A")).totalHits, 2);
});

test("a pattern that finds nothing gets a hint only if a looser one matches", async (t) => {
  const { grep, edit } = open(t, {
    "A.java": "class A { public static void run(int a) { log(1, 2); db.save(a); } }",
    "b.ts": "import a from 'a';\nfunction stop(): void {}\n",
  });
  for (
    const [pattern, language, hint] of [
      [
        "void run($$$) { $$$ }",
        "java",
        /modifiers.* A\.java:1: \$\$\$ void run\(\$\$\$\) \{ \$\$\$ \}$/,
      ],
      ["function stop() { $$$ }", "ts", /types.* b\.ts:2: function stop\(\$\$\$\)$/],
      ["log($A)", "java", /other arguments.*: log\(\$\$\$\)$/],
      ["save($A)", "java", /as a method.*: \$OBJECT\.save\(\$A\)$/],
      ['import $A from "a"', "ts", /quotes.*: import \$A from 'a'$/],
      ["void absent($$$) { $$$ }", "java", /^$/],
      ["$A === null", "ts", /^$/],
    ]
  ) {
    assert.match((await grep(pattern, { language })).notices.join("\n"), hint);
    assert.match((await edit(pattern, "x", { language })).notices.join("\n"), hint);
  }
});

test("astGrep() names the files that it had to skip", async (t) => {
  const { grep } = open(t, {
    "big.js": "find(1) //".padEnd(2_000_001, "x"),
    "latin.js": Buffer.from('find("caf\xe9")', "latin1"),
    "wide.js": Buffer.from("\uFEFFfind(1)", "utf16le"),
    "ok.js": "find(1)",
  });
  const result = await grep("find($A)");
  assert.deepEqual(paths(result), ["ok.js", "wide.js"]);
  assert.deepEqual(result.notices, [
    "Skipped: big.js (over 2 MB), latin.js (not UTF-8 text).",
  ]);
});

test("astGrep() sees a file change between two searches", async (t) => {
  const { workspace, grep } = open(t, { "a.js": "f(1, 2)" });
  assert.equal((await grep("f($A, $A)")).totalHits, 0);
  writeFileSync(join(workspace.root, "a.js"), "f(10, 10)");
  assert.equal((await grep("f($A, $A)")).totalHits, 1);
});

test("astGrep() can be cancelled", async (t) => {
  const files = { "a.js": "g(1, [2]);\n".repeat(150_000) };
  const { grep } = open(t, files, { signal: AbortSignal.timeout(100) });
  await assert.rejects(grep("$F($A)"), { name: "TimeoutError" });
});

test("astEdit() changes unread files in one undo step, and no other byte", async (t) => {
  const files = {
    "a.py": "\uFEFFif a:\r\n\told('🧾')\r\nb()\nold(2)",
    "b.py": "old(3)\n",
    "c.py": "other(4)\n",
  };
  const { workspace, edit, read } = open(t, files);
  const args = ["old($A)", "if on:\n    new($A)"];
  const preview = await edit(...args, { dryRun: true });
  assert.deepEqual([preview.rewritten, preview.dryRun, read("b.py")], [3, true, files["b.py"]]);

  const result = await edit(...args);
  assert.deepEqual([result.rewritten, paths(result)], [3, ["a.py", "b.py"]]);
  assert.equal(
    read("a.py"),
    "\uFEFFif a:\r\n\tif on:\r\n\t\tnew('🧾')\r\nb()\nif on:\n\tnew(2)",
  );
  await workspace.undo();
  for (const path in files) assert.equal(read(path), files[path]);
});

test("astEdit() refuses a rewrite that parses nowhere, and else names where it does not", async (t) => {
  const files = { "a.js": "old(1);\n", "b.js": "\nx = old(2);\n", "c.js": "old(3);\n)" };
  const { edit, read } = open(t, files);
  for (const dryRun of [true, false]) {
    await assert.rejects(edit("old($A)", "throw $A", { dryRun, path: "b.js" }), {
      code: "E_SYNTAX",
      message: /nothing was written.*\nb\.js:2: .* x = throw 2;$/,
    });
    await assert.rejects(edit("old($A)", "fresh($A", { dryRun }), { code: "E_SYNTAX" });
  }
  for (const path in files) assert.equal(read(path), files[path]);
  const { rewritten, left, notices } = await edit("old($A)", "throw $A");
  assert.deepEqual([rewritten, left, read("a.js"), read("b.js")], [
    2,
    1,
    "throw 1;\n",
    files["b.js"],
  ]);
  assert.match(notices[0], /a syntax error there: b\.js:2\.$/);
});

test("astEdit() names the matches that it leaves", async (t) => {
  const { edit } = open(t, { "a.js": "f(1, 2);\nf(1, /* why */ 2);\n" });
  const { rewritten, left, notices } = await edit("f($A, $B)", "g($B)");
  assert.deepEqual([rewritten, left], [1, 1]);
  assert.match(notices[0], /would lose code or comments.*: a\.js:2\.$/);
});

test("astEdit() leaves and names a match that it cannot prove, and rewrites the rest", async (t) => {
  const { edit, read } = open(t, { "a.js": "run(a || b);\nrun(...c);\n" });
  const { rewritten, left, notices } = await edit("run($A)", "$A.run()");
  assert.deepEqual([rewritten, left, read("a.js")], [1, 1, "(a || b).run();\nrun(...c);\n"]);
  assert.match(notices[0], /would parse differently.*: a\.js:2\.$/);
});

test("astEdit() shows every row of a long replacement in a dry run", async (t) => {
  const body = Array.from({ length: 30 }, (_, at) => `step(${at})`);
  const { edit } = open(t, { "a.py": `with lock:\n    ${body.join("\n    ")}\n` });
  const { files } = await edit("with lock:\n  $$$B", "$$$B", { dryRun: true });
  assert.deepEqual(files[0].rows.map(({ text }) => text), body);
});

test("astEdit() refuses more than 1,000 files", async (t) => {
  const files = Array.from({ length: 1001 }, (_, at) => [`${at ? "many" : "one"}/${at}.js`, "f()"]);
  const { edit } = open(t, Object.fromEntries(files));
  await assert.rejects(edit("f()", "g()"), { code: "E_TOO_MANY" });
  assert.equal((await edit("f()", "g()", { path: "many", dryRun: true })).files.length, 1000);
});

test("syntaxCheck() gives a row for a new error, and the edit stands", async (t) => {
  const { workspace, read } = open(t, {});
  assert.deepEqual((await workspace.write("a.go", "package a\n")).problems, []);
  const { problems } = await workspace.edit("a.go", [{ old_string: "a\n", new_string: "a\n)\n" }]);
  assert.deepEqual(problems[0].rows.map(({ line, note }) => [line, note]), [
    [2, "syntax: unexpected `)`"],
  ]);
  assert.equal(read("a.go"), "package a\n)\n");
});

test("syntaxCheck() gives up at its budget or size limit, and names the file", async (t) => {
  const { workspace } = open(t, {}, { checks: [syntaxCheck(syntax, { budgetMs: 20 })] });
  const slow = await workspace.write("slow.ts", "g(1, [2]);\n".repeat(150_000));
  assert.deepEqual(slow.notices, ["Syntax not checked: slow.ts (out of time)."]);
  const big = await workspace.write("big.js", "g(1, [2]);\n".repeat(200_000));
  assert.deepEqual(big.notices, ["Syntax not checked: big.js (too large)."]);
});

test("syntaxCheck() counts its budget from the end of the write, and stops if that fails", async () => {
  const check = syntaxCheck(syntax, { budgetMs: 0 });
  const after = `${"g(1, [2]);\n".repeat(10_000)}}\n`;
  const files = [{ path: "a.ts", displayPath: "a.ts", after, hunks: [] }];
  const { problems } = await check(files, undefined, [], new Promise(() => {}));
  assert.deepEqual(problems.map(({ line }) => line), [10_001]);
  const stopped = await syntaxCheck(syntax)(files, undefined, [], Promise.reject(new Error()));
  assert.deepEqual(stopped.problems, []);
});

test("syntaxCheck() waits past its budget for a small file", async (t) => {
  t.mock.timers.enable({ apis: ["setTimeout"] });
  const cold = new Syntax();
  t.after(() => cold.close());
  const file = { path: "a.rb", displayPath: "a.rb", before: "", after: "def a(\n", hunks: [] };
  const checking = syntaxCheck(cold)([file]);
  await Promise.resolve();
  t.mock.timers.tick(5000);
  const { problems, notices } = await checking;
  assert.deepEqual([problems.length, notices], [1, []]);
});

test("syntaxCheck() names a component's markup only if that changed", async (t) => {
  const { workspace } = open(t, {});
  const noticesOf = async (script, markup) =>
    (await workspace.write("a.vue", `<script setup>\n${script}\n</script>\n${markup}`)).notices;
  assert.deepEqual(await noticesOf("a()", ""), []);
  assert.deepEqual(await noticesOf("a()", "<p>{{ a + }}"), [
    "Syntax not checked: a.vue (its markup).",
  ]);
  assert.deepEqual(await noticesOf("b()", "<p>{{ a + }}"), []);
});

test("an edit refuses a symbol that is only part of a statement or line", async (t) => {
  const cases = [
    ["a.js", "export const a = 1,\n  b = 2,\n  c = 3;\n", "a", "b", "c"],
    ["b.js", "exports.a =\n  exports.b = () => {};\nconst c = 1; run();\n", "a", "b", "c"],
    ["a.py", "a = b = 1\nif x: c = 1\n", "a", "c"],
    ["A.java", "class A {\n  int a,\n    b;\n}\n", "a"],
    ["A.cs", "class A {\n  int a, b;\n}\n", "a"],
    ["a.c", "int a, b;\n", "a"],
    ["a.go", "package p\nvar a, b = 1, 2\n", "a"],
    ["a.php", "<?php\nconst A = 1, B = 2;\n", "A"],
  ];
  const { workspace } = open(t, Object.fromEntries(cases));
  for (const [path, , ...symbols] of cases) {
    for (const symbol of symbols) {
      const deleting = workspace.edit(path, [{ op: "delete", symbol }]);
      await assert.rejects(deleting, { code: "E_AMBIGUOUS" }, `${path} ${symbol}`);
    }
  }
});

test("an edit deletes a symbol whole, but never the file's header", async (t) => {
  const cases = [
    ["a.py", "# -*- coding: latin-1 -*-\n# Copyright A\n# Use freely.\n", "def a(): pass\n"],
    ["b.py", "#!/bin/python\n# coding=utf-8\n", "# Checks a licence.\ndef a(): pass\n"],
    ["a.js", "#!/usr/bin/env node\n// Copyright A, MIT\n", "/** Adds. */\nfunction a() {} // b\n"],
    ["a.c", "/*\n * SPDX-License-Identifier: MIT\n */\n", "/* Adds. */\nint a(int b, int c);\n"],
    ["a.rb", "# frozen_string_literal: true\n", "# Adds.\nprivate def a\nend\n"],
    ["a.rs", "//! The crate.\n", "/// Adds.\n#[inline] fn a() {}\n"],
    ["a.yml", "# Copyright A\n", "a: 1\n"],
    ["b.rb", "b()\n", "A = <<E\ntext\nE\n", "A"],
  ];
  const files = cases.map(([path, header, symbol]) => [path, header + symbol]);
  const { workspace, read } = open(t, Object.fromEntries(files));
  for (const [path, header, , symbol = "a"] of cases) {
    await workspace.edit(path, [{ op: "delete", symbol }]);
    assert.equal(read(path), header);
  }
});

test("syntaxCheck() judges a long file by its changed declarations, if they parse", async (t) => {
  const source = (count) =>
    Array.from({ length: count }, (_, at) => `function f${at}() {\n  return ${at};\n}\n`).join("");
  const parsedWhole = [];
  const watched = {
    languages: syntax.languages,
    maxLength: syntax.maxLength,
    check: (...args) => syntax.check(...args),
    judge: (file, ...rest) => {
      parsedWhole.push(file.path);
      return syntax.judge(file, ...rest);
    },
  };
  const { workspace } = open(t, {
    "long.js": source(8000),
    "huge.js": source(60_000),
    "wrapped.js": `(() => {\n${source(8000)}})();\n`,
    "huge_wrapped.js": `(() => {\n${source(60_000)}})();\n`,
  }, { checks: [syntaxCheck(watched, { budgetMs: 60_000 })] });
  const change = async (path, ...swaps) => {
    await workspace.read(path);
    const edits = swaps.map(([old_string, new_string]) => ({ old_string, new_string }));
    const { problems, notices } = await workspace.edit(path, edits);
    await workspace.undo();
    return [...problems.flatMap(({ rows }) => rows.map(({ line }) => line)), ...notices];
  };
  const harmless = [["function f0()", "// Top\nfunction first()"], ["return 7999;", "return;"]];
  assert.deepEqual(await change("huge.js", ...harmless), []);
  assert.deepEqual(await change("wrapped.js", ...harmless), []);
  assert.deepEqual(parsedWhole, []);
  assert.deepEqual(await change("huge_wrapped.js", ...harmless), [
    "Syntax not checked: huge_wrapped.js (too large).",
  ]);
  assert.deepEqual(await change("long.js", ...harmless, ["return 4000;", "return (;"]), [12_003]);
  assert.equal((await change("long.js", ["function f5000() {\n", ""])).length, 1);
  assert.match((await change("huge.js", ["return 4000;", "return (;"]))[0], /not checked/);
});

test("syntaxCheck() names code without a parser, templates, and what an old error hides", async (t) => {
  const { workspace } = open(t, { "old.toml": "a =\nb = 1\n" });
  const noticesOf = async (path, text) => (await workspace.write(path, text)).notices;
  assert.deepEqual(await noticesOf("a.txt", "(("), []);
  assert.deepEqual(await noticesOf("a.kt", "(("), ["Syntax not checked: a.kt (no parser)."]);
  assert.deepEqual(await noticesOf("a.yaml", "{{- if .on }}\na: 1\n{{- end }}\n"), [
    "Syntax not checked: a.yaml (a template).",
  ]);
  await workspace.read("old.toml");
  assert.deepEqual(await noticesOf("old.toml", "a =\nb = [\n"), [
    "Syntax not checked: old.toml (past an older error on line 1).",
  ]);
});

test("astGrep() names the places that hold a pattern's names and cannot be searched", async (t) => {
  const { grep } = open(t, {
    "a.ts": "total(1);\n",
    "a.vue": "<template>\n{{ total(2) }}\n</template>\n<script>\ntotal(3)\n</script>\n",
    "a.c": "#define SUM total(4)\nint f() { return total(5); }\n",
    "b.py": "x = total(9 ]\nf()\n",
    "a.kt": "total(6)",
    "README.md": "Call total(7).",
    "other.md": "A subtotal.",
    "a.png": Buffer.from("\0total"),
    "nul.js": "total(8) //\0",
  });
  const result = await grep("total($A)");
  assert.deepEqual(paths(result), ["a.c", "a.ts", "a.vue"]);
  assert.deepEqual(result.notices, [
    "Skipped: nul.js (not UTF-8 text).",
    "Not searched, but the pattern's names are in templates: a.vue:2; in macros: a.c:1; " +
    "in code that does not parse: b.py:1; in files without a grammar: a.kt, README.md.",
  ]);
  assert.deepEqual((await grep("total($A)", { language: "ts" })).notices, []);
});

test("astEdit() rewrites the scripts of components, and leaves their markup", async (t) => {
  const component = (name) =>
    `<script context="module">${name}(0)</script>\r\n<p>🧾 {old(1)}</p>\r\n` +
    `<script lang="ts" generics="T extends A<B>">\r\n  let a: T = ${name}(2);\r\n</script>\r\n`;
  const { edit, grep, read } = open(t, { "a.svelte": component("old") });
  const linesOf = async (options) =>
    (await grep("old($A)", options)).files.flatMap(({ rows }) => rows.map(({ line }) => line));
  for (const options of [{}, { language: "svelte" }, { path: "a.svelte", language: "ts" }]) {
    assert.deepEqual(await linesOf(options), [1, 4]);
  }
  await assert.rejects(grep("old(", { path: "a.svelte" }), { code: "E_PATTERN" });
  const { rewritten, notices } = await edit("old($A)", "fresh($A)");
  assert.equal(rewritten, 2);
  assert.match(notices.join(), /templates: a.svelte:2\./);
  assert.equal(read("a.svelte"), component("fresh"));
});
