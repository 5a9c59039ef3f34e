#!/usr/bin/env node
/**
 * The `dsh-handtools` command. Importing this module runs it.
 *
 * @module
 */
import process from "node:process";
import { serve } from "./mod.ts";

const [command, ...args] = process.argv.slice(2);
if (command === "mcp") process.exitCode = await serve(args);
else if (["--help", "-h", "--version"].includes(command)) process.exitCode = await serve([command]);
else {
  console.error("The only command is mcp. See dsh-handtools mcp --help.");
  process.exitCode = 2;
}
