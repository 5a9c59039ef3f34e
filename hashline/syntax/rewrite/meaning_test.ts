/**
 * Holds rewrites to the languages' own parsers and interpreters, on seeded random programs. Each
 * program calls `f`, and each rewrite puts the body of `f` in place of the call.
 *
 * @module
 */
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import { createRequire } from "node:module";
import process from "node:process";
import { after, test } from "node:test";
import fc from "fast-check";
import { Syntax } from "../mod.ts";

const syntax = new Syntax();
after(() => syntax.close());

const PROGRAMS = Number(process.env.PROGRAMS ?? 400);

/**
 * Code made by filling each `_` of random `forms` with more of the same, and adding no parentheses.
 * A call of `f` is marked as `‹a¦b›`.
 */
function codeFrom(atoms, forms) {
  const fill = ([form, ...parts]) => form.replace(/_/g, () => parts.shift());
  const inside = (list, code) =>
    fc.constantFrom(...list).chain((form) =>
      fc.tuple(fc.constant(form), ...form.match(/_/g).map(() => code)).map(fill)
    );
  let code = fc.constantFrom(...atoms);
  for (let depth = 0; depth < 3; depth++) {
    code = fc.oneof(
      { arbitrary: fc.constantFrom(...atoms), weight: 2 },
      { arbitrary: inside(forms, code), weight: 3 },
      { arbitrary: inside(["‹_¦_›"], code), weight: 2 },
    );
  }
  return inside(forms, fc.oneof(code, inside(["‹_¦_›"], code)));
}

/** Spells each marked call as `template`, from the innermost out. */
function spell(marked, template) {
  const innermost = /‹([^‹¦›]*)¦([^‹¦›]*)›/g;
  while (marked.includes("‹")) {
    marked = marked.replace(
      innermost,
      (_, A, B) => template.replace(/\$([AB])/g, (_, name) => ({ A, B })[name]),
    );
  }
  return marked;
}

/** Seeded programs with a call, each with one of `bodies`. */
function sample(program, bodies) {
  const withCall = program.filter((marked) => marked.includes("‹"));
  return fc.sample(fc.tuple(withCall, fc.constantFrom(...bodies)), { seed: 12, numRuns: PROGRAMS });
}

/** Rewrites each valid program, and requires that it is described as before and that little is left. */
async function assertSameMeaning(path, pattern, cases, describeAll) {
  const expected = await describeAll(cases.map(({ reference, body }) => [reference, body]));
  const originals = await describeAll(cases.map(({ text, body }) => [text, body]));
  const valid = cases.map((each, at) => ({ ...each, expected: expected[at] }))
    .filter((_, at) => expected[at] !== null && originals[at] !== null);
  const results = await Promise.all(
    valid.map(({ text, body }) => syntax.rewrite({ path, text }, pattern, body)),
  );
  const actual = await describeAll(results.map(({ text }, at) => [text, valid[at].body]));
  const wrong = valid.flatMap(({ text, body, expected, isRun }, at) => {
    const isComparable = isRun || !results[at].text.includes(pattern.slice(0, 2));
    const isWrong = actual[at] === null || (isComparable && actual[at] !== expected);
    return isWrong ? [{ text, body, result: results[at].text }] : [];
  });
  assert.deepEqual(wrong.sort((a, b) => a.text.length - b.text.length).slice(0, 12), []);
  const rewritten = results.reduce((sum, { count }) => sum + count, 0);
  const left = results.reduce((sum, result) => sum + result.left.length, 0);
  assert.ok(valid.length > PROGRAMS / 5, `only ${valid.length} programs were valid`);
  assert.ok(left < rewritten / 20, `${left} matches were left, and ${rewritten} rewritten`);
}

const binary = (operators) => operators.split(",").map((operator) => `_ ${operator} _`);
const asBody = (form) => {
  const names = ["$A", "$B", "$A"];
  return form.replace(/_/g, () => names.shift());
};
const grouped = (body) => `(${body.replace(/\$[AB]/g, "($&)")})`;

const SCRIPT_FORMS = [
  ...binary("+,-,*,/,%,**,<<,>>>,&,|,^,<,>=,==,!==,&&,||,??"),
  ...["-_", "+_", "!_", "~_", "typeof _", "void _", "_ ? _ : _", "(_)", "(_, _)", "[_]", "_.k"],
  ...["_?.k", "_[_]", "`${_}`", "(() => _)()", "{ k: _ }", "() => _", "function () { return _ }"],
  ...["_.valueOf()", "[\n_\n]"],
];
const SCRIPT_ATOMS = ["a", "b", "o", "2", "0", '"s"', "`t`", "/r/", "null"];

