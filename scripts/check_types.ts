/**
 * Type-checks the shipped source, scripts, benchmarks and test driver. Tests have no annotations.
 *
 * @module
 */
import process from "node:process";
import { run } from "./run.ts";
import { DENO } from "./setup.ts";
import { listSources } from "./sources.ts";

const sources = listSources().filter((path) => /\.tsx?$/.test(path));
const command = [DENO, "check", "-q", ...sources, "scripts", "bench", "tests/driver"];
process.exit((await run(command, { show: true, noThrow: true })).code ?? 1);
