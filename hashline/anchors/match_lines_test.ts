import assert from "node:assert/strict";
import { test } from "node:test";
import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { anchorOf, numbered, refused, setUp, text } from "../testing/fixture.ts";
import { makeTrial, seeded } from "../testing/outside_changes.ts";
import { playTrial } from "../testing/play_trial.ts";

const TWINS = "f() { / return 0 / } / g() { / return 0 / }";

/** Replaces a line with X after an outside change, and gives the file or the refusal's code. */
async function editAfter(before, after, line, end = line) {
  const { workspace, anchors, put, get } = setUp(text(before));
  const at = await anchors();
  put(text(after));
  try {
    await workspace.edit("f", [{ anchor: at[line], end: at[end], lines: "X" }]);
    return get().trimEnd().replaceAll("\n", " / ");
  } catch (error) {
    assert.equal(get(), text(after));
    return error.code;
  }
}

for (
  const [name, before, after, lines, expected] of [
    ["a new header", "a / b / c", "h / a / b / c", [2], "h / a / X / c"],
    ["a distant change", "a / b / c / d", "a / b / c / D", [2], "a / X / c / D"],
    ["changes on both sides", "a / b / c", "A / b / C", [2], "A / X / C"],
    ["the target re-indented", "a / b / c", "a /   b / c", [2], "E_STALE"],
    ["a range's middle changed", "a / b / c / d / e", "a / b / C / d / e", [1, 5], "E_STALE"],
    ["a line added in a range", "a / b / c / d / e", "a / b / c / n / d / e", [1, 5], "E_STALE"],
    ["a line removed from a range", "a / b / c / d / e", "a / b / d / e", [1, 5], "E_STALE"],
    ["a range reordered", "a / b / c / d / e / f", "a / d / e / b / c / f", [1, 6], "E_STALE"],
    [
      "a moved block",
      "a / b / c / d / e / f",
      "d / e / f / a / b / c",
      [2],
      "d / e / f / a / X / c",
    ],
    ["one line removed and added elsewhere", "a / x / b / c", "a / b / c / x", [2], "E_STALE"],
    ["the target's function deleted", TWINS, "g() { / return 0 / }", [2], "E_STALE"],
    [
      "a third look-alike on top",
      TWINS,
      `h() { / return 0 / } / ${TWINS}`,
      [2],
      "h() { / return 0 / } / f() { / X / } / g() { / return 0 / }",
    ],
    ...[2, 3, 4].map((line) => [
      `one of three twins removed (line ${line})`,
      "a / x / x / x / b",
      "a / x / x / b",
      [line],
      "E_STALE",
    ]),
    [
      "a block changed, and one with the same ending added",
      "web / image 1 / enabled",
      "web / image 2 / enabled / db / image 3 / enabled",
      [3],
      "E_STALE",
    ],
    [
      "a function extended, and one with the same ending added",
      "f() { / a / return 0 / }",
      "f() { / a / b / return 0 / } / g() { / return 0 / }",
      [3],
      "E_STALE",
    ],
    ["a block copied below itself", "a / b / c / d", "a / b / c / b / c / d", [2], "E_STALE"],
    [
      "a block copied up, and the original's head removed",
      "top / a / b / c / d / end",
      "a / b / c / d / top / c / d / end",
      [2],
      "E_STALE",
    ],
    [
      "a block copied down, and the original rewritten",
      "top / a / b / m / n / o / end",
      "top / A / B / m / n / o / a / b / end",
      [2],
      "E_STALE",
    ],
    [
      "twins at two depths, both indented",
      "s / p / q / t /  p /  q / u",
      "s /  p /  q / t /   p /   q / u",
      [5],
      "E_STALE",
    ],
    [
      "a brace moved past a word",
      "a / b / } / } / x / c / d",
      "a / b / } / x / } / c / d",
      [3],
      "E_STALE",
    ],
  ]
) {
  test(`edit() after ${name}`, async () => {
    assert.equal(await editAfter(before, after, ...lines), expected);
  });
}

