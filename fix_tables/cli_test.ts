/** Runs the command as a process, with no more permissions than its documentation asks for. */

import assert from "node:assert/strict";
import { execFileSync, spawnSync } from "node:child_process";
import * as fs from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";
import { test } from "node:test";
import { fileURLToPath } from "node:url";
import manifest from "../deno.json" with { type: "json" };

const ROOT = fileURLToPath(new URL("..", import.meta.url));
const RUNTIME_ARGS = process.versions.deno ? ["run", "-RW"] : [];
const RAGGED = "|a|b|\n|-|-|\n";
const ALIGNED = "| a   | b   |\n| --- | --- |\n";

function testCli(
  name: string,
  files: Record<string, string | Uint8Array>,
  body: (context: {
    run: (args: string[], input?: string, cli?: string) => [number | null, string, string];
    path: (name: string) => string;
    read: (name: string) => string;
  }) => void,
) {
  test(`md-fix-tables ${name}`, () => {
    const cwd = fs.mkdtempSync(join(tmpdir(), "md-fix-tables-"));
    const path = (name: string) => join(cwd, name);
    try {
      for (const [name, content] of Object.entries(files)) {
        fs.mkdirSync(dirname(path(name)), { recursive: true });
        fs.writeFileSync(path(name), content);
      }
      body({
        path,
        read: (name) => fs.readFileSync(path(name), "utf8"),
        run(args, input = "", cli = join(ROOT, "fix_tables/cli.ts")) {
          const argv = [...RUNTIME_ARGS, cli, ...args];
          const { status, stdout, stderr } = spawnSync(process.execPath, argv, { cwd, input });
          return [status, String(stdout), String(stderr)];
        },
      });
    } finally {
      fs.rmSync(cwd, { recursive: true });
    }
  });
}

testCli("replaces changed files, keeping mode, links and BOM, and rewrites no other", {
  "real.md": `\ufeff${RAGGED}`,
  "done.md": ALIGNED,
}, ({ run, path, read }) => {
  fs.chmodSync(path("real.md"), 0o640);
  fs.symlinkSync("real.md", path("link.md"));
  const [real, done] = ["real.md", "done.md"].map((name) => fs.statSync(path(name)));
  assert.deepEqual(run(["link.md", "done.md"]), [0, "realigned link.md, 2/2 lines changed\n", ""]);
  assert.equal(read("real.md"), `\ufeff${ALIGNED}`);
  assert.equal(fs.readlinkSync(path("link.md")), "real.md");
  assert.equal(fs.statSync(path("real.md")).mode, real.mode);
  assert.notEqual(fs.statSync(path("real.md")).ino, real.ino);
  assert.equal(fs.statSync(path("done.md")).mtimeMs, done.mtimeMs);
  assert.deepEqual(fs.readdirSync(path("")).sort(), ["done.md", "link.md", "real.md"]);
});

// Only Deno fetches a missing package by itself.
if (process.versions.deno) {
  testCli("searches folders from a copy of the source with nothing installed", {
    ".gitignore": "built/",
    "docs/a.md": RAGGED,
    "docs/built/b.md": RAGGED,
  }, ({ run, path, read }) => {
    for (const name of ["fix_tables", "support", "deno.json", "deno.lock", "package.json"]) {
      fs.cpSync(join(ROOT, name), path(`clone/${name}`), { recursive: true });
    }
    const cli = path("clone/fix_tables/cli.ts");
    assert.match(run(["--diff", "docs"], "", cli)[1], /^--- a\/docs\/a.md\n/);
    assert.equal(run(["docs"], "", cli)[0], 0);
    assert.deepEqual([read("docs/a.md"), read("docs/built/b.md")], [ALIGNED, RAGGED]);
  });
}

testCli("filters standard input, with each layout option", {}, ({ run }) => {
  assert.deepEqual(run([], RAGGED), [0, ALIGNED, ""]);
  assert.deepEqual(run(["-"], "\ufeffno table\r\n"), [0, "\ufeffno table\r\n", ""]);
  for (const args of [["-m", "4"], ["-m4"], ["--max-col=4"], ["--max-col", "4"]]) {
    assert.equal(run(args, "|long|\n|-|")[1], "| long |\n| --- |");
  }
  assert.equal(run(["--shrink"], "|a|b|\n|-------|-|\n")[1], ALIGNED);
  assert.equal(run([], "|a|b|\n|-|\n")[1], ALIGNED);
  assert.equal(run(["--no-repair"], "|a|b|\n|-|\n")[1], "|a|b|\n|-|\n");
});

