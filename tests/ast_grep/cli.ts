/**
 * The ast-grep CLI, which is installed on first import.
 *
 * @module
 */
import { readdirSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { installPackages } from "../../scripts/setup.ts";

/** The `node_modules` that holds it. */
export const MODULES: string = await installPackages(import.meta.dirname!);

// Its install script, which would link the platform's program, is not run.
const scope = join(MODULES, "@ast-grep");
const platform = readdirSync(scope).find((name) => name.startsWith("cli-"))!;
const program = join(scope, platform, process.platform === "win32" ? "ast-grep.exe" : "ast-grep");

/** The command line that searches the current folder. */
export function astGrepCommand(pattern: string, language: string): string[] {
  return [program, "run", `--pattern=${pattern}`, `--lang=${language}`];
}
