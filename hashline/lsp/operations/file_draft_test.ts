import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { FileDraft } from "./file_draft.ts";
import { spliceText } from "../../text/splice.ts";
import { LineMap, PROTOCOL_LINE_BREAKS } from "../server/positions.ts";
import { toEditParts } from "./workspace_edit.ts";

const edit = (line, character, endLine, endCharacter, newText) => ({
  range: { start: { line, character }, end: { line: endLine, character: endCharacter } },
  newText,
});

function apply(text, ...steps) {
  const draft = new FileDraft(text, PROTOCOL_LINE_BREAKS);
  for (const edits of steps) draft.apply(edits);
  return spliceText(text, draft.splices());
}

test("FileDraft measures a step's edits against one text, and each step against the last", () => {
  const [one, two] = [edit(0, 0, 0, 1, "one"), edit(0, 2, 0, 3, "two")];
  assert.equal(apply("a b", [two, one]), "one two");
  assert.equal(apply("a b", [one], [two]), "ontwo b");
});

test("FileDraft keeps insertions at one place in order, and applies a repeated replacement once", () => {
  const replace = edit(0, 0, 0, 1, "z");
  assert.equal(apply("a", [edit(0, 0, 0, 0, "x"), edit(0, 0, 0, 0, "y"), replace, replace]), "xyz");
});

test("FileDraft takes a position past the end of a line or text for that end", () => {
  assert.equal(apply("a\r\nb", [edit(0, 99, 0, 99, "!"), edit(9, 0, 9, 0, "?")]), "a!\r\nb?");
});

test("FileDraft keeps each line's ending when a formatter rewrites them all", () => {
  assert.equal(apply("a\r\nb\nc\r\n", [edit(0, 0, 3, 0, "a\nb\nC\nD\n")]), "a\r\nb\nC\r\nD\r\n");
  assert.equal(apply("a\r\nb\r\n", [edit(0, 1, 1, 0, "\n"), edit(1, 1, 2, 0, "\n")]), "a\r\nb\r\n");
  assert.equal(apply("a\r\nb", [edit(1, 1, 1, 1, "\nc")]), "a\r\nb\r\nc");
});

test("FileDraft refuses edits that overlap, run backwards or split a character", () => {
  for (const edits of [[edit(0, 0, 0, 3, ""), edit(0, 2, 0, 4, "")], [edit(0, 3, 0, 2, "")]]) {
    assert.throws(() => apply("😀ab", edits), { code: "E_LSP_EDIT", message: /overlap/ });
  }
  assert.throws(() => apply("😀ab", [edit(0, 1, 0, 2, "x")]), { message: /split a character/ });
});

test("FileDraft gives what replacing the same characters gives, in the file's own endings", () => {
  const pieces = fc.array(fc.constantFrom("a", "b", " ", "😀", "字", "\n"), { maxLength: 25 });
  const cuts = fc.array(fc.tuple(fc.nat(25), fc.nat(4), pieces), { maxLength: 5 });
  fc.assert(
    fc.property(pieces, cuts, fc.constantFrom("\n", "\r\n"), (rest, cuts, ending) => {
      const characters = ["\n", ...rest];
      const spell = (part) => part.join("").replaceAll("\n", ending);
      const lines = new LineMap(spell(characters));
      const at = (index) => lines.positionAt(spell(characters.slice(0, index)).length);
      const edits = [];
      const expected = [];
      let done = 0;
      for (const [gap, length, inserted] of cuts) {
        const start = Math.min(done + gap, characters.length);
        expected.push(...characters.slice(done, start), ...inserted);
        done = Math.min(start + length, characters.length);
        edits.push({ range: { start: at(start), end: at(done) }, newText: inserted.join("") });
      }
      expected.push(...characters.slice(done));
      assert.equal(apply(spell(characters), edits), spell(expected));
    }),
    { seed: 6, numRuns: 2000 },
  );
});

test("toEditParts prefers documentChanges to changes, and refuses snippets", () => {
  const uri = import.meta.url;
  const changes = { [uri]: [edit(0, 0, 0, 0, "plain")] };
  const versioned = (edits) => [{ textDocument: { uri, version: 2 }, edits }];
  const [step] = toEditParts({
    changes,
    documentChanges: versioned([edit(0, 0, 0, 0, "versioned")]),
  });
  assert.deepEqual([step.version, step.edits[0].newText], [2, "versioned"]);
  assert.equal(toEditParts({ changes })[0].path, import.meta.filename);
  assert.throws(() => toEditParts({ documentChanges: versioned([{ snippet: {} }]) }), /snippet/);
});
