/**
 * Runs common codemods over real projects. Each result is judged without the rewrite's own proof:
 * the language's parser reads the file before and after, the codemod is applied to both trees, and
 * they must then be equal.
 *
 * @module
 */
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { Syntax } from "../../hashline/syntax/mod.ts";
import { printTable } from "../report.ts";
import { corpus, filesIn, nameOf, TYPESCRIPT } from "./inputs.ts";

/** A node's kind or text, then its children. Parentheses are left out. */
type Tree = [label: string, ...children: Tree[]];

/** Patterns and their rewrites. `type:` marks a pattern for types. */
const CODEMODS = {
  typescript: [
    ["type:Array<$T>", "$T[]"],
    ["type:$T[]", "Array<$T>"],
    ["$A as $T", "<$T>$A"],
    ["$A!", "$A"],
    ["isFunction($A)", 'typeof $A === "function"'],
    ["Subscriber", "Sink"],
  ],
  javascript: [
    ["$A && $A.$B", "$A?.$B"],
    ["$A || $B", "$A ?? $B"],
    ["$A.includes($B)", "$A.indexOf($B) !== -1"],
    ["$A.at(-1)", "$A[$A.length - 1]"],
    ["Boolean($A)", "!!$A"],
    ["Object.hasOwn($A, $B)", "$B in $A"],
  ],
  python: [
    ["os.path.join($A, $B)", "Path($A) / $B"],
    ["$A is None", "not $A"],
    ["$A % $B", "$A.format($B)"],
    ["$A.get($B)", "$A[$B]"],
  ],
} as const;

const PYTHON_TREES = `
import ast, json, sys
def tree(node):
    if isinstance(node, ast.Name): return [node.id]
    if isinstance(node, list): return ["list", *map(tree, node)]
    if not isinstance(node, ast.AST): return [str(node)]
    return [type(node).__name__, *(tree(it) for name, it in ast.iter_fields(node) if name != "ctx")]
def parse(text):
    try: return tree(ast.parse(text))
    except SyntaxError: return ["error", [text]]
print(json.dumps([parse(text) for text in json.load(sys.stdin)]))`;

function pythonTrees(texts: readonly string[]): Tree[] {
  const options = { input: JSON.stringify(texts), encoding: "utf8", maxBuffer: 2 ** 30 } as const;
  return JSON.parse(execFileSync("python3", ["-W", "ignore", "-c", PYTHON_TREES], options));
}

const ts = createRequire(import.meta.url)(TYPESCRIPT);

function scriptTree(text: string): Tree {
  const file = ts.createSourceFile("a.ts", text, ts.ScriptTarget.Latest);
  // deno-lint-ignore no-explicit-any
  const tree = (node: any): Tree => {
    if (ts.isParenthesizedExpression(node)) return tree(node.expression);
    if (ts.isParenthesizedTypeNode(node)) return tree(node.type);
    if (ts.isIdentifier(node)) return [node.text];
    if (ts.isTypeReferenceNode(node) && !node.typeArguments) return tree(node.typeName);
    const children: Tree[] = [];
    ts.forEachChild(node, (child: unknown) => void children.push(tree(child)));
    return [`${node.kind} ${node.operator} ${children.length > 0 ? "" : node.text}`, ...children];
  };
  return file.parseDiagnostics.length > 0 ? ["error", [text]] : tree(file);
}

/** Applies a codemod to a tree, from the leaves up. A label that starts with `HOLE_` is a hole. */
function transform([label, ...children]: Tree, pattern: Tree, rewrite: Tree): Tree {
  const node: Tree = [label, ...children.map((child) => transform(child, pattern, rewrite))];
  const captures = new Map<string, Tree>();
  const fits = (goal: Tree, tree: Tree): boolean => {
    if (!goal[0].startsWith("HOLE_")) {
      return goal[0] === tree[0] && goal.length === tree.length &&
        goal.every((child, at) => at === 0 || fits(child as Tree, tree[at] as Tree));
    }
    const earlier = captures.get(goal[0]);
    captures.set(goal[0], tree);
    return !earlier || JSON.stringify(earlier) === JSON.stringify(tree);
  };
  const fill = ([own, ...parts]: Tree): Tree => captures.get(own) ?? [own, ...parts.map(fill)];
  return fits(pattern, node) ? fill(rewrite) : node;
}

/** Runs one codemod over `files`, and lists those whose meaning it changed. */
async function runCodemod(
  syntax: Syntax,
  files: readonly string[],
  [marked, rewrite]: readonly [string, string],
): Promise<{ rewritten: number; left: string[]; wrong: string[] }> {
  const pattern = marked.replace(/^type:/, "");
  const isPython = files[0].endsWith(".py");
  const parse = (texts: string[]) => isPython ? pythonTrees(texts) : texts.map(scriptTree);
  const [goal, template] = parse(
    [pattern, rewrite].map((code) =>
      (marked === pattern ? "x = " : "type x = ") + code.replaceAll("$", "HOLE_")
    ),
  ).map((file) => {
    const child = (tree: Tree, ...path: number[]) =>
      path.reduce((node, at) => node.at(at) as Tree, tree);
    if (isPython) return child(file, 1, 1, 2);
    return marked === pattern ? child(file, 1, 1, -1) : child(file, 1, -1);
  });
  const results = await Promise.all(files.map(async (path) => {
    const before = readFileSync(path, "utf8");
    return { path, before, ...await syntax.rewrite({ path, text: before }, pattern, rewrite) };
  }));
  const changed = results.filter(({ before, text }) => before !== text);
  const [befores, afters] = (["before", "text"] as const).map((side) =>
    parse(changed.map((result) => result[side]))
      .map((tree) => JSON.stringify(transform(tree, goal, template)))
  );
  return {
    rewritten: results.reduce((sum, { count }) => sum + count, 0),
    left: results.flatMap(({ path, left }) =>
      left.map(({ line, reason }) => `${path}:${line} ${reason}`)
    ),
    wrong: changed.filter((_, at) => befores[at] !== afters[at]).map(({ path }) => path),
  };
}

/** Prints a row for each language; with `verbose`, also the places that were left or are wrong. */
export async function codemods(verbose: boolean): Promise<void> {
  const syntax = new Syntax();
  const rows = [];
  for (const language of ["typescript", "javascript", "python"] as const) {
    const files = filesIn(await corpus(language));
    const row = {
      "Project": nameOf(language),
      "Codemods": CODEMODS[language].length,
      "Matches": 0,
      "Left": 0,
      "Wrong files": 0,
    };
    for (const codemod of CODEMODS[language]) {
      const { rewritten, left, wrong } = await runCodemod(syntax, files, codemod);
      if (verbose) console.log(codemod, { left, wrong });
      row.Matches += rewritten + left.length;
      row.Left += left.length;
      row["Wrong files"] += wrong.length;
    }
    rows.push(row);
  }
  await syntax.close();
  printTable("Codemods", rows);
}
