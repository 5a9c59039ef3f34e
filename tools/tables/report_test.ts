import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { FixerError, formatReport } from "./report.ts";

const DEFAULTS = { report: "changed", maxReportChars: 400 } as const;
const a = { displayPath: "docs/a.md", changedLines: 12, totalLines: 84 };
const b = { displayPath: "docs/b.md", changedLines: 3, totalLines: 18 };
const failed = { displayPath: "docs/c.md", error: new FixerError("exit code 2", "| a | b |") };
const unchanged = { displayPath: "d.md", changedLines: 0, totalLines: 5 };

test("formatReport() words one file, several, and a failure", () => {
  assert.deepEqual(
    [[a], [a, unchanged, b], [failed], [a, failed]].map((files) => formatReport(files, DEFAULTS)),
    [
      "[md-fix-tables] realigned docs/a.md, 12/84 lines changed",
      "[md-fix-tables] realigned 2 files: docs/a.md 12/84, docs/b.md 3/18",
      "[md-fix-tables] fixer failed: docs/c.md (exit code 2)",
      "[md-fix-tables] fixer failed: docs/c.md (exit code 2); realigned docs/a.md, 12/84 lines changed",
    ],
  );
});

test("formatReport() names aligned files only under always, and nothing under never", () => {
  assert.equal(formatReport([unchanged], DEFAULTS), undefined);
  assert.equal(
    formatReport([unchanged], { ...DEFAULTS, report: "always" }),
    "[md-fix-tables] already aligned: d.md",
  );
  assert.equal(formatReport([], { ...DEFAULTS, report: "always" }), undefined);
  assert.equal(formatReport([a, failed], { ...DEFAULTS, report: "never" }), undefined);
});

test("formatReport() drops whole names to fit, and keeps the count", () => {
  assert.equal(
    formatReport([a, b, b, b], { ...DEFAULTS, maxReportChars: 75 }),
    "[md-fix-tables] realigned 4 files: docs/a.md 12/84, docs/b.md 3/18, +2 more",
  );
});

test("formatReport() never quotes an error's message", () => {
  const report = (error: unknown) => formatReport([{ displayPath: "a.md", error }], DEFAULTS);
  assert.match(report(new Error("| cell |"))!, /\(see the log\)$/);
  assert.match(report(undefined)!, /\(see the log\)$/);
  assert.match(report({ code: "FS_IO_ERROR" })!, /\(FS_IO_ERROR\)$/);
});

test("formatReport() gives one ASCII line within the limit for any paths", () => {
  const paths = fc.array(fc.string({ unit: "binary" }), { minLength: 1, maxLength: 30 });
  fc.assert(
    fc.property(paths, fc.integer({ min: 20, max: 500 }), (names, maxReportChars) => {
      const files = names.map((displayPath, index) => ({
        ...[a, failed, unchanged][index % 3],
        displayPath,
      }));
      const line = formatReport(files, { report: "always", maxReportChars })!;
      assert.match(line, /^\[md-fix-tables\] [ -~]+$/);
      assert.ok(line.length <= maxReportChars);
    }),
    { seed: 1 },
  );
});
