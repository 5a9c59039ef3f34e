import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Syntax } from "./mod.ts";

const syntax = new Syntax();
after(() => syntax.close());

async function find(pattern, text, path = "a.ts") {
  return (await syntax.find({ path, text }, pattern)).map(({ start, end }) =>
    text.slice(start, end)
  );
}

async function outline(path, text) {
  return (await syntax.outline({ path, text })).filter(({ local }) => !local)
    .map(({ path, line, endLine }) => `${path.join(">")} ${line}-${endLine}`);
}

test("Syntax.find() gives offsets, lines and captures", async () => {
  const source = { path: "a.ts", text: '"🧾";\nf(a,\n  b, c,);' };
  assert.deepEqual(await syntax.find(source, "$_F($A, $$$REST)"), [
    { start: 6, end: 19, line: 2, endLine: 3, captures: { A: "a", REST: "b, c" } },
  ]);
});

test("Syntax.find() holds a repeated name to the same code, but not $_", async () => {
  const text = 'a.b == a . b; a == b; "x y" == "xy"; f(1) == f(2);';
  assert.deepEqual(await find("$A == $A", text), ["a.b == a . b"]);
  assert.equal((await find("$_ == $_", text)).length, 4);
  assert.deepEqual(await find("f($$$A) + g($$$A)", "f(1, 2) + g(1,2); f(1) + g(1, 2)"), [
    "f(1, 2) + g(1,2)",
  ]);
});

test("Syntax.find() lets $$$ stand anywhere in a list", async () => {
  const text = "f(); f(x); f(x, a); f(a, x); f(x, a, x); f(a, b);";
  assert.deepEqual(await find("f($$$, x)", text), ["f(x)", "f(a, x)", "f(x, a, x)"]);
  assert.deepEqual(await find("f(x, $$$)", text), ["f(x, a)", "f(x, a, x)"]);
  assert.equal((await find("f($$$, x, $$$)", text)).length, 4);
});

test("Syntax.find() lets a last $$$ take the rest of a block, even none", async () => {
  const text = "def f():\n    ctx.args = []\n    a()\n    b()\ndef g():\n    ctx.args = []\nc()\n";
  assert.deepEqual(await find("ctx.args = []\n$$$REST", text, "a.py"), [
    "ctx.args = []\n    a()\n    b()",
    "ctx.args = []",
  ]);
});

test("Syntax.find() sees through comments and missing semicolons, not into strings", async () => {
  const text = 'f(/* a */ 1)\nf(2); // f(3)\n"f(4)"';
  assert.deepEqual(await find("f($A);", text), ["f(/* a */ 1)", "f(2);"]);
  assert.deepEqual(await find('f("\\n")', 'f("a\\n")\nf("\\n")', "a.py"), ['f("\\n")']);
  assert.deepEqual(await find("for (;$C;) {}", "for (a;;) {}\nfor (;b;) {}", "a.js"), [
    "for (;b;) {}",
  ]);
});

test("Syntax.find() minds the spaces in a string, and not those in JSX", async () => {
  const text = "f(`${a} ${b}`); f(`${a}${b}`)";
  assert.deepEqual(await find("f(`${$A} ${$B}`)", text), ["f(`${a} ${b}`)"]);
  const [{ captures }] = await syntax.find({ path: "a.ts", text: 'f(" a ")' }, 'f("$S")');
  assert.equal(captures.S, " a ");
  assert.equal((await find("<p> $$$ </p>", "[<p>a</p>, <p><b /> c</p>]", "a.tsx")).length, 2);
  assert.equal((await find("<p>$A</p>", "[<p> <b /> </p>, <p><b /> c</p>]", "a.tsx")).length, 1);
  assert.equal((await find("<p>Hi</p>", "<p>\n  Hi\n</p>", "a.tsx")).length, 1);
});

test("Syntax.find() parses no file that holds a name only inside longer words", async (t) => {
  // A text that is parsed is refused for its length.
  const small = new Syntax({ maxLength: 20 });
  t.after(() => small.close());
  const search = (code) => small.find({ path: "a.py", text: code.padEnd(21) }, "$A.get($B)");
  assert.deepEqual(await search("a.target(getter)"), []);
  await assert.rejects(search("a.target(get)"), { code: "E_TOO_LARGE" });
});

test("Syntax.find() finds a token that touches a word", async () => {
  assert.deepEqual(await find("px", "fn f() { m!(10px); }", "a.rs"), ["px"]);
  assert.deepEqual(await find("$A if $B else $C", "1if a else 2", "a.py"), ["1if a else 2"]);
  assert.deepEqual(await find('"\\nb"', '"\\nb"'), ['"\\nb"']);
});

