/** The `lsp` tool and the errors after a write, in the real DSH with real servers. */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import {
  installTypeScript5,
  SERVERS_PATH,
  toyServer,
  TSCONFIG,
  until,
} from "../hashline/lsp/testing/project.ts";
import { APPROVE_ALL, drive, driveWeb, scratchFolder } from "./driver/mod.ts";

const FILES = {
  "package.json": '{ "type": "module" }',
  "tsconfig.json": TSCONFIG,
  "src/price list.ts": "\uFEFF/* 😀 */ export function total(a: number) {\r\n  return a;\r\n}\r\n",
  "src/cart.ts": 'import { total } from "./price list.ts";\nexport const due = total(1);\n',
};
const TOTAL = { file_path: "src/price list.ts", symbol: "total" };
const env = { PATH: SERVERS_PATH };
const PATIENT = { lspDiagnosticsWaitMs: 60_000 };

const configure = (config) => [{ id: "hashline", config }];
const disk = (folder, path) => readFileSync(join(folder, path), "utf8");
const withoutAnchors = (text) => text.replace(/^\w+:(?=\d+\|)/gm, "");
const offers = (turn) => turn.tools().some(({ name }) => name === "lsp");

/** The processes below `pid`. */
function descendants(pid) {
  const rows = execFileSync("ps", ["-A", "-o", "pid=,ppid=,stat=,args="], { encoding: "utf8" })
    .trim().split("\n").map((row) => row.trim().split(/\s+/))
    .filter(([, , state]) => !state.startsWith("Z"));
  const below = (parent) =>
    rows.filter((row) => row[1] === parent).flatMap((row) => [row, ...below(row[0])]);
  return (pid ? below(String(pid)) : rows).map(([id, , , ...args]) => `${id} ${args.join(" ")}`);
}

