/**
 * Searches a folder twice in a new process, and prints the times and the count as JSON.
 *
 * Usage: `node search_process.ts URL FOLDER LANGUAGE PATTERN`, with the URL of `hashline`'s module
 *
 * @module
 */
import process from "node:process";

const [entry, root, language, pattern] = process.argv.slice(2);
const { Workspace }: typeof import("../../hashline/mod.ts") = await import(entry);
const workspace = new Workspace({ root });

const start = performance.now();
const library = entry.replace(/mod\.[jt]s$/, "syntax/$&");
const { astGrep, Syntax }: typeof import("../../hashline/syntax/mod.ts") = await import(library);
const syntax = new Syntax();
const { totalHits } = await astGrep(syntax, workspace, pattern, { language });
const first = performance.now() - start;

// With other names in it, the pattern is compiled afresh and only the trees are reused.
await astGrep(syntax, workspace, pattern.replaceAll("$A", "$Z"), { language });
const later = performance.now() - start - first;
await syntax.close();
console.log(JSON.stringify({ first, later, totalHits }));
