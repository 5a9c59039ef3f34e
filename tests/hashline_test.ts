import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { existsSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as sleep } from "node:timers/promises";
import { APPROVE_ALL, drive, driveWeb, scratchFolder } from "./driver/mod.ts";

const numbered = (count) => Array.from({ length: count }, (_, at) => `line ${at + 1}\n`).join("");
const disk = (folder, path) => readFileSync(join(folder, path), "utf8");
const names = (turn) => turn.tools().map(({ name }) => name);

/** The anchor of the row that ends in a text. */
function anchorOf(result, text) {
  const row = result.split("\n").find((row) => row.endsWith(`|${text}`));
  assert(row, `No row "${text}" in:\n${result}`);
  return /^\w+/.exec(row)[0];
}

/** The flow that must hold in every profile. */
async function workByAnchor({ call, refused }, folder) {
  const page = await call("read", { file_path: "a.txt", offset: null });
  assert.match(page, /^ANCHOR:FILELINE\n\w+:1\|one\n\w+\|two\n\w+\|three$/);
  const hit = await call("grep", { pattern: "fig", path: "" });
  const edits = [
    `<${anchorOf(page, "two")}:2>2a\n2b`,
    {
      file_path: "b.md",
      anchor: anchorOf(hit, "| fig | 1 |"),
      lines: "| clementine | 1 |",
      end: null,
    },
  ];
  const result = await call("edit", { file_path: "a.txt", edits });
  assert.match(
    result,
    /^a\.txt: replaced 2 "two" by \w+:2-\w+\nb\.md: replaced 3 "\| fig \| 1 \|" by \w+:3\n\[md/,
  );
  assert.equal(disk(folder, "a.txt"), "\uFEFFone\r\n2a\r\n2b\r\nthree");
  assert.equal(
    disk(folder, "b.md"),
    "| a          | b   |\n| ---------- | --- |\n| clementine | 1   |\n",
  );

  const stale = await refused("edit", { file_path: "a.txt", edits });
  assert.match(stale, /^Error: \[E_STALE\] edits\[0\].*\nedits\[1\].*\nNothing was written/);
  anchorOf(stale, "2a");
  await call("undo_last_edit", {});
  assert.equal(disk(folder, "a.txt") + disk(folder, "b.md"), FILES["a.txt"] + FILES["b.md"]);
}

const FILES = { "a.txt": "\uFEFFone\r\ntwo\r\nthree", "b.md": "|a|b|\n|-|-|\n| fig | 1 |\n" };

test("headless: the tools replace the built-ins and keep their rules", async (t) => {
  const files = { ...FILES, "big.txt": `${"长".repeat(40)}\n`.repeat(3000), "empty.txt": "" };
  await drive({ files }, async (agent) => {
    const { call, refused, callAll, attemptAll, workspace, home, saveSettings, nextTurn, system } =
      agent;
    const put = (path, text) => writeFileSync(join(workspace, path), text);

    await t.test("read, grep, edit and undo", () => workByAnchor(agent, workspace));

    await t.test("the built-ins' guidance is replaced", () => {
      assert.match(system(), /A row is anchor\|text or anchor:line\|text/);
      assert.doesNotMatch(system(), /Use the (read|edit|write|grep) tool/);
    });

    await t.test("old_string, and the read-first rule of write", async () => {
      put("c.txt", "a\nb\n");
      assert.match(await refused("write", { file_path: "c.txt", content: "x" }), /E_NOT_READ/);
      await call("read", { file_path: "c.txt" });
      put("c.txt", "a\nb\nuser\n");
      await call("grep", { pattern: "user" });
      assert.match(
        await call("edit", { file_path: "c.txt", old_string: "b\n", new_string: "" }),
        /deleted 2/,
      );
      assert.match(await refused("write", { file_path: "c.txt", content: "x" }), /E_STALE/);
      await call("read", { file_path: "c.txt" });
      const written = await call("write", { file_path: "c.txt", content: "x\n" });
      await call("edit", { file_path: "c.txt", old_string: "x", new_string: "y" });
      assert.equal(written, "c.txt: overwritten, 1 line");
      assert.equal(disk(workspace, "c.txt"), "y\n");
      await call("write", { file_path: "c.txt", content: "" });
      assert.equal(disk(workspace, "c.txt"), "");
    });

    await t.test("results stay under the host's spill limit, and say how to go on", async () => {
      const [page, hits] = await callAll([
        ["read", { file_path: "big.txt" }],
        ["grep", { pattern: "长", context: 3 }],
      ]);
      assert.match(page, /\(Lines 1-\d+ of 3000; continue with offset \d+.*\)$/);
      assert.match(hits, /\(3000 matches in 1 file; continue with skip \d+\)$/);
      assert(Math.max(Buffer.byteLength(page), Buffer.byteLength(hits)) < 50_000);
    });

    await t.test("an empty file says how to fill it", async () => {
      const edits = JSON.parse(/\[.*\]/.exec(await call("read", { file_path: "empty.txt" }))[0]);
      await call("edit", { file_path: "empty.txt", edits });
      assert.equal(disk(workspace, "empty.txt"), "text\n");
    });

    await t.test("several places are read at once, and a large file folds", async () => {
      put(
        "large.py",
        Array.from({ length: 60 }, (_, at) => `def f${at}():\n${"    pass\n".repeat(50)}`).join(""),
      );
      const folded = await call("read", { file_path: "large.py" });
      assert.match(folded, /\n\w+:52-102\|def f1\(\):\n[^]*folded.*offset 1 pages it all\)$/);
      assert.match(
        await call("read", { file_path: "large.py", offset: 1 }),
        /Lines 1-2000 of 3060/,
      );
      const several = await call("read", { paths: ["#f1", "b.md:3-3", "b.rst", "."] });
      assert.match(several, /^large\.py\n\w+:52\|def f1[^]*\nb\.md\n\w+:3\|.*\n.*\n\.\/: a\.txt/);
      assert.match(several, /\nb\.rst: \[E_NOT_FOUND\].*Did you mean b\.md\?$/);
    });

    await t.test("arguments with one meaning are applied", async () => {
      await call("write", { path: "loose.txt", content: "a\nb\na\n", description: "Create it" });
      const edits = JSON.stringify({ old_string: "a", new_string: "c", replace_all: "true" });
      await call("edit", { filePath: "loose.txt", edits });
      assert.match(await call("read", { file_path: "loose.txt", offset: "3" }), /^\w+:3\|c$/m);
    });

    await t.test("bad arguments are named", async () => {
      assert.match(await refused("grep", { pattern: "a", type: "ts" }), /E_BAD_REQUEST.*"type"/);
      assert.match(await refused("edit", { file_path: "a.txt" }), /E_BAD_REQUEST/);
      assert.match(await refused("write", { file_path: ".", content: "" }), /E_NOT_FILE/);
    });

    await t.test("a sub-agent shares anchors, but not what was shown or can be undone", async () => {
      put("d.txt", numbered(3));
      const page = await call("read", { file_path: "d.txt" });
      const edit = (line) => ({ file_path: "d.txt", edits: [`<${anchorOf(page, line)}>x\nx`] });
      const done = call("subagent", { description: "d", prompt: "p", run_in_background: false });
      const child = await nextTurn();
      assert.match(await child.refused("undo_last_edit", {}), /E_NO_UNDO/);
      assert.match(await child.refused("edit", edit("line 1")), /E_RANGE_UNSERVED/);
      await child.call("edit", edit("line 1"));
      child.finish();
      await done;
      await call("edit", edit("line 3"));
      assert.equal(disk(workspace, "d.txt"), "x\nx\nline 2\nx\nx\n");
    });

    await t.test("one call's rows do not unlock another call of the same message", async () => {
      put("e.txt", "a\nb\n");
      const page = await call("read", { file_path: "e.txt" });
      put("e.txt", "a\nuser\nb\n");
      const edits = [`<${anchorOf(page, "a")}-${anchorOf(page, "b")}>x`];
      const [, result] = await attemptAll([["read", { file_path: "e.txt" }], ["edit", {
        file_path: "e.txt",
        edits,
      }]]);
      assert.match(result, /E_STALE/);
    });

    await t.test("settings apply to the next call", async () => {
      const readUntil = async (settings, pattern) => {
        saveSettings(JSON.stringify({ hashline: settings }));
        for (let tries = 0;; tries++) {
          const page = await call("read", { file_path: "d.txt" });
          if (pattern.test(page)) return page;
          assert(tries < 100, page);
          await sleep(50); // The host watches the file.
        }
      };
      const page = await readUntil(
        { separator: "│", lineNumbers: "none", contextLines: 1 },
        /\n\w+│x/,
      );
      const row = page.split("\n")[3];
      assert.match(
        await call("edit", { file_path: "d.txt", edits: [{ anchor: row, lines: "y" }] }),
        /^d\.txt: replaced 3 "line 2" by \w+:3\n\w+│x\n\w+│y\n\w+│x$/,
      );
      assert.equal(JSON.parse(await readUntil({ outputFormat: "json" }, /^\{/)).rows[2].text, "y");
    });

    await t.test("state is kept under DSH's home alone", () => {
      assert(existsSync(join(home, "dsh-handtools/hashline/v1")));
      assert.deepEqual(readdirSync(workspace).filter((name) => !/\.(txt|md|py)$/.test(name)), []);
    });
  });
});

test("web: anchors and undo survive a restart, pass to a fork, and reset when state is lost", async () => {
  const home = scratchFolder({});
  const cwd = scratchFolder({ ...FILES, "n.txt": numbered(5) });
  let page, id, grandchild;
  const edit = (line) => ({ file_path: "n.txt", edits: [`<${anchorOf(page, line)}>x`] });
  await driveWeb({ home }, async ({ startSession }) => {
    const turn = await startSession({ cwd });
    await workByAnchor(turn, cwd);
    page = await turn.call("read", { file_path: "n.txt" });
    await turn.call("edit", edit("line 1"));
    id = turn.id;
    turn.finish();
    await sleep(500); // The host saves the turn in the background.
  });
  await driveWeb({ home }, async ({ prompt, rpc }) => {
    const turn = await prompt(id);
    await turn.call("undo_last_edit", {});
    await turn.call("edit", edit("line 2"));
    const { sessionId } = await rpc("session.fork", { sessionId: id });
    const fork = await prompt(sessionId);
    await fork.call("edit", edit("line 3"));
    assert.equal(disk(cwd, "n.txt"), "line 1\nx\nx\nline 4\nline 5\n");
    turn.finish();
    fork.finish();
    await sleep(500);
    ({ sessionId: grandchild } = await rpc("session.fork", { sessionId }));
    (await prompt(grandchild)).finish();
    await sleep(500);
  });
  await driveWeb({ home }, async ({ prompt }) => {
    const { call } = await prompt(grandchild);
    assert.match(await call("edit", edit("line 5")), /^n\.txt: replaced 5/);
    await call("undo_last_edit", {});
    assert.equal(disk(cwd, "n.txt"), "line 1\nx\nx\nline 4\nline 5\n");
  });
  rmSync(join(home, "dsh-handtools"), { recursive: true });
  await driveWeb({ home }, async ({ prompt }) => {
    const { call, refused } = await prompt(id);
    const fresh = await call("read", { file_path: "n.txt" });
    assert.match(fresh, /^Anchors were reset/);
    assert.match(await refused("edit", edit("line 4")), /E_STALE/);
    page = fresh;
    await call("edit", edit("line 5"));
    assert.equal(disk(cwd, "n.txt"), "line 1\nx\nx\nline 4\nx\n");
  });
});

test("web: the tools follow a switch of preset", async () => {
  await driveWeb({ files: FILES }, async ({ rpc, prompt, startSession, workspace }) => {
    assert(!names(await startSession({ agentPreset: "minimal" })).includes("undo_last_edit"));
    const { sessionId } = await rpc("session.create", { cwd: workspace, agentPreset: "minimal" });
    await rpc("agentPreset.select", { sessionId, agentPreset: "standard" });
    await workByAnchor(await prompt(sessionId), workspace);
  });
});

test("code mode: anchors are in the value, and warnings reach the model", async () => {
  await drive(
    { files: FILES, env: { DSH_TOOLS_MODE: "code" } },
    async ({ call, workspace, messages }) => {
      const code = `
      const { rows } = await tools.read({ file_path: "a.txt" });
      const { files } = await tools.edit({ file_path: "a.txt", edits: ["<" + rows[0].anchor + ":99>1"] });
      await tools.edit({ file_path: "a.txt", edits: [{ anchor: files[0].rows[0].anchor, lines: "uno" }] });`;
      await call("run_code", { code, description: "Edit" });
      assert.equal(disk(workspace, "a.txt"), "\uFEFFuno\r\ntwo\r\nthree");
      assert.match(JSON.stringify(messages()), /E_LINE_HINT/);
    },
  );
});

test("read-only mode: every writer is denied until the user allows one call", async () => {
  const options = {
    files: FILES,
    env: { DSH_PERMISSION_MODE: "read-only" },
    extraPlugins: [APPROVE_ALL],
  };
  await drive(options, async ({ call, refused, workspace }) => {
    const anchor = anchorOf(await call("grep", { pattern: "one" }), "one");
    const escalation = {
      sandbox_permissions: "workspace-write",
      justification: "The task needs it.",
    };
    for (
      const [name, args] of [
        ["edit", { file_path: "a.txt", edits: [`<${anchor}>1`] }],
        ["undo_last_edit", {}],
        ["write", { file_path: "new.txt", content: "x" }],
      ]
    ) {
      const before = disk(workspace, "a.txt") + readdirSync(workspace);
      assert.match(await refused(name, args), /E_SANDBOX_DENIED.*sandbox_permissions/);
      assert.equal(disk(workspace, "a.txt") + readdirSync(workspace), before);
      await call(name, { ...args, ...escalation });
      assert.notEqual(disk(workspace, "a.txt") + readdirSync(workspace), before);
    }
  });
});

for (const mode of ["workspace-write", "danger-full-access"]) {
  test(`${mode} mode: a batch that leaves the workspace lands whole or not at all`, async () => {
    // The usual temporary folders are writable in every mode.
    const outside = `/var/tmp/handtools-${crypto.randomUUID()}`;
    writeFileSync(outside, "far\n");
    const isOpen = mode === "danger-full-access";
    await drive(
      { files: FILES, env: { DSH_PERMISSION_MODE: mode } },
      async ({ call, refused, workspace }) => {
        const edits = [];
        for (const [file_path, text] of [["a.txt", "one"], [outside, "far"]]) {
          edits.push({
            file_path,
            anchor: anchorOf(await call("read", { file_path }), text),
            lines: "x",
          });
        }
        if (isOpen) await call("edit", { edits });
        else assert.match(await refused("edit", { edits }), /E_SANDBOX_DENIED/);
        assert.equal(disk(workspace, "a.txt") === FILES["a.txt"], !isOpen);
        assert.equal(disk(outside, ""), isOpen ? "x\n" : "far\n");
      },
    ).finally(() => rmSync(outside));
  });
}

test("a sub-agent that is denied edit gets no other writer", async () => {
  const config = {
    provider: "spawn",
    toolName: "subagent",
    toolFilter: { deny: ["edit", "write"] },
  };
  await drive(
    { files: FILES, patch: [{ id: "tool-subagent", config }] },
    async ({ call, nextTurn }) => {
      const done = call("subagent", { description: "d", prompt: "p", run_in_background: false });
      const child = await nextTurn();
      assert.deepEqual(
        names(child).filter((name) => /^(ast_|undo_last_)?edit$|^write$/.test(name)),
        [],
      );
      anchorOf(await child.call("read", { file_path: "a.txt" }), "one");
      child.finish();
      await done;
    },
  );
});

test("rows that the host prunes before the model sees them do not count as shown", async () => {
  const files = Object.fromEntries([..."abcdef"].map((name) => [name, numbered(2000)]));
  const patch = [{ id: "compaction-basic", config: { thresholdRatio: 0.03, retainTokens: 1500 } }];
  await drive({ files, patch }, async ({ call, refused, workspace }) => {
    for (const file_path of Object.keys(files)) {
      const page = await call("read", { file_path });
      if (page.includes("|line 1000\n")) continue;
      const replacing = (...lines) => ({
        file_path,
        edits: [`<${lines.map((line) => anchorOf(page, line)).join("-")}>x`],
      });
      assert.match(await refused("edit", replacing("line 1", "line 2000")), /E_RANGE_UNSERVED/);
      await call("edit", replacing("line 1", "line 3"));
      assert(disk(workspace, file_path).startsWith("x\nline 4\n"));
      return;
    }
    assert.fail("The host pruned nothing.");
  });
});

test("unloading the row restores the built-ins, and anchors work again after a reload", async () => {
  const toggle = `
    export const inject = ["tools", "loader"];
    export function apply(ctx) {
      ctx.on("tools/pre-execute", async (exec, next) => {
        const row = [...ctx.loader.entries()].find(({ options }) => options.id === "hashline");
        if (exec.name === "glob") await row.update({ disabled: !row.disabled });
        return next();
      });
    }`;
  await drive({ files: FILES, extraPlugins: [toggle] }, async (agent) => {
    const { call, workspace } = agent;
    const anchor = anchorOf(await call("read", { file_path: "a.txt" }), "two");
    await call("glob", { pattern: "*" });
    assert.match(await call("read", { file_path: "a.txt" }), /2: two/);
    assert(!names(agent).includes("undo_last_edit"));
    await call("glob", { pattern: "*.txt" });
    await call("edit", { file_path: "a.txt", edits: [`<${anchor}>2`] });
    assert.equal(disk(workspace, "a.txt"), "\uFEFFone\r\n2\r\nthree");
  });
});