testCli("finds a table in a file of any length, with any line ending and delimiter row", {
  "long.md": `${"a | b\n\n".repeat(200_000)}${RAGGED}`,
  "cr.md": `a | b\r\r${RAGGED.replaceAll("\n", "\r")}`,
  "quoted.md": "a | b\r\n> 東京|\r\n> :-",
  "prose.md": "a | b\n\n---\n",
}, ({ run, read }) => {
  assert.deepEqual(run(["--check", "."]), [1, "cr.md\nlong.md\nquoted.md\n", ""]);
  run(["long.md"]);
  assert.ok(read("long.md") === `${"a | b\n\n".repeat(200_000)}${ALIGNED}`);
});

testCli("--check lists each file to change once, and writes nothing", {
  "a.md": RAGGED,
  "b.md": ALIGNED,
}, ({ run, read }) => {
  assert.deepEqual(run(["--check", ".", "./a.md"]), [1, "a.md\n", ""]);
  assert.deepEqual(run(["--check", "b.md"]), [0, "", ""]);
  assert.deepEqual(run(["--check"], RAGGED), [1, "<stdin>\n", ""]);
  assert.equal(run(["--check", "--diff", "a.md"])[0], 1);
  assert.equal(read("a.md"), RAGGED);
});

const spread = (table: string) =>
  [0, 1, 5, 6, 7, 12].map((gap) => `${"x\n".repeat(gap)}${table}\n`).join("") + table.trimEnd();

testCli("--diff writes nothing, and prints a patch that git applies", {
  "two words.md": spread(RAGGED),
  "crlf.md": spread(RAGGED).replaceAll("\n", "\r\n"),
  "cr.md": RAGGED.replaceAll("\n", "\r"),
}, ({ run, path, read }) => {
  const [status, patch] = run(["--diff", "."]);
  assert.equal(status, 0);
  assert.equal(read("two words.md"), spread(RAGGED));
  execFileSync("git", ["apply", "--whitespace=nowarn"], { cwd: path(""), input: patch });
  assert.equal(read("two words.md"), spread(ALIGNED));
  assert.equal(read("crlf.md"), spread(ALIGNED).replaceAll("\n", "\r\n"));
  assert.equal(read("cr.md"), ALIGNED.replaceAll("\n", "\r"));
});

testCli("names each file that it cannot use, and fixes the rest", {
  "latin1.md": Uint8Array.from(`café\n\n${RAGGED}`, (character) => character.charCodeAt(0)),
  "huge.md": "",
  "good.md": RAGGED,
}, ({ run, path, read }) => {
  fs.truncateSync(path("huge.md"), 400_000_001);
  const before = fs.readFileSync(path("latin1.md"));
  const [status, , stderr] = run(["gone.md", "latin1.md", "huge.md", "good.md"]);
  assert.equal(status, 2);
  assert.match(
    stderr,
    /gone.md: No such file.*\n.*latin1.md: Not valid UTF-8.*\n.*huge.md: Larger/,
  );
  assert.deepEqual(fs.readFileSync(path("latin1.md")), before);
  assert.equal(read("good.md"), ALIGNED);
});

testCli("names a bad option and changes nothing", { "a.md": RAGGED }, ({ run, read }) => {
  for (const option of ["--wide", "--max-col=2", "--max-col=8x", "--check=yes", "--max-col"]) {
    const [status, stdout, stderr] = run(["a.md", option]);
    assert.deepEqual([status, stdout], [2, ""]);
    assert.ok(stderr.includes(option.split("=")[0]), stderr);
  }
  assert.equal(read("a.md"), RAGGED);
});

testCli("warns of surplus cells by file and line", { "a.md": `${ALIGNED}|1|2|3|\n` }, ({ run }) => {
  const [status, , stderr] = run(["--check", "a.md"]);
  assert.equal(status, 0);
  assert.match(stderr, /^a.md:3: warning: row has 3 cells but the table has 2/);
});

testCli("prints its help and the package's version", {}, ({ run }) => {
  assert.match(run(["--help"])[1], /Usage: md-fix-tables/);
  assert.deepEqual(run(["--version"]), [0, `md-fix-tables ${manifest.version}\n`, ""]);
});
