import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { numbered, refused, setUp, text } from "../../testing/fixture.ts";
import { occurrences } from "../../text/occurrences.ts";

const swap = (old_string, new_string = "X", more = {}) => [{ old_string, new_string, ...more }];

test("occurrences() agrees with a look at every offset", () => {
  const word = (maxLength) =>
    fc.string({ unit: fc.constantFrom("a", "a", "b"), minLength: 1, maxLength });
  fc.assert(
    fc.property(word(6), word(40), fc.integer({ min: 1, max: 9 }), (unit, rest, times) => {
      const needle = unit.repeat(times);
      const haystack = rest + needle + unit + rest;
      const expected = [...haystack].flatMap((_, at) =>
        haystack.startsWith(needle, at) ? [at] : []
      );
      assert.deepEqual([...occurrences(haystack, needle)], expected);
    }),
    { seed: 1, numRuns: 2000 },
  );
});

test("edit() applies old_string in an unread file, which write may still not replace", async () => {
  const { workspace, get } = setUp("a\nb\nb\n");
  await workspace.edit("f", swap("a"));
  await workspace.edit("f", swap("b", "Y", { replace_all: true }));
  assert.equal(get(), "X\nY\nY\n");
  await refused(workspace.write("f", "x"), "E_NOT_READ");
});

test("edit() applies old_string in lines that someone else added", async () => {
  const { workspace, put, get } = setUp(numbered(9));
  await workspace.read("f");
  put(`${numbered(9).replace("line 2", "two").replace("line 6", "new\nline 6")}last\n`);
  await workspace.edit("f", [...swap("line 4\nline 5\nnew"), ...swap("last"), ...swap("two")]);
  assert.equal(get(), text("line 1 / X / line 3 / X / line 6 / line 7 / line 8 / line 9 / X"));
});

for (
  const [name, after] of [
    ["removed", "top / end / (a / b)"],
    ["changed", "top / a / B / end / (a / b)"],
    ["parted", "top / a / new / b / end / (a / b)"],
  ]
) {
  test(`edit() takes no unseen twin for shown text that was ${name}`, async () => {
    const { workspace, put, get } = setUp(text("top / a / b / end"));
    await workspace.read("f");
    put(text(after));
    await workspace.edit("f", swap("top", "TOP"));
    const { files } = await workspace.edit("f", swap("a\nb")).catch((refusal) => refusal);
    assert.equal(get(), text(after).replace("top", "TOP"));
    assert.deepEqual(files[0].rows.slice(-2).map((row) => row.text), ["(a", "b)"]);
    await workspace.edit("f", swap("a\nb"));
    assert.match(get(), /end\n\(X\)\n$/);
  });
}

test("edit() takes no twin that only a read in the same message has shown", async () => {
  const { workspace, open, put, get } = setUp(text("top / a / end"));
  await workspace.read("f");
  put(text("top / end / more / a"));
  const together = open({ agent: { id: "main", message: 2, sentTogether: true } });
  await together.read("f");
  await refused(together.edit("f", swap("a")), "E_RANGE_UNSERVED");
  await together.edit("f", swap("more"));
  assert.equal(get(), text("top / end / X / a"));
});

for (
  const [line, old, difference] of [
    ["say “hi”", 'say "hi"', '“ (U+201C) where old_string has "'],
    ["1\u00A0km", "1 km", "a no-break space (U+00A0) where old_string has a space"],
    ["\tif a:", "    if a:", "a tab where old_string has a space"],
    ["cafe\u0301s", "cafés", "e\u0301 (U+0065 U+0301) where old_string has é (U+00E9)"],
    ["a\u200Bb", "ab", "\u200B (U+200B) where old_string has b"],
    ["a — b", "a - b", "— (U+2014) where old_string has -"],
    ["好，😀", "好,😀", "， (U+FF0C) where old_string has ,"],
    ["a ", "top\na\nend", "a space where old_string has a line break"],
    ["abc", "abc ", "a line break where old_string has a space"],
  ]
) {
  test(`edit() names the character in which ${JSON.stringify(old)} differs`, async () => {
    const { workspace } = setUp(`top\r\n${line}\r\nend\r\n`);
    const { message, files } = await refused(workspace.edit("f", swap(old)), "E_NO_MATCH");
    assert(message.includes(`Line 2 has ${difference}.`), message);
    assert(files[0].rows.some((row) => row.text === line));
  });
}

test("edit() finds a row with empty cells, whatever their padding", async () => {
  const row = (last, pad) => `|${`${pad}|`.repeat(40)} ${last} |`;
  const pad = " ".repeat(30);
  const { workspace, get } = setUp({ "t.md": `${row("a", pad)}\n${row("b", pad)}\n` });
  await refused(workspace.edit("t.md", swap(row("c", " "))), "E_NO_MATCH");
  await workspace.edit("t.md", swap(row("b", " ")));
  assert.equal(get("t.md"), `${row("a", pad)}\nX\n`);
});

test("edit() does not take the start of a cell for the whole", async () => {
  const { workspace, get } = setUp({ "t.md": "| ab   | c |\n|   a   | c |\n" });
  await workspace.edit("t.md", swap("|  a ", "| z "));
  assert.equal(get("t.md"), "| ab   | c |\n| z | c |\n");
});

// At this size one quadratic step takes minutes, so the test would hang.
test("no repetitive text holds up edit(), write() or read()", async () => {
  const units = ["a", " ", "| ", "|-", "\\n", "<a", "// ...", "e\u0301", "\r", "'", "> ", "a\r\n"];
  for (const unit of units) {
    const long = unit.repeat(300_000 / unit.length);
    const half = long.slice(long.length / 2);
    const { workspace } = setUp({ "t.md": `${long}\n` });
    const [{ anchor }] = (await workspace.read("t.md")).rows;
    await refused(workspace.edit("t.md", swap(half)), "E_AMBIGUOUS");
    await refused(workspace.edit("t.md", swap(`${half}|?${half}`)), "E_NO_MATCH");
    await workspace.edit("t.md", [`<${anchor}+>${half}?`]);
    await workspace.edit("t.md", swap(half, `${half}!`, { replace_all: true }));
    await workspace.write("t.md", `?${long}`);
  }
});

test("edit() refuses to replace all with more than a file can hold", async () => {
  const { workspace } = setUp("a".repeat(100_000));
  const edits = swap("a", "b".repeat(100_000), { replace_all: true });
  await refused(workspace.edit("f", edits), "E_TOO_LARGE");
});
