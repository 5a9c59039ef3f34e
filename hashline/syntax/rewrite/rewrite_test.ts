import assert from "node:assert/strict";
import { after, test } from "node:test";
import fc from "fast-check";
import { Syntax } from "../mod.ts";

const syntax = new Syntax();
after(() => syntax.close());

// Name, file extension, pattern, rewrite, before, after, and the reasons for any matches left.
const CASES = [
  ["fills in metavariables", "js", "f($A, $B)", "g($B, $A)", "f(1, x + 2);\n", "g(x + 2, 1);\n"],
  ["is not thrown by emoji", "js", "f($A)", "g($A)", 'a("🧾字"); f("🧾");', 'a("🧾字"); g("🧾");'],
  ["keeps $& literal", "js", "f($A)", 'g($A, "$&")', "f('$&$1');", "g('$&$1', \"$&\");"],
  ["joins a metavariable to a word", "js", "get($A)", "get$A()", "get(Name);", "getName();"],
  [
    "keeps the layout and comments of what it does not change",
    "js",
    "f($A, $B)",
    "g($A, $B)",
    "f(\n  a, // first\n  /* second */ b,\n);\n",
    "g(\n  a, // first\n  /* second */ b,\n);\n",
  ],
  [
    "keeps a chain's line breaks",
    "js",
    "$A.then($F)",
    "$A.map($F)",
    "p\n  .then(f);",
    "p\n  .map(f);",
  ],
  [
    "does not split a word at a line break",
    "js",
    "$A.get()",
    "$A.tryget()",
    "a.\n  get();",
    "a.\n  tryget();",
  ],
  [
    "does not leave a line break after return",
    "js",
    "x = $A",
    "return $A",
    "x =\n  1;",
    "return 1;",
  ],
  [
    "appends to arguments",
    "js",
    "f($$$A)",
    "f($$$A, z)",
    "f(); f(a); f(a, b,);",
    "f(z); f(a, z); f(a, b, z,);",
  ],
  ["prepends to arguments", "js", "f($$$A)", "g(z, $$$A)", "f(); f(a, b);", "g(z); g(z, a, b);"],
  [
    "prepends on a line of its own",
    "js",
    "f($$$A)",
    "g(z, $$$A)",
    "f(\n  a,\n);",
    "g(z,\n  a,\n);",
  ],
  ["makes no tuple of a trailing comma", "py", "f($A)", "not ($A)", "f(\n    a,\n)\n", "not (a)\n"],
  [
    "keeps the lines of a condition",
    "js",
    "$A || $B",
    "$A ?? $B",
    "a || // why\n  b\n  || c",
    "a ?? // why\n  b\n  ?? c",
  ],
  ["writes one semicolon", "js", "f($A)", "g($A);", "f(1);\n", "g(1);\n"],
  [
    "keeps the semicolon",
    "js",
    "var $A = $B",
    "const $A = [$B]",
    "var a = 1;\n",
    "const a = [1];\n",
  ],
  ["rewrites matches inside metavariables", "js", "f($A)", "[$A]", "f(f(f(1)));", "[[[1]]];"],
  ["rewrites a chain", "js", "$A.b()", "c($A)", "a.b().b();", "c(c(a));"],
  [
    "rewrites a capture that is used twice",
    "js",
    "two($A)",
    "[$A, $A]",
    "two(two(1));",
    "[[1, 1], [1, 1]];",
  ],
  ["leaves a match that overlaps another", "js", "f(f($A))", "g($A)", "f(f(f(1)));", "g(f(1));", [
    "overlap",
  ]],
  [
    "rewrites a match in the part that a pattern leaves open",
    "js",
    "if ($C) $B",
    "if (!$C) $B",
    "if (a) x(); else if (b) y();",
    "if (!a) x(); else if (!b) y();",
  ],
  [
    "keeps async, or leaves the match",
    "js",
    "function $F($$$P) { $$$B }",
    "const $F = ($$$P) => { $$$B }",
    "function a() {\n  x();\n}\nasync function b() {}\n",
    "const a = () => {\n  x();\n}\nasync function b() {}\n",
    ["unmatched"],
  ],
  [
    "renames under async",
    "js",
    "function a() { $$$B }",
    "function b() { $$$B }",
    "async function a() {}",
    "async function b() {}",
  ],
  ["drops no comment", "js", "f($A, $B)", "g($B, $A)", "f(a, /* why */ b);", "f(a, /* why */ b);", [
    "unmatched",
  ]],
  [
    "drops no clause",
    "ts",
    "class $A extends B { $$$M }",
    "const $A = mixin(B, class { $$$M });",
    "class A extends B implements C {}",
    "class A extends B implements C {}",
    ["unmatched"],
  ],
  [
    "parts no macro from its operand",
    "c",
    "a = $B;",
    "a = f($B);",
    "void g() { a = 64 KB; }",
    "void g() { a = 64 KB; }",
    ["unmatched"],
  ],
  [
    "strands no operand",
    "py",
    "assert $A",
    "check($A)",
    'assert a\nassert b, "why"\n',
    'check(a)\nassert b, "why"\n',
    ["unmatched"],
  ],
  [
    "extends a header",
    "js",
    "class $A",
    "class $A extends Base",
    "class A {\n  b() {}\n}",
    "class A extends Base {\n  b() {}\n}",
  ],
  [
    "indents in the file's own steps",
    "go",
    "must($A)",
    "if err := $A; err != nil {\n    return err\n}",
    "func f() error {\n\tfor {\n\t\tmust(g())\n\t}\n}\n",
    "func f() error {\n\tfor {\n\t\tif err := g(); err != nil {\n\t\t\treturn err\n\t\t}\n\t}\n}\n",
  ],
  [
    "indents a captured block, but not its strings or blank lines",
    "py",
    "for $X in $Y:\n  $$$B",
    "if $Y:\n  for $X in $Y:\n    $$$B",
    'def f():\n    for a in b:\n        g("""x\n  y""")\n\n        if a:\n            h()\n',
    'def f():\n    if b:\n        for a in b:\n            g("""x\n  y""")\n\n            if a:\n                h()\n',
  ],
  [
    "outdents a captured block, and those in it",
    "py",
    "with lock:\n  $$$B",
    "$$$B",
    "def f():\n    with lock:\n        a()\n        with lock:\n            b()\n            c()\n    d()\n",
    "def f():\n    a()\n    b()\n    c()\n    d()\n",
  ],
  [
    "gives a block written on one line its lines back",
    "js",
    "$A.forEach(($X) => { $$$B })",
    "for (const $X of $A) { $$$B }",
    "function f() {\n  a.forEach((x) => {\n    g(x);\n    h(x); // last\n  })\n}\n",
    "function f() {\n  for (const x of a) {\n    g(x);\n    h(x); // last\n  }\n}\n",
  ],
  [
    "lets no comment swallow code",
    "py",
    "f($$$A)",
    "g($$$A) + 1",
    "f(a  # why\n)\n",
    "g(a  # why\n) + 1\n",
  ],
  [
    "leaves no line for an empty block",
    "js",
    "function $F() { $$$B }",
    "function $F() {\n  start();\n  $$$B\n}",
    "function a() {}\n",
    "function a() {\n  start();\n}\n",
  ],
  [
    "joins statements",
    "js",
    "const $A = $B; return $A;",
    "return $B;",
    "function f() {\n  const a = g();\n  return a;\n}",
    "function f() {\n  return g();\n}",
  ],
  [
    "removes a statement with its line",
    "js",
    "log($$$)",
    "",
    "a();\n  log(1);\n  log(\n2);\nb(); log(3);\n",
    "a();\nb();\n",
  ],
  [
    "leaves a Python block a body",
    "py",
    "log($$$)",
    "",
    "if a:\n    log(1)\n    log(2)\nif b:\n    log(3)\n    c()\n",
    "if a:\n    pass\nif b:\n    c()\n",
  ],
  [
    "hands an else to no other statement",
    "py",
    "if $C:\n  $$$B",
    "while $C:\n  $$$B",
    "if a:\n    b()\nelse:\n    c()\nif d:\n    e()\n",
    "if a:\n    b()\nelse:\n    c()\nwhile d:\n    e()\n",
    ["unmatched"],
  ],
  [
    "hands an else to no outer if",
    "js",
    "if ($C) { $$$B }",
    "if (on) { if ($C) { $$$B } }",
    "if (a) {} else {}",
    "if (a) {} else {}",
    ["unmatched"],
  ],
  [
    "indents a block that follows a comment",
    "py",
    "if $C:\n  $$$B",
    "if $C:\n  log()\n  $$$B",
    "if a:  # why\n    b()\nelse:\n    c()\n",
    "if a:\n    log()\n    # why\n    b()\nelse:\n    c()\n",
  ],
  [
    "takes no except for part of a body",
    "py",
    "try:\n  $$$A\nfinally:\n  $$$B",
    "$$$A\n$$$B",
    "try:\n  a\nexcept E:\n  b\nfinally:\n  c\n",
    "try:\n  a\nexcept E:\n  b\nfinally:\n  c\n",
  ],
  ["leaves no hole in a list", "js", "f($A)", "", "x = [a, f(1), b];", "x = [a, f(1), b];", [
    "position",
  ]],
  [
    "leaves an arrow its body",
    "js",
    "f($A)",
    "",
    "g = () =>\n  f(1)\nrun()",
    "g = () =>\n  f(1)\nrun()",
    ["position"],
  ],
  ["leaves || its operand", "sh", "echo $A", "", "a || echo b\nrm c\n", "a || echo b\nrm c\n", [
    "position",
  ]],
  ["leaves a redirection its command", "sh", "echo $A", "", "echo a > f\n", "echo a > f\n", [
    "position",
  ]],
  [
    "moves no statement out of an if",
    "c",
    "free($P);",
    "free($P);\n$P = NULL;",
    "void f() {\n  if (p)\n    free(p);\n}",
    "void f() {\n  if (p)\n    free(p);\n}",
    ["position"],
  ],
  [
    "moves no statement out of a one-line block",
    "py",
    "f($A)",
    "g($A)\nh()",
    "if a: f(1)\n",
    "if a: f(1)\n",
    ["position"],
  ],
  ["keeps a guarding semicolon", "js", "f($A)", "", "a()\nf(1)\n;[1].map(g)", "a()\n;[1].map(g)"],
  [
    "keeps Go's trailing comma",
    "go",
    "f($$$A)",
    "w(g($$$A), 1)",
    "func a() {\n\tf(\n\t\tb,\n\t\tc,\n\t)\n}",
    "func a() {\n\tw(g(\n\t\tb,\n\t\tc,\n\t), 1)\n}",
  ],
  ["keeps a space in JSX", "tsx", "<b>$$$C</b>", "<i>$$$C</i>", "<b>x y </b>", "<i>x y </i>"],
  [
    "adds the parentheses that precedence needs, and no others",
    "js",
    "twice($A)",
    "$A * 2",
    "twice(a + b); twice(a.b); 1 + twice(a); 1 / twice(a); twice(twice(-a)).b;",
    "(a + b) * 2; a.b * 2; 1 + a * 2; 1 / (a * 2); (-a * 2 * 2).b;",
  ],
  ["groups an operand of not", "py", "no($A)", "not $A", "no(a or b)", "not (a or b)"],
  ["groups before Rust's ?", "rs", "t($A)", "$A?", "fn f() { t(&a); }", "fn f() { (&a)?; }"],
  [
    "needs no parentheses for a nested match",
    "js",
    "$A || $B",
    "$A ?? $B",
    "a || b || c",
    "a ?? b ?? c",
  ],
  ["groups PHP's dot", "php", "cat($A)", "$A . 1", "<?php -cat($a + 1);", "<?php -(($a + 1) . 1);"],
  ["groups an arrow's object", "js", "f($A)", "{ a: $A }", "() => f(1)", "() => ({ a: 1 })"],
  [
    "takes a macro's argument whole",
    "rs",
    "eq!($A, $B)",
    "ok!($B == $A)",
    "fn f() { eq!(a.len(), b || c); eq!(a, b, c); }",
    "fn f() { ok!((b || c) == a.len()); eq!(a, b, c); }",
  ],
  ["removes a last line", "py", "log($$$)", "", "a()\nlog(1)", "a()"],
  [
    "leaves an if its body",
    "c",
    "log($A);",
    "",
    "void f() {\n  if (a)\n    log(1);\n  b();\n}",
    "void f() {\n  if (a)\n    ;\n  b();\n}",
  ],
  [
    "leaves an if its body without semicolons",
    "js",
    "log($A)",
    "",
    "if (a)\n  log(1)\nb()",
    "if (a)\n  ;\nb()",
  ],
  [
    "keeps PHP's own variables",
    "php",
    "$_GET[$K]",
    "$request->get($K)",
    "<?php $_GET['a'] . $b['c'];",
    "<?php $request->get('a') . $b['c'];",
  ],
];

