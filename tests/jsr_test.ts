import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { once } from "node:events";
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { createServer } from "node:http";
import { delimiter, join, relative } from "node:path";
import process from "node:process";
import { buffer } from "node:stream/consumers";
import { test } from "node:test";
import config from "../deno.json" with { type: "json" };
import { assertServes } from "../mcp/testing/connect.ts";
import manifest from "../package.json" with { type: "json" };
import { run } from "../scripts/run.ts";
import { DENO, installPackages, TOOLS_ENV } from "../scripts/setup.ts";
import { scratchFolder } from "./driver/mod.ts";

const { name, version, exports } = config;

/** A stand-in for JSR on loopback, which takes this package's upload and then serves it. */
async function startRegistry() {
  const folder = scratchFolder();
  const describeFiles = () =>
    readdirSync(folder, { recursive: true, withFileTypes: true }).filter((entry) => entry.isFile())
      .map((entry) => {
        const path = join(entry.parentPath, entry.name);
        const bytes = readFileSync(path);
        const checksum = `sha256-${createHash("sha256").update(bytes).digest("hex")}`;
        return [`/${relative(folder, path)}`, { size: bytes.length, checksum }];
      });
  async function answer(request) {
    if (request.method === "POST") {
      writeFileSync(join(folder, "upload.tgz"), await buffer(request));
      await run(["tar", "-xzf", "upload.tgz"], { cwd: folder });
      return { id: "upload", status: "success" };
    }
    if (request.url.startsWith("/api/")) return request.url.includes("/versions/") ? undefined : {};
    const path = request.url.slice(`/${name}/`.length);
    if (path === "meta.json") return { versions: { [version]: {} } };
    if (path === `${version}_meta.json`) {
      return { exports, manifest: Object.fromEntries(describeFiles()) };
    }
    const file = join(folder, path.slice(version.length));
    return existsSync(file) ? readFileSync(file) : undefined;
  }
  const server = createServer(async (request, response) => {
    const body = await answer(request);
    if (body === undefined) response.writeHead(404).end('{"code":"notFound","message":""}');
    else response.end(body instanceof Uint8Array ? body : JSON.stringify(body));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    url: `http://127.0.0.1:${server.address().port}/`,
    close: () => server.close().closeAllConnections(),
  };
}

test("the JSR package passes the dry run, and its exports are documented", async () => {
  assert.equal(version, manifest.version);
  await run([DENO, "publish", "--dry-run", "--allow-dirty"]);
  await run([DENO, "doc", "--lint", ...Object.values(exports)]);
});

test("what Deno uploads works when imported with jsr:", async () => {
  const registry = await startRegistry();
  try {
    const servers = join(await installPackages("tests/servers"), ".bin");
    const env = { JSR_URL: registry.url, PATH: [servers, TOOLS_ENV.PATH].join(delimiter) };
    await run([
      DENO,
      "publish",
      "--allow-dirty",
      "--no-check",
      "--no-provenance",
      "--token",
      "none",
    ], { env });

    const program = readFileSync(join(import.meta.dirname, "testdata/libraries.mjs"), "utf8")
      .replaceAll('"dsh-handtools/', `"jsr:${name}/`);
    const cwd = scratchFolder({ "libraries.mjs": program, "a.md": "|a|\n|-|\n" });
    const DENO_DIR = scratchFolder();
    const deno = (...args) => run([DENO, "run", ...args], { cwd, env: { ...env, DENO_DIR } });
    assert.equal((await deno("-A", "libraries.mjs", scratchFolder())).stdout, "ok\n");
    await deno("-RW", `jsr:${name}/fix-tables/cli`, "a.md");
    assert.equal(readFileSync(join(cwd, "a.md"), "utf8"), "| a   |\n| --- |\n");
    await assertServes([DENO, "run", "-qA", `jsr:${name}/mcp`], {
      ...process.env,
      ...env,
      DENO_DIR,
    });
  } finally {
    registry.close();
  }
});
