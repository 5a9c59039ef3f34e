import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { scratchFolder } from "../tests/driver/workspace.ts";
import { showProblems } from "./problems.ts";
import { Workspace } from "./workspace.ts";

const root = scratchFolder({
  "a.ts": "x\n".repeat(30),
  "b.ts": `${"y".repeat(1900)}\n`.repeat(30),
});
const at = (name, line, message, more = {}) => ({ path: join(root, name), line, message, ...more });

test("showProblems collapses alike errors, so that a different one gets a row", async () => {
  const alike = Array.from({ length: 25 }, (_, index) => at("a.ts", index + 1, "Same."));
  const shown = await showProblems(new Workspace({ root }), [...alike, at("a.ts", 30, "Other.")]);
  assert.deepEqual(shown.problems[0].rows.map(({ line }) => line), [1, 2, 3, 30]);
  assert.match(shown.notices.join(), /^22 new errors are not shown, at a\.ts:4,5,.*,25: Same\.$/);
  assert.equal(shown.totalProblems, 26);
});

test("showProblems gives every error a row or a place in a notice", async () => {
  const name = fc.constantFrom("a.ts", "b.ts", "gone.ts");
  const errors = fc.array(fc.tuple(name, fc.integer({ min: 1, max: 30 }), fc.nat(30)), {
    maxLength: 60,
    size: "max",
  });
  await fc.assert(
    fc.asyncProperty(errors, async (errors) => {
      const found = errors.map(([name, line, kind]) => at(name, line, `Error ${kind}`));
      const { problems, notices } = await showProblems(new Workspace({ root }), found);
      const told = [
        ...problems.flatMap(({ path, rows }) => rows.map(({ line }) => `${path}:${line}`)),
        ...[...notices.join(" ").matchAll(/(\w+\.ts):([\d,]+)/g)]
          .flatMap(([, path, lines]) => lines.split(",").map((line) => `${path}:${line}`)),
      ];
      for (const [name, line] of errors) assert.ok(told.includes(`${name}:${line}`));
    }),
    { seed: 12, numRuns: 40 },
  );
});

test("a compiler's verdict on a file outranks a grammar's guess, and nothing else", async () => {
  const grammar = () => ({
    problems: [
      at("c.ts", 1, "guessed", { isGuess: true }),
      at("c.ts", 2, "sure"),
      at("a.ts", 1, "guessed elsewhere", { isGuess: true }),
    ],
  });
  const compiler = () => ({ compiled: [join(root, "c.ts")] });
  const workspace = new Workspace({ root, checks: [grammar, compiler] });
  const { problems } = await workspace.write("c.ts", "1\n2\n");
  const notes = problems.flatMap(({ rows }) => rows.map(({ note }) => note));
  assert.deepEqual(notes, ["sure", "guessed elsewhere"]);
});
