import assert from "node:assert/strict";
import { after, test } from "node:test";
import { outliner, stringFinder, Syntax } from "../syntax/mod.ts";
import { anchorOf, refused, setUp } from "../testing/fixture.ts";

const syntax = new Syntax();
after(() => syntax.close());
const HOOKS = { outliner: outliner(syntax), stringFinder: stringFinder(syntax) };

const ONE = "def one():\n    return 1\n";
const TWO = "# Two.\n@deco(\n    2,\n)\ndef two():\n    return 2\n";
const THREE = "def three():\n    return 3\n";
const BOX = "class Box:\n    def size(self):\n        return 0\n";
const python = (...declarations) => declarations.join("\n\n");
const SOURCE = python(ONE, TWO, THREE, BOX);

/** A Python file of which only the outline was shown, and the anchors of its headers by name. */
async function outlined() {
  const fixture = setUp({ "a.py": SOURCE }, HOOKS);
  const { rows } = await fixture.workspace.read("a.py", { outline: true });
  const at = Object.fromEntries(rows.map((row) => [/(\w+)[(:]/.exec(row.text)[1], row.anchor]));
  return { ...fixture, at, edit: (...edits) => fixture.workspace.edit("a.py", edits) };
}

test("a move goes beside a whole declaration, named by symbol or by its folded row", async () => {
  for (const name of [() => "two", () => "two()", (at) => at.two]) {
    for (
      const [symbol, side, expected] of [
        ["three", "before", python(ONE, THREE, TWO, BOX)],
        ["one", "after", python(TWO, ONE, THREE, BOX)],
      ]
    ) {
      const { edit, at, get } = await outlined();
      await edit({ op: "move", symbol, [side]: name(at) });
      assert.equal(get("a.py"), expected);
    }
  }
});

test("a range of whole declarations is spaced as a symbol is, and any other moves exactly", async () => {
  const cases = [
    [0, python(ONE, BOX), python("x = 1\n", TWO, THREE)],
    [2, python(ONE, BOX), `x = 1\n${python(TWO, THREE, "")}`],
  ];
  for (const [blanks, source, destination] of cases) {
    const { workspace, anchors, get } = setUp({ "a.py": SOURCE, "b.py": "x = 1\n" }, HOOKS);
    const at = await anchors("a.py");
    await workspace.edit("a.py", [{ op: "move", anchor: at[5], end: at[14 + blanks], to: "b.py" }]);
    assert.deepEqual([get("a.py"), get("b.py")], [source, destination]);
  }
});

test("only a comment or decorator is moved in among others", async () => {
  const { workspace, anchors, get } = setUp({ "a.py": SOURCE }, HOOKS);
  const at = await anchors("a.py");
  const move = (edit) => workspace.edit("a.py", [{ op: "move", ...edit }]);
  await refused(move({ symbol: "three", after: at[8] }), "E_AMBIGUOUS");
  await move({ anchor: at[5], before: at[9] });
  assert.match(get("a.py"), /\)\n# Two\.\ndef two/);
  await move({ symbol: "one", after: at[13] });
  assert(get("a.py").includes(python(THREE, ONE, BOX)));
});

test("a folded row is refused where it may mean its declaration, until its inside is shown", async () => {
  for (
    const item of [
      (at) => ({ op: "delete", anchor: at.one }),
      (at) => ({ op: "delete", anchor: at.Box }),
      (at) => ({ op: "indent", anchor: at.one }),
      (at) => ({ op: "move", anchor: at.two, to: "b.py" }),
      (at) => ({ op: "move", anchor: at.one, end: at.three, to: "b.py" }),
      (at) => ({ op: "move", symbol: "one", after: at.Box, indent: 1 }),
      (at) => ({ anchor: at.one, old_string: "one", new_string: "x", replace_all: true }),
      (at) => ({ op: "insert_before", anchor: at.two, lines: "x = 1" }),
      (at) => `<${at.one}>def one():\n    return 9`,
      (at) => `<${at.one}+>def nine():\n    return 9`,
    ]
  ) {
    const { edit, at, get } = await outlined();
    await refused(edit(item(at)), "E_AMBIGUOUS");
    assert.equal(get("a.py"), SOURCE);
    await edit(item(at));
    assert.notEqual(get("a.py"), SOURCE);
  }
});

test("a folded row is one line for an edit that can only mean that", async () => {
  const { edit, at, get } = await outlined();
  await edit(
    `<${at.one}>def one(\n    a,\n):  # New.`,
    `<${at.three}+>    log()`,
    { op: "insert_before", anchor: at.two, lines: "@more" },
  );
  assert.equal(
    get("a.py"),
    SOURCE.replace("one():", "one(\n    a,\n):  # New.").replace("def two", "@more\ndef two")
      .replace("three():", "three():\n    log()"),
  );
});

test("a word that is both an anchor and a name is refused, with the spelling of each", async () => {
  const { workspace, anchors, put, get } = setUp({ "other.txt": "a\nb\n" }, HOOKS);
  const [, word] = await anchors("other.txt");
  const named = `def ${word}():\n    pass\n`;
  put(python(ONE, named, THREE), "a.py");
  await anchors("a.py");
  const move = (symbol, after) => workspace.edit("a.py", [{ op: "move", symbol, after }]);
  const { message } = await refused(move("one", word), "E_AMBIGUOUS");
  assert(message.includes(`"${word}:1"`) && message.includes(`"${word}()"`), message);
  await refused(workspace.edit(undefined, [{ op: "delete", anchor: word }]), "E_AMBIGUOUS");
  assert.match(
    (await refused(workspace.edit("a.py", [{ op: "delete", anchor: word }]), "E_BAD_ANCHOR"))
      .message,
    /"symbol"/,
  );

  await move("one", `${word}()`);
  await move("three", `${word}:1`);
  assert.equal(get("a.py"), python(named, ONE));
  await workspace.edit(undefined, [`<${word}>A`]);
  assert.equal(get("other.txt"), `A\n\n${THREE}\nb\n`.replaceAll("\n\n", "\n\n\n"));
});

test("a moved declaration takes the indentation and style of its place", async () => {
  for (
    const [destination, place, expected] of [
      [python(ONE, THREE), {}, python(ONE, THREE, "def size(self):\n    return 0\n")],
      ["def a():\n\tpass\n", {}, "def a():\n\tpass\n\ndef size(self):\n\treturn 0\n"],
      [THREE, { before: "three" }, `def size(self):\n    return 0\n\n${THREE}`],
      [
        "class B:\n  def m():\n    pass\n",
        { after: "B.m" },
        "class B:\n  def m():\n    pass\n\n  def size(self):\n    return 0\n",
      ],
    ]
  ) {
    const { workspace, get } = setUp({ "a.py": BOX, "b.py": destination }, HOOKS);
    await workspace.edit("a.py", [{ op: "move", symbol: "Box.size", to: "b.py", ...place }]);
    assert.equal(get("b.py"), expected);
  }
});

test("a docstring follows its function, unless it would then say something else", async () => {
  const indent = (text) => text.replace(/^(?=.)/gm, "    ");
  for (
    const [body, follows] of [
      ['    """Sum.\n\n    More.\n      Deeper.\n    """\n', true],
      ['    r"""\n    a\\n\n    b"""\n', true],
      ['    """Sum.\n\nAt the margin.\n    More.\n    """\n', false],
      ['    """Sum, \\\n    joined.\n    """\n', false],
      ['    x = """Sum.\n    More.\n    """\n', false],
      ['    """Sum.\n    More.\n    """.strip()\n', false],
    ]
  ) {
    const source = `def f():\n${body}`;
    const { workspace, get } = setUp({ "a.py": python(BOX, source) }, HOOKS);
    await workspace.edit("a.py", [{ op: "move", symbol: "f", after: "Box.size" }]);
    const moved = follows ? indent(source) : `    def f():\n    ${body}`;
    assert.equal(get("a.py"), `${BOX}\n${moved}`);
  }
});

test("a Go declaration takes its package line to a new file of its folder", async () => {
  const source = "package a\n\nfunc F() {}\n\nfunc G() {}\n\nfunc H() {}\n";
  const { workspace, get } = setUp({ "a.go": source }, HOOKS);
  const { notices } = await workspace.edit(
    "a.go",
    [["F", "b.go"], ["G", "b.go"], ["H", "c/c.go"]].map(([symbol, to]) => ({
      op: "move",
      symbol,
      to,
    })),
  );
  assert.equal(get("b.go"), "package a\n\nfunc F() {}\n\nfunc G() {}\n");
  assert.match(notices.at(-1), /c\.go has no package line/);
});

test("a line that undo restored is among the rows that refuse its old anchor", async () => {
  const long = `def long():\n${"    step()\n".repeat(20)}`;
  const { workspace, anchors } = setUp({ "a.py": python(ONE, long, THREE) }, HOOKS);
  await workspace.read("a.py", { outline: true });
  const at = await anchors("a.py");
  await workspace.edit("a.py", [{ op: "delete", symbol: "long" }]);
  await workspace.undo();
  for (const [line, text] of [[5, "def long():"], [15, "    step()"]]) {
    const refusal = await refused(workspace.edit("a.py", [`<${at[line]}>x`]), "E_STALE");
    assert(anchorOf(refusal, text));
    assert(refusal.files[0].rows.some((row) => row.line === line));
  }
});
