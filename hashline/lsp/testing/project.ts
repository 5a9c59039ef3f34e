/** Scratch projects with real language servers, for tests and benchmarks. */
import assert from "node:assert/strict";
import { mkdirSync, readFileSync, renameSync, symlinkSync, writeFileSync } from "node:fs";
import { delimiter, dirname, join } from "node:path";
import process from "node:process";
import { setTimeout as delay } from "node:timers/promises";
import { ROOT } from "../../../scripts/run.ts";
import { DENO, NODE, TOOLS_ENV } from "../../../scripts/setup.ts";
import { type Spawn, spawnLocal } from "../../../support/spawn.ts";
import { type Files, scratchFolder } from "../../../tests/driver/workspace.ts";
import { type FileRows, Workspace } from "../../mod.ts";
import { LanguageServers, LspClient, type LspRequest, type LspSettings } from "../mod.ts";

/** Where `npm test` installs the servers. */
export const SERVERS = join(ROOT, "tests/servers/node_modules");
/** A PATH that has them, and a Node that they run on. */
export const SERVERS_PATH = [join(SERVERS, ".bin"), dirname(DENO), TOOLS_ENV.PATH].join(delimiter);

export const TSCONFIG = JSON.stringify({
  compilerOptions: {
    strict: true,
    noEmit: true,
    target: "es2022",
    module: "nodenext",
    allowImportingTsExtensions: true,
    types: [],
  },
  include: ["src"],
});

/** Gives a project its own TypeScript 5, which makes typescript-language-server its server. */
export function installTypeScript5(root: string): void {
  mkdirSync(join(root, "node_modules/.bin"), { recursive: true });
  symlinkSync(join(SERVERS, "typescript-5"), join(root, "node_modules/typescript"), "junction");
  symlinkSync("../typescript/bin/tsc", join(root, "node_modules/.bin/tsc"));
}

/**
 * A project in a folder whose name has a space, brackets and a Chinese character.
 *
 * @param env Laid over the environment of its servers.
 */
export function openProject(
  files: Files,
  settings: Partial<LspSettings> = {},
  env: Record<string, string> = {},
) {
  process.env.PATH = SERVERS_PATH;
  const root = join(scratchFolder(), "my (项目) @1");
  renameSync(scratchFolder(files), root);
  /** Every server process so far. */
  const started: { argv: readonly string[]; running: boolean }[] = [];
  const spawn: Spawn = (request) => {
    const child = spawnLocal({ ...request, env: { ...request.env, ...env } });
    const record = { argv: request.argv, running: true };
    started.push(record);
    child.done.finally(() => record.running = false).catch(() => {});
    return child;
  };
  // A busy machine must not turn an answer into "not yet".
  const live = { lspDiagnosticsWaitMs: 60_000, ...settings };
  const servers = new LanguageServers(() => live);
  const client = new LspClient(servers);
  const workspace: Workspace = new Workspace({
    root,
    checks: [(written, _signal, removed) => client.check(workspace, written, { removed })],
  });
  const request = (request: LspRequest) => client.request(workspace, request, { spawn });
  return {
    root,
    settings: live,
    started,
    spawn,
    servers,
    client,
    workspace,
    async ask(question: LspRequest) {
      const result = await request(question);
      assert.equal(result.kind, "answer");
      return result;
    },
    async change(order: LspRequest) {
      const result = await request(order);
      assert.equal(result.kind, "change");
      return result;
    },
    /** The anchor of the first line that holds `text`. */
    async anchor(path: string, text: string) {
      return (await workspace.read(path)).rows.find((row) => row.text.includes(text))!.anchor!;
    },
    /** Replaces text through the workspace, as an agent does. */
    async replace(path: string, old: string, replacement: string) {
      await workspace.read(path);
      return await workspace.edit(path, [{ old_string: old, new_string: replacement }]);
    },
    read: (path: string) => readFileSync(join(root, path), "utf8"),
    /** Writes behind the workspace's back, as a shell does. */
    write(path: string, text: string | Uint8Array) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    },
  };
}

/** Each row as `path:line`. */
export function places(files: readonly FileRows[]): string[] {
  return files.flatMap(({ path, rows }) => rows.map(({ line }) => `${path}:${line}`));
}

/** Settings that give `.toy` files to the server in `faulty_server.mjs`. */
export function toyServer(initializationOptions: object = {}): LspSettings["lspServers"] {
  const command = [NODE, join(import.meta.dirname!, "faulty_server.mjs")];
  return { toy: { command, extensions: [".toy"], initializationOptions } };
}

/** Waits for something that another process brings about. */
export async function until(holds: () => boolean | Promise<boolean>): Promise<void> {
  const deadline = Date.now() + 30_000;
  while (!await holds()) {
    assert.ok(Date.now() < deadline, `Still waiting for ${holds}`);
    await delay(25);
  }
}
