/** Holds the direction of imports that `docs/architecture.md` gives, and the names of files. */
import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { join, relative, sep } from "node:path";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import { ROOT, run } from "../scripts/run.ts";
import { DENO } from "../scripts/setup.ts";
import { listSources } from "../scripts/sources.ts";
import { scratchFolder } from "./driver/mod.ts";

const LIBRARIES = ["fix_tables", "hashline", "git"];

/** The other top-level folders that each may import from. */
const MAY_IMPORT = {
  "support": [],
  ...Object.fromEntries(LIBRARIES.map((library) => [library, ["support"]])),
  "mod.ts": [...LIBRARIES, "support"],
  "tools": [...LIBRARIES, "support"],
  "plugin": ["tools", ...LIBRARIES, "support"],
  "mcp": ["tools", ...LIBRARIES, "support"],
};

const topOf = (path) => path.split("/")[0];
const isPackage = (target) => !existsSync(join(ROOT, target));
const describe = (edges) => edges.map(([from, to]) => `${from} imports ${to}`);

/** Every import of the shipped source as `[from, to]`, type-only and dynamic ones included. */
async function listImports() {
  const sources = listSources().filter((path) => /\.tsx?$/.test(path));
  const root = new URL("../", import.meta.url).href;
  const entry = sources.map((path) => `import "${root}${path}";`).join("\n");
  const command = [DENO, "info", "--json", "--config", "deno.json"];
  const { stdout } = await run([...command, join(scratchFolder({ "all.ts": entry }), "all.ts")]);
  const toPath = (url) => relative(ROOT, fileURLToPath(url)).replaceAll(sep, "/");
  const modules = JSON.parse(stdout).modules.filter(({ specifier }) =>
    specifier.startsWith(root) && sources.includes(toPath(specifier))
  );
  assert.equal(modules.length, sources.length);
  return modules.flatMap(({ specifier: url, dependencies = [] }) =>
    dependencies.map(({ specifier }) => [
      toPath(url),
      specifier.startsWith(".") ? toPath(new URL(specifier, url)) : specifier,
    ])
  );
}

/** At least one circle of each tangle, as `a > b > a`. */
function findCircles(edges) {
  const imports = Map.groupBy(edges, ([from]) => from);
  const done = new Set();
  const circles = new Set();
  function visit(node, trail) {
    if (trail.includes(node)) circles.add([...trail.slice(trail.indexOf(node)), node].join(" > "));
    if (trail.includes(node) || done.has(node)) return;
    for (const [, to] of imports.get(node) ?? []) visit(to, [...trail, node]);
    done.add(node);
  }
  for (const node of imports.keys()) visit(node, []);
  return [...circles];
}

const IMPORTS = await listImports();
const OWN = IMPORTS.filter(([, to]) => !isPackage(to) && to !== "package.json");

test("imports point from the hosts through tools/ and the libraries to support/", () => {
  const crossing = OWN.filter(([from, to]) => topOf(from) !== topOf(to));
  assert.ok(crossing.length > 0);
  const wrong = crossing.filter(([from, to]) => !MAY_IMPORT[topOf(from)].includes(topOf(to)));
  assert.deepEqual(describe(wrong), []);
});

test("hashline's core imports neither syntax/ nor lsp/", () => {
  const isExtension = (path) => /^hashline\/(syntax|lsp)\//.test(path);
  const wrong = OWN.filter(([from, to]) =>
    topOf(from) === "hashline" && !isExtension(from) && isExtension(to)
  );
  assert.deepEqual(describe(wrong), []);
});

test("only plugin/ imports DSH's packages, apart from the settings' schemas in tools/", () => {
  const ofHost = IMPORTS.filter(([, to]) => to.startsWith("@deepseek-ai/"));
  assert.ok(ofHost.length > 0);
  const wrong = ofHost.filter(([from, to]) =>
    topOf(from) !== "plugin" && !(topOf(from) === "tools" && to === "@deepseek-ai/schemastery")
  );
  assert.deepEqual(describe(wrong), []);
});

test("only mcp/ imports the MCP SDK", () => {
  const users = IMPORTS.filter(([, to]) => to.startsWith("@modelcontextprotocol/"));
  assert.deepEqual([...new Set(users.map(([from]) => topOf(from)))], ["mcp"]);
});

test("no files import each other in a circle", () => {
  assert.deepEqual(findCircles([["a", "b"], ["b", "c"], ["c", "b"]]), ["b > c > b"]);
  assert.deepEqual(findCircles(OWN), []);
});

test("hashline/anchors/ does not lead to call.ts, which builds on it", () => {
  assert.ok(existsSync(join(ROOT, "hashline/call.ts")));
  const reached = new Set(listSources().filter((path) => path.startsWith("hashline/anchors/")));
  for (const path of reached) {
    for (const [from, to] of OWN) if (from === path) reached.add(to);
  }
  const wrong = OWN.filter(([from, to]) => reached.has(from) && to === "hashline/call.ts");
  assert.deepEqual(describe(wrong), []);
});

test("no file's name starts with an underscore", async () => {
  const { stdout } = await run(["git", "ls-files", "-z"]);
  const paths = stdout.split("\0").filter((path) => !path.includes("testdata/"));
  assert.deepEqual(paths.filter((path) => /(^|\/)_/.test(path)), []);
});
