import assert from "node:assert/strict";
import { chmodSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setUp } from "../testing/fixture.ts";
import { seeded } from "../testing/outside_changes.ts";
import { snapshot } from "../testing/snapshot.ts";

const PATHS = ["a", "b", "c", "d/e", "d/f/g"];

/** In these files every line is a declaration. */
const outliner = ({ lines }) =>
  Promise.resolve(
    lines.slice().map((text, index) => [text.trim(), index + 1]).filter(([name]) => name).map((
      [name, line],
    ) => ({ name, path: [name], kind: "word", commentLine: line, line, endLine: line, depth: 0 })),
  );

/** The rows of each text file. */
async function readAll(workspace) {
  const files = new Map();
  for (const path of PATHS) {
    const page = await workspace.read(path).catch((error) =>
      assert.equal(error.code, "E_NOT_FOUND")
    );
    if (page) files.set(path, page.rows);
  }
  return files;
}

/** A random batch that holds no conflict, and the rows that it must leave in each file. */
function makeBatch(files, random, fresh) {
  const pick = (list) => list[random(list.length)];
  const cells = new Map([...files].map(([path, rows]) => [
    path,
    rows.map((row) => ({ row, before: [], own: [row], after: [], isClaimed: false })),
  ]));
  const ends = new Map();
  const written = new Set();
  const edits = [];
  for (let count = 1 + random(5); count > 0; count--) {
    const path = pick(PATHS);
    const range = (cells.get(path) ?? []).slice(random(6)).slice(0, 1 + random(3));
    const op = pick(["append", "replace", "delete", "indent", "move", "move"]);
    const text = fresh();
    if (op === "append") {
      edits.push({ op, file_path: path, lines: text });
      ends.set(path, [...ends.get(path) ?? [], { text }]);
      written.add(path);
    }
    if (op === "append" || !range.length || range.some((cell) => cell.isClaimed)) continue;
    const rows = range.map(({ row }) => row);
    const edit = rows.length === 1 && rows[0].text && random(2)
      ? { op, file_path: path, symbol: rows[0].text.trim() }
      : { op, anchor: rows[0].anchor, end: rows.at(-1).anchor };
    for (const cell of range) {
      Object.assign(cell, { isClaimed: true, own: op === "indent" ? cell.own : [] });
    }
    if (op === "replace") [edit.lines, range[0].own] = [text, [{ text }]];
    if (op === "replace" || op === "indent") written.add(path);
    if (op === "move") {
      const to = pick(PATHS);
      const cell = pick((cells.get(to) ?? []).filter(({ isClaimed }) => !isClaimed));
      const side = pick(["after", "before"]);
      edit.indent = random(2);
      written.add(to);
      if (cell && random(3)) {
        edit[side] = cell.row.anchor;
        cell.isClaimed = true;
        cell[side] = rows;
      } else {
        edit.to = to;
        ends.set(to, [...ends.get(to) ?? [], ...rows]);
      }
    }
    edits.push(edit);
  }

  const expected = new Map(
    PATHS.filter((path) => cells.has(path) || ends.has(path)).map((path) => [path, [
      ...(cells.get(path) ?? []).flatMap(({ before, own, after }) => [...before, ...own, ...after]),
      ...ends.get(path) ?? [],
    ]]),
  );
  const [from, to] = [pick(PATHS), pick(PATHS)];
  if (files.has(from) && !expected.has(to)) {
    edits.push({ op: "move_file", file_path: from, to });
    expected.set(to, expected.get(from)).delete(from);
  } else if (files.has(from) && !written.has(from) && random(2)) {
    edits.push({ op: "delete_file", file_path: from });
    expected.delete(from);
  }
  return { edits, expected };
}

test("random moves, indents and file operations agree with lists of lines, and all undo", async () => {
  const sent = new Set();
  for (let seed = 1; seed <= 40; seed++) {
    const random = seeded(seed);
    let words = 0;
    const fresh = () => `é${words++}`;
    const makeFile = () => {
      const ending = random(2) ? "\n" : "\r\n";
      const lines = Array.from(
        { length: 7 },
        () => random(4) ? "\t".repeat(random(2)) + fresh() : "",
      );
      return "\uFEFF".repeat(random(2)) + lines.join(ending) + ending.repeat(random(2));
    };
    const before = { a: makeFile(), b: makeFile(), binary: Uint8Array.of(0, 255, seed) };
    const { workspace, root } = setUp(before, { outliner });
    for (const path of ["a", "binary"]) chmodSync(join(root, path), 0o750);

    const history = [];
    for (let round = 0; round < 5; round++) {
      const { edits, expected } = makeBatch(await readAll(workspace), random, fresh);
      if (round === 1) edits.push({ op: "move_file", file_path: "binary", to: "x/binary" });
      if (round === 3) edits.push({ op: "delete_file", file_path: "x/binary" });
      if (edits.length === 0) continue;
      for (const { op } of edits) sent.add(op);
      const earlier = snapshot(root);
      if ((await workspace.edit(undefined, edits)).files.length) history.push(earlier);

      const files = await readAll(workspace);
      const context = `seed ${seed}: ${JSON.stringify(edits)}`;
      assert.deepEqual([...files.keys()].sort(), [...expected.keys()].sort(), context);
      for (const [path, rows] of files) {
        const [found, wanted] = [rows, expected.get(path)].map((list) =>
          list.filter(({ text }) => text)
        );
        assert.deepEqual(
          found.map(({ text, anchor }, at) => [text.trim(), wanted[at]?.anchor && anchor]),
          wanted.map(({ text, anchor }) => [text.trim(), anchor]),
          context,
        );
      }
    }
    for (const earlier of history.reverse()) {
      await workspace.undo();
      assert.deepEqual(snapshot(root), earlier, `seed ${seed}`);
    }
  }
  assert.equal(sent.size, 7);
});