test("headless: navigate, rename, undo, and hear of new errors", async (t) => {
  const options = { files: FILES, env, patch: configure(PATIENT) };
  const servers = await drive(
    options,
    async ({ call, refused, callAll, workspace, saveSettings, pid, ...agent }) => {
      const lsp = async (args) => withoutAnchors(await call("lsp", args));

      await t.test("a write starts no server", async () => {
        assert.doesNotMatch(
          await call("write", { file_path: "src/x.ts", content: "1;\n" }),
          /error/,
        );
        assert.deepEqual(descendants(pid).filter((it) => it.includes("--lsp")), []);
      });

      await t.test("a row from references is edited at once, and its error comes back", async () => {
        const [found, hover] = await callAll([
          ["lsp", { operation: "references", ...TOTAL, anchor: null }],
          ["lsp", { operation: "hover", ...TOTAL }],
        ]);
        assert.equal(hover, "function total(a: number): number");
        assert.equal(
          withoutAnchors(found),
          'src/cart.ts\n1|import { total } from "./price list.ts";\n2|export const due = total(1);\n' +
            "src/price list.ts\n1|/* 😀 */ export function total(a: number) {\n(3 lines in 2 files)",
        );
        const anchor = /^(\w+):2\|/m.exec(found)[1];
        const edits = [{ anchor, lines: "export const due = total();" }];
        assert.match(
          withoutAnchors(await call("edit", { file_path: "src/cart.ts", edits })),
          /New errors.*\nsrc\/cart\.ts\n2\|export const due = total\(\);\n \^ Expected 1 arg/,
        );
        assert.match(await lsp({ operation: "diagnostics" }), /\(1 error; 3 files checked\)$/);
        assert.match(await call("undo_last_edit"), /\ntsc: no new errors\.$/);
        assert.match(
          withoutAnchors(
            await refused("lsp", {
              operation: "definition",
              file_path: "src/cart.ts",
              anchor,
              symbol: "total",
            }),
          ),
          /^Error: \[E_STALE\][^]*\n2\|export const due = total\(1\);/,
        );
      });

      await t.test("the server outranks the grammar, and a file may be given as a URL", async () => {
        const content = 'declare function load<T>(): T;\nload<typeof import("./cart.ts")>();\n';
        const written = await call("write", { file_path: "src/y.ts", content });
        assert.match(written, /\ntsc: no new errors\.$/);
        const file_path = pathToFileURL(join(workspace, "src/y.ts")).href;
        assert.match(
          await lsp({ operation: "hover", file_path, symbol: "load" }),
          /^function load/,
        );
      });

      await t.test("a rename covers a file that the shell has just made, as one undo", async () => {
        await call("bash", { command: "cp src/cart.ts src/copy.ts", description: "Copy" });
        const result = await lsp({ operation: "rename", ...TOTAL, new_name: "sum" });
        assert.match(result, /src\/copy\.ts: replaced 1-2\n[^]*no new errors\.$/);
        const renamed = (path) => FILES[path].replaceAll("total", "sum");
        assert.equal(disk(workspace, "src/copy.ts"), renamed("src/cart.ts"));
        assert.equal(disk(workspace, TOTAL.file_path), renamed(TOTAL.file_path));
        await call("undo_last_edit");
        for (const [path, text] of Object.entries(FILES)) assert.equal(disk(workspace, path), text);
      });

      await t.test("rename_file fixes imports, as one undo", async () => {
        const { file_path } = TOTAL;
        const moved = await lsp({ operation: "rename_file", file_path, new_name: "lib/sum.ts" });
        assert.match(moved, /"\.\.\/lib\/sum\.ts";\n[^]*no new errors\.$/);
        assert.equal(disk(workspace, "lib/sum.ts"), FILES[file_path]);
        assert.match(await call("undo_last_edit"), /no new errors\.$/);
        for (const [path, text] of Object.entries(FILES)) assert.equal(disk(workspace, path), text);
        assert.equal(existsSync(join(workspace, "lib")), false);
      });

      await t.test("settings switch diagnostics and the tool off and on, live", async () => {
        const set = (yaml) => saveSettings(`hashline: ${yaml}\n`);
        const running = () => descendants(pid).filter((it) => it.includes("--lsp"));
        let count = 0;
        set("{ lspDiagnostics: false }");
        await until(async () =>
          !/error/.test(await call("write", { file_path: "src/x.ts", content: `${count++}0;\n` }))
        );
        assert.equal(running().length, 1);
        set("{ lsp: false }");
        await until(() => running().length === 0);
        await call("read", { file_path: "src/x.ts" });
        assert.equal(offers(agent), false);
        set("{ lsp: true }");
        await until(async () => await call("read", { file_path: "src/x.ts" }) && offers(agent));
        assert.match(await lsp({ operation: "symbols", symbol: "due" }), /\(2 lines in 2 files\)$/);
      });
      return descendants(pid);
    },
  );
  assert.ok(servers.length > 0);
  assert.deepEqual(descendants().filter((it) => servers.includes(it)), []);
});

