import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { after, test } from "node:test";
import { Syntax } from "../../hashline/syntax/mod.ts";
import { SAMPLES } from "../../hashline/syntax/testing/samples.ts";
import { astGrepCommand } from "./cli.ts";

const syntax = new Syntax();
after(() => syntax.close());

/** The patterns for which the CLI finds something, but not what we find, and why. */
const DIFFERENT = {
  "typescript: function $F($$$)": "the CLI finds only the signatures without a body",
  "rust: $$$ fn $F($$$)": "the CLI misses `pub fn`",
  "c: sizeof($T)": "the CLI misses `sizeof(struct node)`",
  "csharp: await $X": "the CLI matches the keyword alone",
  "php: $_GET[$K]": "the CLI takes `$_GET` for a wildcard",
  "php: $A = $B": "the CLI also matches constants and properties",
};

/** The line and code of each match that the CLI finds in `text`. */
function referenceMatches(text, pattern, language) {
  const [program, ...args] = [...astGrepCommand(pattern, language), "--json", "--stdin"];
  const { stdout, error } = spawnSync(program, args, { input: text, encoding: "utf8" });
  assert.ifError(error);
  // Its match of a C directive takes in the line break.
  return JSON.parse(stdout || "[]").map((it) => [it.range.start.line + 1, it.text.trimEnd()]);
}

test("patterns match the same code as in the ast-grep CLI", async () => {
  let agreed = 0;
  for (const { language, file, patterns } of SAMPLES) {
    const sample = new URL(`../../hashline/syntax/testdata/${file}.txt`, import.meta.url);
    const text = readFileSync(sample, "utf8");
    for (const pattern in patterns) {
      const theirs = referenceMatches(text, pattern, language);
      // It cannot read a fragment, such as `catch ($E) { $$$ }`, without a rule file.
      if (theirs.length === 0) continue;
      const ours = (await syntax.find({ path: file, text }, pattern))
        .map(({ line, start, end }) => [line, text.slice(start, end)]);
      const name = `${language}: ${pattern}`;
      if (name in DIFFERENT) {
        assert.notDeepEqual(ours, theirs, name);
      } else {
        assert.deepEqual({ name, matches: ours }, { name, matches: theirs });
        agreed++;
      }
    }
  }
  assert.ok(agreed >= 190, `only ${agreed} patterns were compared`);
});