for (const [name, extension, pattern, rewrite, before, expected, left = []] of CASES) {
  test(`Syntax.rewrite() ${name}`, async () => {
    for (const ending of before.includes("\n") ? ["\n", "\r\n"] : ["\n"]) {
      const text = before.replaceAll("\n", ending);
      const result = await syntax.rewrite({ path: `a.${extension}`, text }, pattern, rewrite);
      assert.equal(result.text, expected.replaceAll("\n", ending));
      assert.deepEqual(result.left.map(({ reason }) => reason), left);
    }
  });
}

test("Syntax.rewrite() changes only what differs, so other lines keep their anchors", async () => {
  const text = "test(() => {\n  test(() => {});\n});\n";
  const { splices, count } = await syntax.rewrite({ path: "a.js", text }, "test($F)", "it($F)");
  assert.deepEqual(splices, [{ start: 0, end: 4, text: "it" }, { start: 15, end: 19, text: "it" }]);
  assert.equal(count, 2);
});

test("Syntax.rewrite() refuses a metavariable that the pattern does not capture", async () => {
  for (const rewrite of ["g($B)", "g($$$)", "g($_)", "g($A_id)", "g($Admin)", "get$B()"]) {
    await assert.rejects(syntax.rewrite({ path: "a.js", text: "" }, "f($A, $_)", rewrite), {
      code: "E_REWRITE",
    });
  }
});