test("read-only: every server answers, cannot write, and a change needs approval", async () => {
  const files = {
    ...Object.fromEntries(
      Object.entries(FILES).flatMap(([path, text]) => {
        return [[`seven/${path}`, text], [`five/${path}`, text]];
      }),
    ),
    "deno/deno.json": "{}",
    "deno/a.ts": "export const total = 1;\n",
    "python/a.py": "total = 1\n",
    "a.toy": "fine\n",
  };
  const workspace = scratchFolder(files);
  installTypeScript5(join(workspace, "five"));
  await drive({
    workspace,
    env: { ...env, DSH_PERMISSION_MODE: "read-only" },
    extraPlugins: [APPROVE_ALL],
    patch: configure({ lspServers: toyServer() }),
  }, async ({ call, refused }) => {
    const seven = `seven/${TOTAL.file_path}`;
    for (const file_path of [seven, `five/${TOTAL.file_path}`, "deno/a.ts", "python/a.py"]) {
      assert.match(await call("lsp", { operation: "hover", file_path, symbol: "total" }), /total/);
      assert.match(await call("lsp", { operation: "diagnostics", file_path }), /^\(0 errors/);
    }
    // This server begins by writing a log into the workspace.
    assert.match(
      await refused("lsp", { operation: "hover", file_path: "a.toy", symbol: "fine" }),
      /^Error: \[E_LSP_CRASHED\].*(EACCES|EROFS|EPERM).*server\.log.*sandbox may forbid/,
    );
    const rename = { operation: "rename", file_path: seven, symbol: "total", new_name: "sum" };
    assert.match(await refused("lsp", rename), /^Error: \[E_SANDBOX_DENIED\]/);
    assert.equal(disk(workspace, "seven/src/cart.ts"), FILES["src/cart.ts"]);
    await call("lsp", {
      ...rename,
      sandbox_permissions: "workspace-write",
      justification: "Asked",
    });
    assert.match(disk(workspace, "seven/src/cart.ts"), /due = sum\(1\)/);
  });
});

test("web: late errors come once with another tool's result, and outline stands in", async () => {
  const cwd = scratchFolder({ "a.toy": "fine\n", "b.txt": "b\n", "a.rb": "def main\nend\n" });
  const patch = configure({ lspServers: toyServer({ delay: 200 }), lspDiagnosticsWaitMs: 0 });
  await driveWeb({ patch }, async ({ startSession }) => {
    const { call } = await startSession({ cwd });
    assert.equal(
      await call("lsp", { operation: "hover", file_path: "a.toy", symbol: "fine" }),
      "fine",
    );
    await call("read", { file_path: "a.toy" });
    assert.match(
      await call("edit", { file_path: "a.toy", old_string: "fine", new_string: "BAD" }),
      /Errors are unknown: node has not answered yet/,
    );
    let later;
    await until(async () => /New errors/.test(later = await call("read", { file_path: "b.txt" })));
    assert.match(withoutAnchors(later), /1\|b\nNew errors.*\na\.toy\n1\|BAD\n \^ BAD$/);
    assert.doesNotMatch(await call("read", { file_path: "b.txt" }), /errors/);

    assert.match(
      withoutAnchors(await call("lsp", { operation: "symbols", file_path: "a.rb" })),
      /^a\.rb\n\w+:1-2\|def main\n[^]*This is the outline\. No language server is set up for \.rb/,
    );
  });
});

test("code mode: anchors are in the value", async () => {
  await drive({ files: FILES, env: { ...env, DSH_TOOLS_MODE: "code" } }, async (agent) => {
    const code = `
      const { files } = await tools.lsp({ operation: "references", ...${JSON.stringify(TOTAL)} });
      const edits = [{ anchor: files[0].rows[1].anchor, lines: "export const due = total(2);" }];
      await tools.edit({ file_path: files[0].path, edits });
      return "edited";`;
    assert.match(await agent.call("run_code", { code, description: "Edit a use" }), /edited/);
    assert.match(disk(agent.workspace, "src/cart.ts"), /total\(2\)/);
  });
});

test("an agent that is denied edit may ask, but not change", async () => {
  const denyEdit = `export function apply(ctx) {
    ctx.on("agent/created", ({ agent }) => agent.ctx.tools.restrict({ deny: ["edit"] }), true);
  }`;
  await drive(
    { files: FILES, env, extraPlugins: [denyEdit] },
    async ({ call, refused, workspace }) => {
      assert.match(await call("lsp", { operation: "hover", ...TOTAL }), /^function total/);
      const changes = [
        { operation: "rename", new_name: "sum" },
        { operation: "rename_file", new_name: "sum.ts" },
        { operation: "format" },
        { operation: "code_actions", action: "Organize" },
      ];
      for (const change of changes) {
        assert.match(await refused("lsp", { ...TOTAL, ...change }), /^Error: \[E_LSP_DENIED\]/);
      }
      assert.equal(disk(workspace, TOTAL.file_path), FILES[TOTAL.file_path]);
    },
  );
});
