import assert from "node:assert/strict";
import { after, test } from "node:test";
import { Syntax } from "../mod.ts";

const syntax = new Syntax();
after(() => syntax.close());

/** Code to put around a case, where statements cannot stand at the top of a file. */
const FRAMES = {
  c: "void g() {\n…\n}\n",
  cpp: "void g() {\n…\n}\n",
  cs: "class K { void G() {\n…\n} }\n",
  java: "class K { void g() {\n…\n} }\n",
  go: "func g() {\n…\n}\n",
  rs: "fn g() {\n…\n}\n",
  php: "<?php\n…\n",
};

// File extension, pattern, rewrite, before; then the text after, or the reason for leaving it.
const CASES = {
  "keeps each capture one subtree": [
    ["ts", "Array<$T>", "$T[]", "let f: Array<() => void>", "let f: (() => void)[]"],
    ["ts", "Array<$T>", "$T[]", "let f: Array<A | B>, g: Array<A>", "let f: (A | B)[], g: A[]"],
    ["ts", "Array<$T>", "$T[]", "let f: Array<keyof A>", "let f: (keyof A)[]"],
    ["ts", "Array<$T>", "$T[]", "let f: Array<Array<A & B>>", "let f: (A & B)[][]"],
    ["ts", "Array<$T>", "$T[]", "let f: Array<readonly A[]>", "let f: (readonly A[])[]"],
    ["ts", "Array<$T>", "$T[]", "let f: Array<typeof a>", "let f: typeof a[]"],
    ["ts", "Maybe<$T>", "$T | null", "let f: Maybe<() => A>", "let f: (() => A) | null"],
    ["js", "freeze($A)", "$A", "map((id) => freeze({ id }))", "map((id) => ({ id }))"],
    ["js", "make($A)", "new $A()", "make(load()); make(a.B)", "new (load())(); new a.B()"],
    ["js", "neg($A)", "-$A", "neg(-a)", "-(-a)"],
    ["js", "text($A)", "$A.toString()", "x = text(1)", "x = (1).toString()"],
    ["js", "call($A)", "$A()", "call(function () {})", "(function () {})()"],
    ["py", "int($A)", "$A", "x = int(\n  a\n  - b\n)\n", "x = (a\n- b)\n"],
    ["py", "return $A", "return f($A)", "return a, b\n", "return f((a, b))\n"],
    ["py", "same($A, $B)", "$A == $B", "same(a < b, c)", "(a < b) == c"],
    ["c", "DIV($A, $B)", "$A/$B", "x = DIV(a, *p);", "x = a/(*p);"],
    ["go", "deref($A)", "*$A", "x = deref(a + b)", "x = *(a + b)"],
    ["rs", "t!($A)", "$A?", "t!(a.b()); t!(&a);", "a.b()?; (&a)?;"],
    ["java", "str($A)", "(String) $A", "x = str(a + b);", "x = (String) (a + b);"],
    ["cs", "Len($A)", "$A.Length", "x = Len(a as B);", "x = (a as B).Length;"],
    ["rb", "blank($A)", "$A.nil?", "x = blank(a || b)", "x = (a || b).nil?"],
    ["js", "all($$$A)", "x = $$$A + 1", "all(a, b)", "meaning"],
    ["js", "while (a) { $$$B }", "if (a) $$$B", "while (a) { b(); c(); }", "meaning"],
    ["py", "dict($A)", "g($A + 1)", "dict(a=1)", "meaning"],
  ],
  "keeps each replacement whole": [
    ["c", "GET($A)", "*$A", "GET(p)++;", "(*p)++;"],
    ["js", "twice($A)", "$A * 2", "1 / twice(a * b)", "1 / (a * b * 2)"],
    ["ts", "Maybe<$T>", "$T | null", "let f: Maybe<A>[]", "let f: (A | null)[]"],
    ["py", "less($A)", "$A < 1", "x = a < less(b)", "x = a < (b < 1)"],
    ["py", "both($A)", "$A, 1", "g(both(a))", "g((a, 1))"],
    ["js", "wrap($$$A)", "$$$A", "return wrap(\n// why\nx\n)", "return (// why\nx)"],
    ["js", "done($$$A)", "return $$$A", "done(\n// why\nx\n)", "return (// why\nx)"],
    ["js", "wrap($$$A)", "$$$A", "g(wrap(a, b), c)", "meaning"],
    ["js", "trace($A);", "if (on) trace($A);", "if (a) trace(1); else run();", "meaning"],
    ["js", "f($A)", "g($A) // old", "x = [f(1), 2\n]", "meaning"],
  ],
  "keeps the code around": [
    ["js", "run($A)", "$A.run()", "n = size\nrun(a || b)", "n = size\n;(a || b).run()"],
    ["js", "run($A)", "$A.run()", "n = size;\nrun(a || b)", "n = size;\n(a || b).run()"],
    ["js", "f($A)", "[$A]", "f(a)\nf(b)\nf(c)", "[a]\n;[b]\n;[c]"],
    ["js", "debug($A)", "", "a = b\ndebug(a);\n[1, 2].map(go)", "a = b\n;[1, 2].map(go)"],
    ["js", "debug($A)", "", "a = b\ndebug(a)\ndebug(b);\n(c)()", "a = b\n;(c)()"],
    ["js", "$A++", "$A += 1", "a++\n;[1].map(go)", "a += 1\n;[1].map(go)"],
    ["js", "f($A);", "g($A)", "f(1);\n[1].map(go)", "g(1);\n[1].map(go)"],
    ["c", "f($A);", "g($A)", "f(1);\nh();", "g(1);\nh();"],
    ["js", "return $A", "return f($A)", 'return"a"', 'return f("a")'],
    ["py", "return", "return None", "return -1", "unmatched"],
    ["py", "return", "return None", "return x", "unmatched"],
    ["py", "return", 'return "a"', 'return "b"', "unmatched"],
  ],
  "knows where a grammar is wrong": [
    ["js", "$A || $B", "$A ?? $B", "a && b || c", "(a && b) ?? c"],
    ["js", "pow($A, $B)", "$A ** $B", "pow(-a, 2)", "(-a) ** 2"],
    ["js", "or($A, $B)", "$A || $B", "or(a, () => b)", "a || (() => b)"],
    ["js", "len($A)", "$A.length", "len(a?.b)", "(a?.b).length"],
    ["js", "$A.has($K)", "has($A, $K)", "a?.b.has(k)", "meaning"],
    ["js", "$A.has($K)", "$A.includes($K)", "a?.b.has(k)", "a?.b.includes(k)"],
    ["ts", "$A!.$B", "$A?.$B", "a!.b.c", "a?.b.c"],
    [
      "ts",
      "Array<$T>",
      "$T[]",
      "type B = A extends Array<infer T> ? T : A",
      "type B = A extends (infer T)[] ? T : A",
    ],
    [
      "ts",
      "Maybe<$T>",
      "$T & C",
      "let a: Maybe<readonly A[] | B>",
      "let a: (readonly A[] | B) & C",
    ],
    ["ts", "$A!", "must($A)", "x = a || b!", "meaning"],
    ["rs", "wide($A)", "$A as i64", "wide(a).abs();", "(a as i64).abs();"],
    ["rs", "$A.is_empty()", "$A.len() == 0", "a.is_empty() == b;", "(a.len() == 0) == b;"],
    ["c", "SET($A)", "$A = 1", "x = b && SET(a);", "x = b && (a = 1);"],
    ["py", "mask($A)", "$A & 1", "mask(a ^ b)", "(a ^ b) & 1"],
  ],
  "keeps Python's line breaks in brackets": [
    ["py", "t($A)", "assert $A", "t(a and\n  b)", "assert (a and\n  b)"],
    ["py", "t($A, $B)", "assert $A == $B", "t(f(x), 1 +\n  2)", "assert f(x) == (1 +\n  2)"],
    ["py", "w($A)", "$A", "v = w(a + # why\n  b)", "v = (a + # why\n  b)"],
    ["py", "w($A)", "$A", "v = w(a if w(b)\n  else c)", "v = (a if b\n  else c)"],
    ["py", "w($A)", "$A", "v = w(a +\n  w(b))", "v = (a +\n  b)"],
    ["py", "w($A)", "$A", "v = w(a.\n  b), [w(c +\n  d)]", "v = (a.\n  b), [c +\n  d]"],
    ["py", "w($A)", "$A", "v = w(a + \\\n  b)", "v = a + \\\n  b"],
    ["py", "w($A)", "$A", "x = 1 +\n2\nv = w(a)", "x = 1 +\n2\nv = a"],
    ["py", "old($A)", 'd["k"]', 'f"{old(x)}"', "meaning"],
    ["py", "old($A)", "d['k']", 'f"{old(x)}"', `f"{d['k']}"`],
  ],
  "heeds a stricter judge than the grammar": [
    ["ts", "var $A = $B", "let $A = $B", "if (x) var f = 1;", "syntax"],
    ["js", "f($A)", "await f($A)", "function g() { f(1) }", "syntax"],
    ["js", "f($A)", "g($A)", "let a; let a; f(a)", "let a; let a; g(a)"],
    ["py", "f($A, $B)", "f($B, $A)", "f(1, a=2)", "syntax"],
    ["sh", "debug $A", "fi", "debug 1", "syntax"],
  ],
  "removes a statement beside a comment or another statement": [
    ["ts", "log($$$)", "", "{\n  log(1) // why\n  go()\n}", "{\n  // why\n  go()\n}"],
    ["ts", "log($$$)", "", "log(1) /* why */\ngo()", "/* why */\ngo()"],
    ["py", "print($$$)", "", "x = 1; print(8); y = 2", "x = 1; y = 2"],
    ["py", "print($$$)", "", "if a: print(1); print(2)", "if a: pass"],
    ["sh", "debug $A", "", "a; debug 1; b", "a; b"],
  ],
  "takes what the rewrite plainly means": [
    ["js", "$O[$K]", "$O.$K", "a[b]", "a.b"],
    ["js", "log($A)", 'log("$A", $A)', "log(a + b)", 'log("a + b", a + b)'],
    ["js", "log($A)", "// log($A)", "log(a + b)\nc()", "// log(a + b)\nc()"],
    ["js", "a: $V", "a: $V, b: 2", "x = { a: 1 }", "x = { a: 1, b: 2 }"],
    ["js", "f($A)", "g($A)", "f(1); ) f(2);", "g(1); ) g(2);"],
    ["py", "Optional[$T]", "$T | None", "a: Optional[List[int]]", "a: List[int] | None"],
    [
      "py",
      "Optional[$T]",
      "$T | None",
      "a: Dict[str, Optional[List[Optional[int]]]]",
      "a: Dict[str, List[int | None] | None]",
    ],
    ["go", "return $A", "return $A, nil", "return a, b", "return a, b, nil"],
    ["rb", "puts $A", "log($A)", "puts a + b", "log(a + b)"],
    ["css", "margin: $V;", "margin: $V 0;", "a { margin: 1px; }", "a { margin: 1px 0; }"],
    ["sh", "rm $A", "rm -f $A || true", 'rm "$a"', 'rm -f "$a" || true'],
  ],
  "reaches names in types": [
    ["ts", "User", "Account", "let u: User; new User()", "let u: Account; new Account()"],
    ["ts", "User", "Account", "x = { User }; a.User", "x = { User: Account }; a.User"],
    ["ts", "User", "Account", "const { User } = a", "const { User: Account } = a"],
    ["ts", "db.User", "Account", "let u: db.User = db.User", "let u: Account = Account"],
    [
      "java",
      "User",
      "Account",
      "User u = new User(User.A);",
      "Account u = new Account(Account.A);",
    ],
    ["go", "User", "Account", "var u User = User{}", "var u Account = Account{}"],
    ["rs", "User", "Account", "let u: User = User::new();", "let u: Account = Account::new();"],
    ["cpp", "User", "Account", "User u = User::make();", "Account u = Account::make();"],
    ["cs", "User", "Account", "User u = new User();", "Account u = new Account();"],
    [
      "py",
      "List[$T]",
      "list[$T]",
      "def f(a: List[A]) -> List[B]: List[C]",
      "def f(a: list[A]) -> list[B]: list[C]",
    ],
  ],
  "takes a $$$ for the rest of a block": [
    [
      "py",
      "a = []\n$$$R",
      "a = ()\n$$$R",
      "if b:\n  a = []\n  c\n  d\ne\n",
      "if b:\n  a = ()\n  c\n  d\ne\n",
    ],
    [
      "js",
      "lock();\n$$$R",
      "locked(() => { $$$R });",
      "{ lock(); a(); b(); } c();",
      "{ locked(() => { a(); b(); }); } c();",
    ],
    ["js", "$$$A; last();", "last(); $$$A", "{ a(); b(); last(); }", "{ last(); a(); b(); }"],
  ],
};

