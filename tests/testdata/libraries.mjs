// Uses each library of the installed package, in the empty folder that the argument names.
// It is also checked as TypeScript, against the package's declarations.
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { fixTables } from "dsh-handtools/fix-tables";
import { openRepository } from "dsh-handtools/git";
import { Workspace } from "dsh-handtools/hashline";
import { LanguageServers, LspClient } from "dsh-handtools/hashline/lsp";
import { Syntax } from "dsh-handtools/hashline/syntax";

const root = process.argv[2];

assert.equal(fixTables("|漢字|\n|-|\n").text, "| 漢字 |\n| ---- |\n");
// @ts-expect-error The declarations are real types, not `any`.
assert.equal(fixTables("").missing, undefined);

const workspace = new Workspace({ root });
await workspace.write("a.py", "def one():\n    return 1\n");
const { rows } = await workspace.read("a.py");
await workspace.edit("a.py", [{ anchor: rows[1].anchor, lines: "    return 2" }]);
assert.equal(readFileSync(join(root, "a.py"), "utf8"), "def one():\n    return 2\n");
assert.match(JSON.stringify(await workspace.grep("return")), /return 2/);
await workspace.undo();
assert.equal(readFileSync(join(root, "a.py"), "utf8"), "def one():\n    return 1\n");

const syntax = new Syntax();
for (const [path, text] of [["a.py", "def main(): pass"], ["a.c", "int main() {}"]]) {
  assert.match(JSON.stringify(await syntax.outline({ path, text })), /"name":"main"/);
}
// Each of these loads another parser.
for (const ending of ["yaml", "toml", "json", "ts", "css", "sh"]) {
  assert.equal((await syntax.check({ path: `a.${ending}`, text: '{ "a' })).length, 1, ending);
}
await syntax.close();

await workspace.write("a.ts", "export const answer = 42;\n");
const servers = new LanguageServers();
const client = new LspClient(servers);
const hover = await client.request(workspace, { operation: "hover", path: "a.ts", symbol: "answer" });
assert.match(JSON.stringify(hover), /answer: 42/);
await servers.close();

for (const args of ["init -q", "config user.name test", "config user.email test@example.invalid"]) {
  execFileSync("git", args.split(" "), { cwd: root });
}
const repository = await openRepository(root);
await repository.commit({ message: "Add one", paths: ["a.py"] });
assert.match(JSON.stringify(await repository.log()), /Add one/);

console.log("ok");