test("Syntax.find() hints at what is wrong with a pattern", async () => {
  for (
    const [pattern, message] of [
      [" ", /is empty/],
      ["$$$A", /only a \$\$\$/],
      ["f(a))", /extra "\)"/],
      ['f("a)', /Close its string/],
      ["f(...)", /Write \$\$\$/],
      [".then($F)", /\$A\.then/],
      ["function\\s+.*", /regular expression/],
      ["$A +", /whole expression/],
      ["$A $B", /whole expression/],
      [`f(${"$A,".repeat(41)})`, /40 metavariables/],
      ["a".repeat(2001), /2000 characters/],
    ]
  ) await assert.rejects(find(pattern, "a"), { code: "E_PATTERN", message }, pattern);
});

test("Syntax.find() copes with long lists and deep trees", async () => {
  const list = `[${Array.from({ length: 5000 }, (_, at) => at)}]`;
  assert.deepEqual(await find("[$$$, $A, $$$, $B, $$$, $C, $$$, []]", list), []);
  await assert.rejects(find("[$$$, $A, $$$, $A, $$$]", list), { code: "E_TOO_MANY" });
  assert.deepEqual(await find("f($A)", `${"[".repeat(20_000)}f(1)${"]".repeat(20_000)}`), ["f(1)"]);
});

test("Syntax refuses a text past its size limit, by name", async () => {
  const text = (length) => `f(1) //`.padEnd(length, "x");
  assert.deepEqual(await find("f($A)", text(2_000_000)), ["f(1)"]);
  const source = { path: "big.ts", text: text(2_000_001) };
  for (const call of [syntax.find(source, "f($A)"), syntax.outline(source), syntax.check(source)]) {
    await assert.rejects(call, { code: "E_TOO_LARGE", message: /^big\.ts/ });
  }
});

test("Syntax stops a parse that is cancelled, and goes on working", async () => {
  const source = { path: "long.ts", text: "f(1, [2, 3]);\n".repeat(100_000) };
  await assert.rejects(syntax.outline(source, { signal: AbortSignal.timeout(30) }), {
    name: "TimeoutError",
  });
  assert.deepEqual(await outline("a.ts", "class A {}"), ["A 1-1"]);
});

test("Syntax.outline() opens a long function or wrapper, and folds a short one", async () => {
  const body = (lines) => `  function inner() {}\n${"  step();\n".repeat(lines)}`;
  assert.deepEqual(await outline("a.js", `function outer() {\n${body(1)}}`), ["outer 1-4"]);
  assert.deepEqual(await outline("a.js", `function outer() {\n${body(70)}}`), [
    "outer 1-73",
    "outer>inner 2-2",
  ]);
  assert.deepEqual(await outline("a.js", `(function () {\n${body(70)}})();`), ["inner 2-2"]);
});

test("Syntax.outline() names C++ tests, and folds an interface's helper types", async () => {
  assert.deepEqual(await outline("a.cpp", "TEST_F(Cache, Evicts) {\n  int a;\n}"), [
    "Cache>Evicts 1-3",
  ]);
  const helpers = "namespace A {\n  interface B {}\n  function f() {}\n}";
  assert.deepEqual(await outline("a.ts", helpers), ["A 1-4", "A>B 2-2", "A>f 3-3"]);
  assert.deepEqual(await outline("a.ts", `interface A {}\n${helpers}`), [
    "A 1-1",
    "A 2-5",
    "A>f 4-4",
  ]);
});

test("Syntax.outline() finds the declarations that follow a syntax error", async () => {
  assert.deepEqual(await outline("a.sh", 'a() {\n  x="1\n}\nb() {\n  y\n}\n'), ["b 4-6"]);
});

test("Syntax.outline() lists Markdown headings, but not what only looks like one", async () => {
  const text = [
    "---\n# front matter\n---\n# Guide #\n",
    "````sh\n```\n# code\n````\n",
    "Set-up\n------\n- item\n---\n<!--\n# comment\n-->\n#hashtag\n",
    "### C#\n\n    # indented\n",
    "Other\n=====\n",
  ].join("\n");
  for (const ending of ["\n", "\r\n"]) {
    assert.deepEqual(await outline("a.md", text.replaceAll("\n", ending)), [
      "Guide 4-22",
      "Guide>Set-up 11-22",
      "Guide>Set-up>C# 20-22",
      "Other 24-25",
    ]);
  }
});

test("Syntax.outline() keeps an outline apart from other languages' and from callers", async () => {
  const text = "function f() {}\ninterface A {}";
  const [first] = await syntax.outline({ path: "a.ts", text });
  first.line = 9;
  first.path.push("changed");
  assert.deepEqual(await outline("b.ts", text), ["f 1-1", "A 2-2"]);
  assert.deepEqual(await outline("a.js", text), ["f 1-1"]);
});

test("Syntax.outline() has nothing for an unknown language", async () => {
  assert.equal(await syntax.outline({ path: "a.txt", text: "class A {}" }), undefined);
  assert.deepEqual(await syntax.outline({ path: "a.ts", text: "" }), []);
});
