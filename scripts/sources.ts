import { readdirSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { ROOT } from "./run.ts";

const FOLDERS = ["support", "fix_tables", "hashline", "git", "tools", "plugin", "mcp"];

/** Tests, their helpers (`_test_*`, `*_testing`) and their data. */
const NOT_SHIPPED = /_test(ing)?\.tsx?$|\/_?test_[^/]*$|\/(testdata|testing)\//;

/** Lists the source files that the packages are built from, relative to the checkout. */
export function listSources(): string[] {
  return FOLDERS
    .flatMap((folder) => readdirSync(join(ROOT, folder), { recursive: true, withFileTypes: true }))
    .filter((entry) => entry.isFile())
    .map((entry) => relative(ROOT, join(entry.parentPath, entry.name)).replaceAll(sep, "/"))
    .filter((path) => !NOT_SHIPPED.test(path))
    .concat("mod.ts")
    .sort();
}
