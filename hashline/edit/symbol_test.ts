import assert from "node:assert/strict";
import { after, test } from "node:test";
import { outliner, stringFinder, Syntax } from "../syntax/mod.ts";
import { refused, setUp } from "../testing/fixture.ts";

const syntax = new Syntax();
after(() => syntax.close());
const HOOKS = { outliner: outliner(syntax), stringFinder: stringFinder(syntax) };

/** The directive and the macro are valid C++ that the grammar cannot read. */
const UNREADABLE = `namespace {

class Gate {
 public:
  Gate(int most)
      :
#if !defined(NDEBUG)
        most_(most),
#endif
        left_(most) {
    check(most >= 0);
  }

  int Open(int count)
      LOCKS_REQUIRED(mutex_);

  void Close() { left_++; }

 private:
  int left_;
};

class Other {
 public:
  Other(int a) : a_(a) {}
  int a_;
};

}  // namespace

void Helper::Set(int limit) {
  limit_ = limit;
}

int last() {
  return 1;
}
`;

test("no edit by symbol goes by lines that the parser got wrong", async () => {
  const expected = {
    "Open": "  int Open(int count)\n      LOCKS_REQUIRED(mutex_);\n",
    "Close": "  void Close() { left_++; }\n",
    "Helper::Set": "void Helper::Set(int limit) {\n  limit_ = limit;\n}\n",
    "last": "int last() {\n  return 1;\n}\n",
    "Gate": UNREADABLE.slice(UNREADABLE.indexOf("class Gate"), UNREADABLE.indexOf("class Other")),
  };
  const codeOf = (text) => text.split("\n").filter(Boolean);
  const doubted = [];
  for (const [symbol, text] of Object.entries(expected)) {
    const { workspace, get } = setUp({ "a.cc": UNREADABLE }, HOOKS);
    const error = await workspace.edit("a.cc", [{ op: "delete", symbol }]).then(() => {}, (e) => e);
    if (/lines are in doubt/.test(error?.message)) doubted.push(symbol);
    const left = error ? UNREADABLE : UNREADABLE.replace(text, "");
    assert.deepEqual(codeOf(get("a.cc")), codeOf(left), symbol);
  }
  assert.ok(doubted.includes("Open") && !doubted.includes("Close"), `${doubted}`);
});

test("a read of such a file goes by its indentation, and says that it did not parse", async () => {
  const { workspace } = setUp({ "a.cc": UNREADABLE }, HOOKS);
  const caveat = ["Parts did not parse, so declarations may be missing or cut wrongly."];
  const { rows, notices } = await workspace.read("a.cc#Open");
  assert.deepEqual([rows.map(({ line }) => line), notices], [[14, 15], caveat]);
  assert.deepEqual((await workspace.read("a.cc", { outline: true })).notices, caveat);
});

test("an error casts no doubt on declarations whose indentation agrees", async () => {
  const text =
    "namespace n {\nint a() MACRO(x) {\n  go();\n}\n#define B 1 /* b */\n#define C \\\n  2\n" +
    "int d() { return 1; }\n\n}\nstruct {\n  int a GUARD(b) = 1 1;\n} e;\n";
  const declarations = await syntax.outline({ path: "a.cc", text });
  assert.deepEqual(
    declarations.filter(({ name }) => "Bde".includes(name))
      .map(({ name, endLine, misread = false }) => [name, endLine, misread]),
    [["B", 5, false], ["d", 8, false], ["e", 13, false]],
  );
});

test("a symbol is not taken for its only declaration, or for missing, beside unread code", async () => {
  const text = UNREADABLE.replace("  int Open", "  Gate(const Gate&) = delete;\n\n  int Open");
  const { workspace } = setUp({ "a.cc": text }, HOOKS);
  const remove = (symbol) => workspace.edit("a.cc", [{ op: "delete", symbol }]);
  await refused(remove("Gate.Gate"), "E_AMBIGUOUS");
  assert.match((await refused(remove("Shut"), "E_NO_MATCH")).message, /Parts did not parse/);
});

test("deleting a name that stands for several declarations says so", async () => {
  const { workspace } = setUp({ "a.rs": "struct A;\n\nimpl A {}\n" }, HOOKS);
  const { notices } = await workspace.edit("a.rs", [{ op: "delete", symbol: "A" }]);
  assert.deepEqual(notices, ["A was 2 declarations (struct at 1, impl at 3)."]);
});

test("a symbol that is missing is refused with the closest one", async () => {
  const { workspace } = setUp({ "a.cc": "namespace n {\nint area(int a) {\n}\n}\n" }, HOOKS);
  const edit = workspace.edit("a.cc", [{ op: "delete", symbol: "area(int)" }]);
  assert.match((await refused(edit, "E_NO_MATCH")).message, /It has n\.area\./);
});

test("a method stays a method in a file that is indented in another style", async () => {
  const { workspace, get } = setUp({
    "tabs.py": "class A:\n\tdef f(self):\n\t\tpass\n\n\tdef g(self):\n\t\treturn 3\n",
    "spaces.py": "class B:\n    def h(self):\n        return 2\n",
  }, HOOKS);
  const { rows } = await workspace.read("spaces.py");
  await workspace.edit("tabs.py", [{ op: "move", symbol: "A.g", after: rows[2].anchor }]);
  assert.ok(get("spaces.py").endsWith("2\n\n    def g(self):\n        return 3\n"));
});

test("a function that moves to a component goes into its script", async () => {
  const component = "<script setup>\nconst a = 1\n</script>\n\n<template><p /></template>\n";
  for (const ending of ["\n", "\r\n"]) {
    const saved = (text) => text.replaceAll("\n", ending);
    const files = { "a.js": "function f() {\n  go()\n}\n", "b.vue": saved(component) };
    const { workspace, get } = setUp(files, HOOKS);
    await workspace.edit("a.js", [{ op: "move", symbol: "f", to: "b.vue" }]);
    assert.equal(get("b.vue"), saved(component.replace("1\n", "1\n\nfunction f() {\n  go()\n}\n")));
  }
});

test("a C function is not parted from its attribute, or from a body that does not parse", async () => {
  const cases = {
    boot: '/* Boots. */\nSECTION(".boot")\nvoid boot(void) {\n  go();\n}\n\nint ok(void) {}\n',
    helper: "static void helper(void);\n\nint ok(void) {}\n\nstatic void helper(void) {\n" +
      "#if X\n  if (a) {\n#else\n  if (b) {\n#endif\n    go();\n  }\n}\n",
  };
  for (const [symbol, text] of Object.entries(cases)) {
    const { workspace, get } = setUp({ "a.c": text }, HOOKS);
    await refused(workspace.edit("a.c", [{ op: "delete", symbol }]), "E_AMBIGUOUS");
    await workspace.edit("a.c", [{ op: "delete", symbol: "ok" }]);
    assert.equal(get("a.c").trim(), text.replace(/int ok.*\n\n?/, "").trim());
  }
});

test("a prototype is not parted from an attribute in a conditional below it", async () => {
  const text = "namespace n {\n\nvoid Note(const char* format, ...)\n#if defined(X)\n" +
    "    __attribute__((__format__(__printf__, 1, 2)))\n#endif\n    ;\n\nint Last();\n\n}\n";
  const { workspace } = setUp({ "a.cc": text }, HOOKS);
  await refused(workspace.edit("a.cc", [{ op: "delete", symbol: "Note" }]), "E_AMBIGUOUS");
  const { rows } = await workspace.read("a.cc#Note");
  assert.deepEqual(rows.map(({ line }) => line), [3, 4, 5, 6, 7]);
});