test("Syntax.rewrite() takes matches 500 deep, and refuses more", async () => {
  const nest = (depth) => ({ path: "a.js", text: "f(".repeat(depth) + 1 + ")".repeat(depth) });
  const { text } = await syntax.rewrite(nest(500), "f($A)", "[$A]");
  assert.equal(text, "[".repeat(500) + 1 + "]".repeat(500));
  await assert.rejects(syntax.rewrite(nest(501), "f($A)", "[$A]"), { code: "E_TOO_MANY" });
});

test("Syntax.rewrite() agrees with a rewrite of the expression's own tree, however it is laid out", async () => {
  const { expression } = fc.letrec((tie) => ({
    expression: fc.oneof(
      { maxDepth: 4 },
      fc.constantFrom("a", "1", '"f(x, y)"', "`🧾\n`"),
      fc.record({
        name: fc.constantFrom("f", "f", "k"),
        args: fc.array(tie("expression"), { maxLength: 3 }),
        gap: fc.constantFrom("", " ", "\n  ", "\r\n\t"),
        comma: fc.boolean(),
      }),
    ),
  }));
  const print = (node) =>
    typeof node === "string"
      ? node
      : `${node.name}(${node.gap}${node.args.map(print).join(`,${node.gap}`)}${
        node.comma && node.args.length > 0 ? "," : ""
      }${node.gap})`;
  const rules = [
    ["f($A, $B)", "g($B, $A)", (args) => args.length === 2 && `g(${args[1]},${args[0]})`],
    ["f($$$A)", "g(0, $$$A)", (args) => `g(${[0, ...args]})`],
    ["f($$$A)", "f($$$A, 0)", (args) => `f(${[...args, 0]})`],
    ["f($$$A)", "[$$$A].length", (args) => `[${args}].length`],
    ["f($A)", "$A.f()", (args) => args.length === 1 && `${args[0].replace(/^1$/, "(1)")}.f()`],
    [
      "f($$$A, $Z)",
      "g($Z, $$$A)",
      (args) => args.length > 0 && `g(${[args.at(-1), ...args.slice(0, -1)]})`,
    ],
  ];
  const squeeze = (code) => code.replace(/(`[^`]*`|"[^"]*")|\s+/g, "$1").replace(/,([)\]])/g, "$1");
  await fc.assert(
    fc.asyncProperty(
      expression,
      fc.constantFrom(...rules),
      async (tree, [pattern, rewrite, rule]) => {
        const model = (node) => {
          if (typeof node === "string") return node;
          const args = node.args.map(model);
          return (node.name === "f" && rule(args)) || `${node.name}(${args})`;
        };
        const { text } = await syntax.rewrite(
          { path: "a.js", text: `x = ${print(tree)};` },
          pattern,
          rewrite,
        );
        assert.equal(squeeze(text), `x=${model(tree)};`);
      },
    ),
    { seed: 5, numRuns: 600 },
  );
});