test("a rewritten JavaScript program gives the same values, with or without semicolons", async () => {
  const code = codeFrom(SCRIPT_ATOMS, SCRIPT_FORMS);
  const statement = fc.tuple(
    fc.constantFrom("out.push(…)", "x = …", "‹…¦a›", "if (b) x = …", "out.push((() => …)())"),
    code,
    fc.constantFrom("\n", "\n", ";\n", " // why\n"),
  ).map(([form, value, ending]) => form.replace("…", () => value) + ending);
  const program = fc.array(statement, { minLength: 1, maxLength: 3 }).map((all) => all.join(""));
  const cases = sample(program, ["$A", ...SCRIPT_FORMS.map(asBody)]).map(([marked, body]) => {
    const text = spell(marked, "f($A, $B)");
    return { text, reference: text, body, isRun: true };
  });
  const run = ([text, body]) => {
    const start = `"use strict"; let a = 3, b = 7, o = { k: 5 }, x, out = [];
      const f = ($A, $B) => (${body});
      // The text of a function is not its meaning.
      Function.prototype.toString = () => "function";`;
    const { toString } = Function.prototype;
    try {
      const values = new Function(`${start}\n${text}\n;return [x, ...out];`)();
      return JSON.stringify(
        values,
        (_, value) => value instanceof Object && !(value instanceof Function) ? value : `${value}`,
      );
    } catch {
      return null;
    } finally {
      Function.prototype.toString = toString;
    }
  };
  await assertSameMeaning("a.js", "f($A, $B)", cases, (all) => all.map(run));
});

/** The tree that TypeScript's own parser gives, without its parentheses; null for an error. */
function typescriptTree([text]) {
  const ts = createRequire(new URL("../../../tests/servers/", import.meta.url))("typescript-5");
  const file = ts.createSourceFile("a.ts", text, ts.ScriptTarget.Latest);
  const flatten = (sign, parts) =>
    `${sign}<${parts.map((part) => part.startsWith(sign) ? part.slice(2, -1) : part)}>`;
  const print = (node) => {
    if (ts.isParenthesizedExpression(node)) return print(node.expression);
    if (ts.isParenthesizedTypeNode(node)) return print(node.type);
    const children = [];
    ts.forEachChild(node, (child) => void children.push(print(child)));
    // `(A | B) | C` is `A | B | C`.
    if (ts.isUnionTypeNode(node)) return flatten("|", children);
    if (ts.isIntersectionTypeNode(node)) return flatten("&", children);
    const isLeaf = children.length === 0;
    return `${node.kind}/${node.operator}(${isLeaf ? node.text : children})`;
  };
  return file.parseDiagnostics.length > 0 ? null : print(file);
}

test("rewritten TypeScript has the tree of the fully parenthesized rewrite", async () => {
  const types = [
    ...binary("|,&"),
    ...["_[]", "_[_]", "keyof _", "readonly _[]", "() => _", "new () => _", "(_)", "[_, _]"],
    ...["_ extends K ? _ : _", "K extends _ ? _ : _", "G<_>", "{ k: _ }", "[...(_)]", "[(_)?]"],
  ];
  const values = [
    ...binary("+,*,<,>,===,&&,in,instanceof"),
    ...["_ as T", "_ satisfies T", "<T>_", "_!", "!_", "await _", "new _()", "new _", "_()", "_.k"],
    ...["_ ? _ : _", "async () => _", "x = _", "(_)", "g<T>(_)", "typeof _", "{ k: _ }"],
  ];
  for (
    const [frame, call, atoms, forms] of [
      ["let v: …;", "F<$A, $B>", ["A", "string", "typeof a", "1", "n.A"], types],
      ["async () => { v = …; };", "f($A, $B)", ["a", "1", "this"], values],
    ]
  ) {
    const inFrame = (code) => frame.replace("…", () => code);
    const cases = sample(codeFrom(atoms, forms), ["$A", ...forms.map(asBody)]).map((
      [marked, body],
    ) => (
      { text: inFrame(spell(marked, call)), reference: inFrame(spell(marked, grouped(body))), body }
    ));
    await assertSameMeaning("a.ts", call, cases, (all) => all.map(typescriptTree));
  }
});

/** Runs each program, and prints what it left in `x`; or null if it failed. */
const PYTHON_RUNNER = `
import json, re, sys
def run(text, body):
    names = dict(a=3, b=2, c=True)
    try:
        exec("f = lambda A, B: (" + body.replace("$", "") + ")\\n" + text, names)
        return re.sub("<function .*? at \\\\w+>", "function", repr(names["x"]))
    except Exception:
        return None
print(json.dumps([run(*each) for each in json.load(sys.stdin)]))`;

test("a rewritten Python program gives the same values", async () => {
  const forms = [
    ...binary("+,-,*,//,%,&,|,^,>>,<,==,!=,and,or,is not"),
    ...["-_", "~_", "not _", "_ if _ else _", "(_)", "[_][0]", "_.real", "_ ** 2", "(lambda: _)()"],
    ...["(_, _)[1]", "abs(\n  _\n  - _\n)", "(_ in [_])"],
  ];
  const program = fc.tuple(
    fc.constantFrom("x = …\n", "x = [… for i in [1]]\n", "if c: x = …\n", "x = ‹\n…\n- 1¦b\n›\n"),
    codeFrom(["a", "b", "c", "5"], forms),
  ).map(([form, value]) => form.replace("…", () => value));
  const cases = sample(program, ["$A", ...forms.map(asBody)]).map(([marked, body]) => {
    const text = spell(marked, "f($A, $B)");
    return { text, reference: text, body, isRun: true };
  });
  await assertSameMeaning("a.py", "f($A, $B)", cases, (all) => {
    const python = process.platform === "win32" ? "python" : "python3";
    const options = { input: JSON.stringify(all), encoding: "utf8" };
    const { stdout, error } = spawnSync(python, ["-W", "ignore", "-c", PYTHON_RUNNER], options);
    assert.ifError(error);
    return JSON.parse(stdout);
  });
});
