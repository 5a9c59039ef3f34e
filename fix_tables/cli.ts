#!/usr/bin/env node
/**
 * The `md-fix-tables` command, which aligns the tables in Markdown files. Importing this module
 * runs it. It needs no package, only leave to read and write files:
 *
 * ```sh
 * deno run -RW fix_tables/cli.ts --help
 * ```
 *
 * @module
 */

import process from "node:process";
import { run } from "./cli/run.ts";

process.exitCode = await run(process.argv.slice(2));
