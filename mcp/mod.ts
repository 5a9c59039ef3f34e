/**
 * The tools as an MCP server, on standard input and output. Run this module, or call
 * {@linkcode serve}:
 *
 * ```sh
 * deno run -A jsr:@handtools/dsh-handtools/mcp --help
 * ```
 *
 * @module
 */
import process from "node:process";
import manifest from "../package.json" with { type: "json" };
import { messageOf } from "../support/message_of.ts";
import { readOptions, USAGE } from "./options.ts";
import { serveToolbox } from "./server.ts";
import { readSettings } from "./settings.ts";
import { Toolbox } from "./toolbox.ts";

/**
 * Serves until the client leaves or the process is told to stop. By then its state is saved and its
 * programs have ended.
 *
 * @param args What follows `dsh-handtools mcp` on a command line.
 * @returns The exit code: 0, or 2 for a bad option or setting, which is named on standard error.
 */
export async function serve(args: readonly string[]): Promise<number> {
  let toolbox: Toolbox;
  try {
    const options = readOptions(args);
    if (typeof options === "string") {
      console.log(options === "help" ? USAGE : manifest.version);
      return 0;
    }
    toolbox = new Toolbox(options, await readSettings(options));
  } catch (error) {
    console.error(`${manifest.name}: ${messageOf(error)}`);
    return 2;
  }
  await serveToolbox(toolbox, { name: manifest.name, version: manifest.version });
  return 0;
}

if (import.meta.main) process.exitCode = await serve(process.argv.slice(2));
