/**
 * Structural search beside the ast-grep CLI, the cost of the syntax check, and codemods.
 *
 * Options: `--only=PART,…` of search, check and codemods; `--verbose` to list the matches that
 * codemods leave or get wrong.
 *
 * @module
 */
import { parseArgs } from "node:util";
import { check } from "./check.ts";
import { codemods } from "./codemods.ts";
import { search } from "./search.ts";

const { values } = parseArgs({
  strict: false,
  options: { only: { type: "string" }, verbose: { type: "boolean" } },
});
const parts = { search, check, codemods: () => codemods(values.verbose === true) };
for (const [name, part] of Object.entries(parts)) {
  if (!values.only || String(values.only).split(",").includes(name)) await part();
}
