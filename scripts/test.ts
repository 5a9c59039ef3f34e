/**
 * Installs what the tests need, then runs them, the examples in doc comments included.
 *
 * Usage: `npm test -- [PATH…] [OPTION…]`, with the options of `deno test`.
 *
 * @module
 */
import process from "node:process";
import { run } from "./run.ts";
import { DENO, installHost, installPackages, TOOLS_ENV } from "./setup.ts";

await Promise.all([installHost(), installPackages("tests/servers")]);
const { code } = await run([DENO, "test", "-A", "--no-check", "--doc", ...process.argv.slice(2)], {
  env: TOOLS_ENV,
  show: true,
  noThrow: true,
});
process.exit(code ?? 1);
