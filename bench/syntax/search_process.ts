/**
 * Searches a folder twice in a new process, and prints the times and the count as JSON.
 *
 * Usage: `deno run -A search_process.ts FOLDER LANGUAGE PATTERN`
 *
 * @module
 */
import process from "node:process";
import { Workspace } from "../../hashline/mod.ts";

const [root, language, pattern] = process.argv.slice(2);
const workspace = new Workspace({ root });

const start = performance.now();
// Deno would load a module that is named in a plain string before the clock starts.
const library = new URL("../../hashline/syntax/mod.ts", import.meta.url).href;
const { astGrep, Syntax }: typeof import("../../hashline/syntax/mod.ts") = await import(library);
const syntax = new Syntax();
const { totalHits } = await astGrep(syntax, workspace, pattern, { language });
const first = performance.now() - start;

// With other names in it, the pattern is compiled afresh and only the trees are reused.
await astGrep(syntax, workspace, pattern.replaceAll("$A", "$Z"), { language });
const later = performance.now() - start - first;
await syntax.close();
console.log(JSON.stringify({ first, later, totalHits }));