test("edit() succeeds with the anchors that a stale refusal returns", async () => {
  const { workspace, anchors, put, get } = setUp(numbered(60));
  const at = await anchors();
  put(`top\n${numbered(60).replace("line 40", "  line 40")}`);
  const refusal = await refused(workspace.edit("f", [`<${at[40]}>X`]), "E_STALE");
  assert.match(refusal.message, /Nothing was written/);
  await refused(workspace.edit("f", [`<${at[20]}-${at[39]}>X`, `<${at[40]}>X`]), "E_STALE");
  await workspace.edit("f", [`<${at[39]}-${anchorOf(refusal, "  line 40")}>X`]);
  assert.equal(get(), `top\n${numbered(60).replace("line 39\nline 40", "X")}`);
});

test("edit() keeps anchors when only the line endings change", async () => {
  const { workspace, anchors, put, get } = setUp("a\nb\n");
  const at = await anchors();
  put("\uFEFFa\r\nb\r\n");
  await workspace.edit("f", [`<${at[1]}-${at[2]}>x\ny`]);
  assert.equal(get(), "\uFEFFx\r\ny\r\n");
});

test("read() gives new anchors to 20,000 re-indented lines", async () => {
  const { anchors, put } = setUp(numbered(20_000));
  const before = new Set((await anchors()).slice(1));
  put(numbered(20_000).replaceAll("line", "  line"));
  assert(!(await anchors()).some((anchor) => before.has(anchor)));
});

test("edit() does not recreate a deleted file", async () => {
  const { workspace, anchors, root } = setUp("a\n");
  const at = await anchors();
  rmSync(join(root, "f"));
  await refused(workspace.edit("f", [`<${at[1]}>x`]), "E_NOT_FOUND");
  assert.deepEqual(readdirSync(root), []);
});

test("edit() never lands on the wrong line of real files after a random change", async () => {
  const corpus = join(import.meta.dirname, "testdata/corpus");
  const files = readdirSync(corpus).sort()
    .map((name) => readFileSync(join(corpus, name), "utf8").split("\n").slice(0, -1));
  const random = seeded(2027);
  let [valid, applied] = [0, 0];
  for (let round = 0; round < 3000; round++) {
    const trial = makeTrial(files[random(files.length)], random);
    const verdict = await playTrial(trial);
    assert.notEqual(verdict, "wrong", `Round ${round}: ${trial.kind} at line ${trial.first + 1}`);
    if (trial.expected < 0 || trial.ambiguous) continue;
    valid++;
    if (verdict === "applied") applied++;
  }
  assert(applied / valid > 0.98, `${applied} of ${valid}`);
});

test("edit() shows where a long range changed, so that one retry succeeds", async () => {
  const { workspace, anchors, put, get } = setUp(numbered(700));
  const at = await anchors();
  put(numbered(700).replace("line 500\n", "changed\n"));
  const edits = [{ op: "delete", anchor: at[2], end: at[699] }];
  anchorOf(await refused(workspace.edit("f", edits), "E_STALE"), "changed");
  await workspace.edit("f", edits);
  assert.equal(get(), text("line 1 / line 700"));
});

test("edit() still refuses a range after the agent has replaced the line above a removal", async () => {
  const { workspace, anchors, put } = setUp(text("a / b / c / d / e"));
  const at = await anchors();
  put(text("a / b / d / e"));
  await workspace.edit("f", [`<${at[2]}>B`]);
  await refused(workspace.edit("f", [`<${at[1]}-${at[5]}>x`]), "E_STALE");
});

test("edit() accepts a range that was read again in pages, or edited and undone", async () => {
  const { workspace, anchors, put, get } = setUp(text("a / b / c / d / e"));
  const at = await anchors();
  put(text("a / b / d / e"));
  for (const offset of [1, 3]) await workspace.read("f", { offset, limit: 2 });
  await workspace.edit("f", [`<${at[2]}>B`]);
  await workspace.undo();
  await workspace.edit("f", [`<${at[1]}-${at[5]}>x`]);
  assert.equal(get(), "x\n");
});