for (const [promise, cases] of Object.entries(CASES)) {
  for (const [extension, pattern, rewrite, before, outcome] of cases) {
    test(`Syntax.rewrite() ${promise}: ${JSON.stringify(before)} in .${extension}`, async () => {
      const isLeft = /^(meaning|unmatched|syntax)$/.test(outcome);
      for (const ending of before.includes("\n") ? ["\n", "\r\n"] : ["\n"]) {
        const file = (code) =>
          (FRAMES[extension] ?? "…").replace("…", () => code).replaceAll("\n", ending);
        const source = { path: `a.${extension}`, text: file(before) };
        const { text, left } = await syntax.rewrite(source, pattern, rewrite);
        assert.deepEqual(
          [text, left.map(({ reason }) => reason)],
          isLeft ? [source.text, [outcome]] : [file(outcome), []],
        );
      }
    });
  }
}

test("Syntax.rewrite() repairs or leaves each of thousands of matches on its own account", async () => {
  const block = (a, b, c) => `n = m\n${a}\nx = ${b}\nif (a) ${c}\n`.repeat(1500);
  const text = block("run(a || b)", "run(1)", "run(c)");
  const result = await syntax.rewrite({ path: "a.js", text }, "run($A)", "$A.run()");
  assert.equal(result.text, block(";(a || b).run()", "(1).run()", "c.run()"));

  const mixed = "run(a);\nrun(...b);\n".repeat(1500);
  const { count, left } = await syntax.rewrite(
    { path: "a.js", text: mixed },
    "run($A)",
    "$A.run()",
  );
  assert.deepEqual([count, left.length, left.every(({ line }) => line % 2 === 0)], [
    1500,
    1500,
    true,
  ]);
});

test("Syntax.rewrite() leaves only the matches that a stricter judge rejects", async () => {
  const code = (keyword) =>
    `${keyword} a = () => { if (x) var b = 1; ${keyword} c = 2; };\n` +
    `var d = 1;\n${keyword} e = 2;\nvar d = 3;\n${keyword} f = 4;\n`;
  const source = { path: "a.js", text: code("var") };
  const { text, left } = await syntax.rewrite(source, "var $A = $B", "let $A = $B");
  assert.deepEqual([text, left.map(({ line }) => line)], [code("let"), [1, 2, 4]]);
});

test("Syntax.rewrite() refuses a rewrite that doubles with each nesting", async () => {
  const text = "f(".repeat(40) + "a".repeat(1000) + ")".repeat(40);
  await assert.rejects(syntax.rewrite({ path: "a.js", text }, "f($A)", "[$A, $A]"), {
    code: "E_TOO_LARGE",
  });
});
