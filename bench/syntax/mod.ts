/**
 * Structural search beside the ast-grep CLI, the saving from outlines, and the cost of the check.
 *
 * Options: `--only=PART,…` of agreement, codemods, search, reading, checking, verdicts and memory;
 * `--files=N` to search, 2,000 by default, or `--tree=FOLDER` of TypeScript to search instead;
 * `--verbose` to quote the matches that differ or are left.
 *
 * @module
 */
import { resolve } from "node:path";
import { parseArgs } from "node:util";
import { Syntax } from "../../hashline/syntax/mod.ts";
import { agreement } from "./agreement.ts";
import { checking, memory, verdicts } from "./checking.ts";
import { codemods } from "./codemods.ts";
import { typescriptTree } from "./inputs.ts";
import { reading } from "./reading.ts";
import { search } from "./search.ts";

const { values } = parseArgs({
  strict: false,
  options: {
    only: { type: "string" },
    files: { type: "string" },
    tree: { type: "string" },
    verbose: { type: "boolean" },
  },
});
const tree = await typescriptTree(Number(values.files ?? 2000));
const syntax = new Syntax();
const parts = {
  memory: () => memory(tree),
  search: () => search(values.tree ? resolve(String(values.tree)) : tree),
  agreement: () => agreement(syntax, values.verbose === true),
  codemods: () => codemods(syntax, values.verbose === true),
  reading: () => reading(syntax, tree),
  checking: () => checking(syntax, tree),
  verdicts: () => verdicts(syntax),
};
for (const [name, part] of Object.entries(parts)) {
  if (!values.only || String(values.only).split(",").includes(name)) {
    await part();
  }
}
await syntax.close();
