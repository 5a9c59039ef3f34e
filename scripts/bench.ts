/**
 * Runs benchmarks: each folder of `bench/` with a `mod.ts` is one, in a process of its own.
 *
 * Usage: `npm run bench -- [NAME…] [--OPTION…]`. The options go to the benchmarks.
 *
 * @module
 */
import { existsSync, readdirSync } from "node:fs";
import { cpus } from "node:os";
import { join } from "node:path";
import process from "node:process";
import { ROOT, run } from "./run.ts";
import { DENO, installTools, TOOLS_ENV } from "./setup.ts";

const entry = (name: string) => join(ROOT, "bench", name, "mod.ts");
const known = readdirSync(join(ROOT, "bench")).filter((name) => existsSync(entry(name)))
  .sort();

const args = process.argv.slice(2);
const firstOption = args.findIndex((arg) => !known.includes(arg));
const options = firstOption === -1 ? [] : args.splice(firstOption);
if (args.length === 0 && options.length > 0 && !options[0].startsWith("-")) {
  console.error(`There is no benchmark "${options[0]}". Choose from ${known.join(", ")}.`);
  process.exit(2);
}

await installTools();
console.log(`${cpus().length} x ${cpus()[0]?.model}, ${process.platform} ${process.arch}`);
for (const name of args.length > 0 ? args : known) {
  console.log(`\n# ${name}`);
  const command = [DENO, "run", "-A", "--v8-flags=--expose-gc", entry(name), ...options];
  const { code } = await run(command, { env: TOOLS_ENV, show: true, noThrow: true });
  if (code !== 0) process.exitCode = 1;
}
