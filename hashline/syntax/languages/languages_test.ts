import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { fileURLToPath } from "node:url";
import { Languages, Syntax } from "../mod.ts";
import { SAMPLES } from "../testing/samples.ts";
import { LANGUAGE_NAMES } from "./names.ts";

const syntax = new Syntax();
after(() => syntax.close());

for (const { language, file, patterns, rewrite, breakage, outline } of SAMPLES) {
  const clean = readFileSync(new URL(`../testdata/${file}.txt`, import.meta.url), "utf8")
    .replaceAll("\r\n", "\n");
  // As saved on Unix, on Windows, and without a final line break.
  const sources = [clean, clean.replaceAll("\n", "\r\n"), clean.trimEnd()]
    .map((text) => ({ path: file, text }));

  test(`${language}: everyday patterns work as typed`, async () => {
    assert.equal(syntax.languages.detect(file).name, language);
    for (const source of sources) {
      const found = {};
      for (const pattern in patterns) {
        found[pattern] = (await syntax.find(source, pattern)).map(({ line }) => line);
      }
      assert.deepEqual(found, patterns);
    }
  });

  test(`${language}: a malformed pattern is an error`, async () => {
    await assert.rejects(syntax.find(sources[0], "absent($A"), {
      code: "E_PATTERN",
      message: `The pattern does not parse as ${language}. Add the missing ")".`,
    });
  });

  test(`${language}: a rewrite changes its line and no other`, async () => {
    for (const source of sources) {
      const { text } = await syntax.rewrite(source, rewrite[0], rewrite[1]);
      const before = source.text.split("\n");
      const changed = text.split("\n").filter((line, at) => line !== before[at]);
      assert.deepEqual(changed, [rewrite[2] + (source.text.includes("\r") ? "\r" : "")]);
      assert.deepEqual(await syntax.check({ path: file, text }), []);
    }
  });

  test(`${language}: a new syntax error is found on its line`, async () => {
    for (const { path, text } of sources) {
      const broken = text.replace(breakage[0], () => breakage[1]);
      const problems = await syntax.check({ path, text: broken }, text);
      assert.deepEqual(problems.map(({ line }) => line), [breakage[2]]);
    }
  });

  test(`${language}: the outline has every declaration`, async () => {
    for (const source of sources) {
      const rows = (await syntax.outline(source)).map((each) =>
        `${each.local ? "~" : ""}${each.kind} ${each.path.join(".")} ` +
        `${each.commentLine}/${each.line}-${each.endLine}`
      );
      assert.deepEqual(rows, outline);
    }
  });
}

test("LANGUAGE_NAMES lists every built-in language", () => {
  assert.deepEqual(LANGUAGE_NAMES.toSorted(), new Languages().all.map(({ name }) => name).sort());
});

test("Languages.detect() goes by name, then by the #! line", () => {
  const languages = new Languages();
  assert.equal(languages.detect("lib/A.H").name, "cpp");
  assert.equal(languages.detect("app/Gemfile").name, "ruby");
  assert.equal(languages.detect("bin/run", "#!/usr/bin/env -S python3 -u\n").name, "python");
  assert.equal(languages.detect("bin/run", "#!/bin/sh\n").name, "bash");
  assert.equal(languages.detect("bin/run", "#!/usr/bin/perl\n"), undefined);
  assert.equal(new Languages({ disabled: ["C++"] }).detect("a.h").name, "c");
});

test("Languages.named() takes short forms, and says why it refuses", () => {
  assert.equal(new Languages().named("C#").name, "csharp");
  assert.throws(() => new Languages().named("cobol"), /no grammar for "cobol".*typescript, tsx/);
  assert.throws(() => new Languages({ disabled: ["go"] }).named("go"), /switched off/);
});

test("an added grammar is searched and checked like the others", async (t) => {
  const wasm = new URL("tree-sitter-ini.wasm", import.meta.resolve("@vscode/tree-sitter-wasm"));
  let grammars = [{ name: "ini", path: `${fileURLToPath(wasm)}.absent`, extensions: ["ini"] }];
  const added = new Syntax({ languages: () => ({ grammars }) });
  t.after(() => added.close());
  const source = { path: "a.ini", text: "[web]\nport=80\n[db]\nport=5432\n" };
  await assert.rejects(added.find(source, "[$S]"), { code: "E_GRAMMAR", message: /\.absent/ });

  grammars = [{ ...grammars[0], path: fileURLToPath(wasm) }];
  const matches = await added.find(source, "[$S]");
  assert.deepEqual(matches.map(({ captures }) => captures.S), ["web", "db"]);
  assert.equal((await added.check({ ...source, text: "[web\n" }, source.text)).length, 1);
});
