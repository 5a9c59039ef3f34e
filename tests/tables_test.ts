/** The `md-fix-tables` row in the real DSH, with the host's own tools and with hashline's. */

import assert from "node:assert/strict";
import { existsSync, readFileSync, statSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { setTimeout as delay } from "node:timers/promises";
import { NODE } from "../scripts/setup.ts";
import { drive, driveWeb, scratchFolder, type Turn } from "./driver/mod.ts";

const RAGGED = "# T\n\n|a|b|\n|-|-|\n|one|2|\n";
const ALIGNED = "# T\n\n| a   | b   |\n| --- | --- |\n| one | 2   |\n";
const GUIDANCE = /Never pad Markdown tables/;
const BUILT_INS = { id: "hashline", disabled: true };

const configure = (config: object) => ({ id: "md-fix-tables", config });
const read = (folder: string, path: string) => readFileSync(join(folder, path), "utf8");
const reports = (result: string) => result.match(/^.*\[md-fix-tables\].*$/gm) ?? [];
const write = (turn: Pick<Turn, "call">, file_path: string, content = RAGGED) =>
  turn.call("write", { file_path, content });

/** A third party's tool that takes any arguments, may overlap with itself, and does nothing. */
const OTHER_TOOL = `
  export const inject = ["tools"];
  export function apply(ctx) {
    ctx.tools.register({
      name: "publish",
      description: "Publishes files.",
      parameters: { type: "object", properties: {} },
      output: { schema: { type: "string" }, render: (_, text) => [{ type: "text", text }] },
      isConcurrencySafe: () => true,
      async execute({ fail }) {
        if (fail) throw new Error("refused");
        return "published";
      },
    });
  }`;

/** An external fixer whose behaviour depends on the file's name. */
const FIXER = `
  import fs from "node:fs";
  import { basename } from "node:path";
  const path = process.argv.at(-1);
  const name = basename(path);
  const text = fs.readFileSync(path, "utf8");
  fs.appendFileSync("fixer.log", "start " + process.argv.slice(2).join(" ") + "\\n");
  if (name === "hang.md") await new Promise((resolve) => setTimeout(resolve, 60_000));
  if (name === "slow.md") await new Promise((resolve) => setTimeout(resolve, 400));
  fs.writeFileSync(path, text.replace("# T", "# Fixed"));
  fs.appendFileSync("fixer.log", "end\\n");
  if (name === "bad.md") {
    console.error(text);
    process.exit(2);
  }`;

function external(config: object = {}) {
  const script = join(scratchFolder({ "fixer.mjs": FIXER }), "fixer.mjs");
  return configure({ command: NODE, commandArgs: [script, "--flag"], ...config });
}

async function until(condition: () => boolean | Promise<boolean>) {
  for (let tries = 0; !await condition(); tries++) {
    assert.ok(tries < 200, `still waiting for ${condition}`);
    await delay(50);
  }
}

/** What a user sees under the defaults, whichever tools do the writing. */
async function checkDefaults(turn: Omit<Turn, "finish">, folder: string) {
  const { call, system } = turn;
  assert.equal(system().split(GUIDANCE).length, 2);

  const written = await write(turn, "docs/a.md");
  assert.ok(written.endsWith("\n[md-fix-tables] realigned docs/a.md, 3/5 lines changed"), written);
  assert.equal(reports(written).length, 1);
  assert.equal(read(folder, "docs/a.md"), ALIGNED);

  // No read comes between, so this fails if the rewrite made the file look stale.
  const file_path = join(folder, "docs/a.md");
  const edited = await call("edit", { file_path, old_string: "one", new_string: "seventy" });
  assert.deepEqual(reports(edited), ["[md-fix-tables] realigned docs/a.md, 2/5 lines changed"]);
  assert.match(read(folder, "docs/a.md"), /^\| a {7}\| b {3}\|$/m);

  const prose = await call("edit", { file_path, old_string: "# T", new_string: "# U" });
  assert.deepEqual(reports(prose), []);
  assert.match(read(folder, "docs/a.md"), /^# U/);

  writeFileSync(join(folder, "unread.md"), RAGGED);
  assert.deepEqual(reports(await call("read", { file_path: "unread.md" })), []);
  const failed = await turn.refused("edit", {
    file_path: "unread.md",
    old_string: "zz",
    new_string: "y",
  });
  assert.deepEqual(reports(failed), []);
  assert.deepEqual(reports(await write(turn, "a.txt", "unread.md")), []);
  assert.deepEqual(reports(await write(turn, "b.txt")), []);
  assert.deepEqual([read(folder, "unread.md"), read(folder, "b.txt")], [RAGGED, RAGGED]);

  const windows = (text: string) => `\ufeff${text.replaceAll("\n", "\r\n")}`;
  assert.deepEqual(reports(await write(turn, "说明.MARKDOWN", windows(RAGGED))), [
    "[md-fix-tables] realigned \\u8bf4\\u660e.MARKDOWN, 3/5 lines changed",
  ]);
  assert.equal(read(folder, "说明.MARKDOWN"), windows(ALIGNED));

  const other = `Intor\n\n${RAGGED}\n|c|\n|-|\n`;
  writeFileSync(join(folder, "two.md"), other);
  await call("read", { file_path: "two.md" });
  const change = async (old_string: string, new_string: string) =>
    reports(await call("edit", { file_path: "two.md", old_string, new_string }));
  assert.deepEqual(await change("Intor", "Intro"), []);
  assert.deepEqual(reports(await write(turn, "two.md", other)), []);
  assert.equal(read(folder, "two.md"), other);
  assert.deepEqual(await change("|c|\n|-|", "|c|\n|-|\n|`x|y`|"), [
    "[md-fix-tables] too many cells, GitHub hides the rest (write a pipe in a cell as \\|): " +
    "two.md:11; realigned two.md, 2/11 lines changed",
  ]);
  assert.deepEqual(await change("| c   |", "| d   |"), []);
  assert.equal(read(folder, "two.md"), `Intor\n\n${RAGGED}\n| d   |\n| --- |\n|\`x|y\`|\n`);

  const huge = `${"|a".repeat(3000)}\n${"|-".repeat(3000)}\n${"|b\n".repeat(3000)}`;
  assert.deepEqual(reports(await write(turn, "huge.md", huge)), [
    "[md-fix-tables] fixer failed: huge.md (table too large)",
  ]);
  assert.equal(read(folder, "huge.md"), huge);
}

for (const [tools, patch] of [["built-ins", [BUILT_INS]], ["hashline", []]] as const) {
  test(`tables are aligned in the headless profile, with ${tools}`, () =>
    drive({ patch }, (agent) => checkDefaults(agent, agent.workspace)));

  test(`tables are aligned in the session's folder in the web profile, with ${tools}`, () =>
    driveWeb({ patch }, async ({ startSession }) => {
      const cwd = scratchFolder();
      const turn = await startSession({ cwd });
      const edit = turn.tools().find(({ name }) => name === "edit")!;
      assert.equal("edits" in edit.parameters.properties, tools === "hashline");
      await checkDefaults(turn, cwd);
    }));

  test(`options apply, with ${tools}`, () => {
    const config = {
      tools: ["write"],
      extensions: [".mdx"],
      report: "always",
      prompt: false,
      maxReportChars: 60,
      maxFileBytes: 100,
      maxCol: 4,
      shrink: true,
      repair: false,
      cwd: "elsewhere",
    };
    return drive({ patch: [...patch, configure(config)] }, async (agent) => {
      const { call, system, workspace } = agent;
      assert.doesNotMatch(system(), GUIDANCE);
      await write(agent, "a.mdx", "|long|b|\n|-|------|\n\n|a|b|\n|-|\n");
      assert.equal(read(workspace, "a.mdx"), "| long | b  |\n| --- | --- |\n\n|a|b|\n|-|\n");
      assert.deepEqual(reports(await write(agent, "b.mdx", ALIGNED)), [
        "[md-fix-tables] already aligned: b.mdx",
      ]);
      assert.equal(reports(await write(agent, `${"c".repeat(80)}.mdx`))[0]?.length, 60);
      for (
        const result of [
          await call("edit", { file_path: "b.mdx", old_string: "one", new_string: "seventy" }),
          await write(agent, "d.md"),
          await write(agent, "large.mdx", RAGGED + "é".repeat(40)),
        ]
      ) assert.doesNotMatch(result, /md-fix-tables/);
    });
  });

  test(`an external fixer replaces ours, with ${tools}`, () =>
    drive({ patch: [...patch, external({ timeoutMs: 2000 })] }, async (agent) => {
      const { call, output, workspace } = agent;
      assert.deepEqual(reports(await write(agent, "-a b;.md")), [
        "[md-fix-tables] realigned -a b;.md, 1/5 lines changed",
      ]);
      assert.equal(read(workspace, "-a b;.md"), RAGGED.replace("# T", "# Fixed"));
      assert.equal(read(workspace, "fixer.log"), `start --flag ${workspace}/-a b;.md\nend\n`);

      await write(agent, "prose.md", "# T\n");
      assert.equal(read(workspace, "prose.md"), "# T\n");

      const failed = ["[md-fix-tables] fixer failed: bad.md (exit code 2)"];
      assert.deepEqual(reports(await write(agent, "bad.md")), failed);
      const edit = { file_path: "bad.md", old_string: "one", new_string: "two" };
      assert.deepEqual(reports(await call("edit", edit)), failed);
      assert.deepEqual(reports(await write(agent, "hang.md")), [
        "[md-fix-tables] fixer failed: hang.md (timed out after 2000 ms)",
      ]);
      assert.equal(output().match(/could not align/g)?.length, 1);
    }));
}

/** The anchor of the row that holds `text`. */
function anchorOf(rows: string, text: string) {
  return /^\w+/.exec(rows.split("\n").find((row) => row.includes(text))!)![0];
}

test("hashline's batches are aligned before the write, so anchors stay live; undo is exact", () =>
  drive({ files: { "a.md": RAGGED, "b.md": RAGGED, "c.txt": RAGGED } }, async (agent) => {
    const { call, workspace } = agent;
    const edits = [];
    for (const file_path of ["a.md", "b.md", "c.txt"]) {
      const anchor = anchorOf(await call("read", { file_path }), "one");
      edits.push({ file_path, op: "insert_after", anchor, lines: "|seventy|3" });
    }
    const idle = { file_path: "a.md", edits: [{ anchor: edits[0].anchor, lines: "|one|2|" }] };
    assert.match(await call("edit", idle), /^No change[^\n]*$/);
    assert.equal(read(workspace, "a.md"), RAGGED);

    const batch = await call("edit", { file_path: "a.md", edits });
    assert.deepEqual(reports(batch), ["[md-fix-tables] realigned 2 files: a.md 4/6, b.md 4/6"]);
    const [, inserted] = /^a\.md: inserted (\w+):6$/m.exec(batch);
    const page = await call("read", { file_path: "a.md" });
    assert.equal(anchorOf(page, "| seventy | 3   |"), inserted);
    assert.equal(read(workspace, "c.txt"), `${RAGGED}|seventy|3\n`);

    assert.deepEqual(reports(await call("undo_last_edit")), []);
    assert.deepEqual([read(workspace, "a.md"), read(workspace, "b.md")], [RAGGED, RAGGED]);

    // This row only gains padding, so the anchor from before still names it.
    const rows = await call("read", { file_path: "a.md" });
    await call("edit", { file_path: "a.md", edits: [`<${anchorOf(rows, "|a|b|")}>|alpha|b|`] });
    const again = await call("edit", {
      file_path: "a.md",
      edits: [`<${anchorOf(rows, "one")}>|1|2|`],
    });
    assert.deepEqual(reports(again), ["[md-fix-tables] realigned a.md, 1/5 lines changed"]);
    assert.equal(
      read(workspace, "a.md"),
      "# T\n\n| alpha | b   |\n| ----- | --- |\n| 1     | 2   |\n",
    );
  }));

test("ast_edit counts as edit, but its dry run and the searches change nothing", () => {
  // No grammar reads Markdown, so the table sits in a comment.
  const source = (call: string, table: string) => `${call};\n/*\n\n${table}\n*/\n`;
  return drive({
    files: { "a.ts": source("f(1)", RAGGED) },
    patch: [configure({ extensions: [".ts"], scope: "file" })],
  }, async ({ call, workspace }) => {
    const args = { pattern: "f($A)", rewrite: "g($A)", path: "a.ts" };
    assert.deepEqual(reports(await call("ast_grep", { pattern: "f($A)", path: "a.ts" })), []);
    assert.deepEqual(reports(await call("ast_edit", { ...args, dry_run: true })), []);
    assert.equal(read(workspace, "a.ts"), source("f(1)", RAGGED));
    assert.deepEqual(reports(await call("ast_edit", args)), [
      "[md-fix-tables] realigned a.ts, 3/10 lines changed",
    ]);
    assert.equal(read(workspace, "a.ts"), source("g(1)", ALIGNED));
  });
});

test("an external fixer gets every Markdown file of a batch", () =>
  drive({ files: { "a.md": RAGGED, "b.md": RAGGED }, patch: [external()] }, async ({ call }) => {
    const edits = [];
    for (const file_path of ["a.md", "b.md"]) {
      const anchor = anchorOf(await call("read", { file_path }), "one");
      edits.push({ file_path, anchor, lines: "|two|2|" });
    }
    assert.deepEqual(reports(await call("edit", { file_path: "a.md", edits })), [
      "[md-fix-tables] realigned 2 files: a.md 1/5, b.md 1/5",
    ]);
  }));

test("another tool's paths are aligned once each, and never its content", () =>
  drive({
    files: {
      ...Object.fromEntries(["a", "b", "c", "d"].map((name) => [`docs/${name}.md`, RAGGED])),
      "docs/latin1.md": Uint8Array.of(0xe9, 0x0a),
    },
    patch: [BUILT_INS, configure({ tools: ["publish"], scope: "file", cwd: "docs" })],
    extraPlugins: [OTHER_TOOL],
  }, async ({ call, callAll, refused, workspace }) => {
    const args = { files: ["a.md", "./a.md", "gone.md"], target: "b.md", content: "c.md" };
    assert.equal(await refused("publish", { ...args, fail: true }), "Error: refused");
    assert.equal(
      await call("publish", args),
      "published\n[md-fix-tables] realigned 2 files: docs/a.md 3/5, docs/b.md 3/5",
    );
    assert.equal(read(workspace, "docs/c.md"), RAGGED);

    const { mtimeMs } = statSync(join(workspace, "docs/a.md"));
    assert.equal(await call("publish", args), "published");
    assert.equal(statSync(join(workspace, "docs/a.md")).mtimeMs, mtimeMs);

    const overlapping = await callAll(Array(4).fill(["publish", { path: "d.md" }]));
    assert.deepEqual(overlapping.flatMap(reports), [
      "[md-fix-tables] realigned docs/d.md, 3/5 lines changed",
    ]);
    assert.deepEqual(reports(await call("publish", { file: "latin1.md" })), [
      "[md-fix-tables] fixer failed: docs/latin1.md (not UTF-8 text)",
    ]);
  }));

test("calls on a file wait for the external fixer, which could otherwise overwrite them", () =>
  driveWeb({
    patch: [BUILT_INS, external({ tools: ["write", "read"], scope: "file" })],
  }, async ({ startSession, workspace }) => {
    const [first, second] = [await startSession(), await startSession()];
    const slow = write(first, "slow.md");
    await until(() => existsSync(join(workspace, "fixer.log")));
    assert.match(await second.call("read", { file_path: "slow.md" }), /# Fixed/);
    await write(second, "slow.md", "second\n");
    await slow;
    assert.equal(read(workspace, "slow.md"), "second\n");
    assert.match(read(workspace, "fixer.log"), /^(start .*\nend\n){3}$/);
  }));

test("the sandbox binds both fixers, and a denied call is untouched", async () => {
  const options = {
    files: { "a.md": RAGGED },
    env: { DSH_PERMISSION_MODE: "read-only" },
    extraPlugins: [OTHER_TOOL],
  };
  const config = { tools: ["write", "publish"], scope: "file" };
  for (
    const [row, reason] of [
      [configure(config), "denied by the sandbox"],
      [external(config), "exit code 1"],
      [external({ ...config, command: "no-such-fixer" }), "command not found"],
    ] as const
  ) {
    await drive({ ...options, patch: [row] }, async (agent) => {
      await agent.call("read", { file_path: "a.md" });
      const denied = await agent.refused("write", {
        file_path: "a.md",
        content: `${RAGGED}more\n`,
      });
      assert.match(denied, /sandbox/i);
      assert.deepEqual(reports(denied), []);
      assert.equal(
        await agent.call("publish", { path: "a.md" }),
        `published\n[md-fix-tables] fixer failed: a.md (${reason})`,
      );
      assert.equal(read(agent.workspace, "a.md"), RAGGED);
    });
  }
});

test("settings apply live, and the prompt sentence goes when the row is off", () =>
  drive({ patch: [BUILT_INS] }, async (agent) => {
    const set = (yaml: string) => agent.saveSettings(`md-fix-tables: { ${yaml} }\n`);
    const isGuided = async () => {
      await agent.call("glob", { pattern: "none" });
      return GUIDANCE.test(agent.system());
    };
    set("enabled: false");
    await until(async () => !await isGuided());
    await write(agent, "off.md");
    assert.equal(read(agent.workspace, "off.md"), RAGGED);

    set("report: never");
    await until(isGuided);
    assert.deepEqual(reports(await write(agent, "quiet.md")), []);
    assert.equal(read(agent.workspace, "quiet.md"), ALIGNED);
  }));

test("the sentence follows the edit tool's guidance, and unloading removes it and the hook", () => {
  const unload = `
    export const inject = ["tools"];
    export function apply(ctx) {
      ctx.on("tools/pre-execute", async (exec, next) => {
        const row = [...ctx.registry.values()].find(({ name }) => name === "md-fix-tables");
        if (exec.name === "glob") await Promise.all([...row.fibers].map((fiber) => fiber.dispose()));
        return next();
      });
    }`;
  return drive({ patch: [BUILT_INS], extraPlugins: [unload] }, async (agent) => {
    const sections = agent.system().split("\n\n");
    assert.match(sections[sections.findIndex((text) => GUIDANCE.test(text)) - 1], /edit tool/);
    await agent.call("glob", { pattern: "none" });
    assert.doesNotMatch(agent.system(), GUIDANCE);
    await write(agent, "a.md");
    assert.equal(read(agent.workspace, "a.md"), RAGGED);
  });
});

test("in code mode the report reaches the model as a message", () =>
  drive({ env: { DSH_TOOLS_MODE: "code" } }, async ({ call, messages, workspace }) => {
    const code = `await tools.write(${JSON.stringify({ file_path: "a.md", content: RAGGED })});`;
    await call("run_code", { code, description: "Write a table" });
    assert.equal(read(workspace, "a.md"), ALIGNED);
    assert.deepEqual(messages().slice(1).flatMap(({ content }) => reports(content ?? "")), [
      "[md-fix-tables] realigned a.md, 3/5 lines changed",
    ]);
  }));
