import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { execFileSync } from "node:child_process";
import { test } from "node:test";
import { numbered, setUp } from "../testing/fixture.ts";
import { listFiles } from "./list_files.ts";

const paths = ({ files }) => files.map(({ path }) => path);

const PROJECT = {
  ".gitignore": "node_modules\ndist\n*.log\n",
  ".env": "key",
  ".env.example": "key",
  ".github/ci.yml": "key",
  "pkg/.env.local": "key",
  "pkg/a.ts": "key",
  "pkg/debug.log": "key",
  "pkg/dist/a.ts": "key",
  "pkg/node_modules/b/b.ts": "key",
  "pkg/tests/a.py": "key",
  "tests/b.py": "key",
};

function setUpRepository() {
  const fixture = setUp(PROJECT);
  execFileSync("git", ["init", "-q"], { cwd: fixture.root });
  execFileSync("git", ["add", ".env.example"], { cwd: fixture.root });
  fixture.put("key", ".git/note");
  return fixture;
}

test("in a repository, searches reach hidden files, but no ignored file or secret", async () => {
  const { workspace, root } = setUpRepository();
  const all = [".env.example", ".github/ci.yml", "pkg/a.ts", "pkg/tests/a.py", "tests/b.py"];
  const cases = [
    [{}, all],
    [{ include: "*" }, all],
    [{ include: "**/*" }, all],
    [{ include: "pkg/**" }, ["pkg/a.ts", "pkg/tests/a.py"]],
    [{ include: "./pkg/" }, ["pkg/a.ts", "pkg/tests/a.py"]],
    [{ include: `${root}/pkg/*.ts` }, ["pkg/a.ts"]],
    [{ include: "{pkg/a.ts,tests/*}" }, ["pkg/a.ts", "tests/b.py"]],
    [{ include: ".ts" }, ["pkg/a.ts"]],
    [{ include: "*.{yml, ts }" }, [".github/ci.yml", "pkg/a.ts"]],
    [{ include: "{*.yml, *.ts}" }, [".github/ci.yml", "pkg/a.ts"]],
    [{ include: "*.yml *.ts" }, [".github/ci.yml", "pkg/a.ts"]],
    [{ include: "tests/*, *.ts" }, ["pkg/a.ts", "tests/b.py"]],
    [{ include: "*.py,!pkg" }, ["tests/b.py"]],
    [{ include: "pkg" }, ["pkg/a.ts", "pkg/tests/a.py"]],
    [{ include: "*.log" }, []],
    [{ include: ".env*" }, [".env.example"]],
    [{ include: "!*.{py,ts}" }, [".env.example", ".github/ci.yml"]],
    [{ path: "pkg", include: "tests/*.py" }, ["pkg/tests/a.py"]],
    [{ path: "pkg", include: "pkg/tests/*.py" }, ["pkg/tests/a.py"]],
    [{ path: `${root}/pkg`, include: "tests/*" }, ["pkg/tests/a.py"]],
    [{ path: ".env" }, [".env"]],
    [{ path: "pkg/dist" }, ["pkg/dist/a.ts"]],
  ];
  for (const [options, expected] of cases) {
    const message = JSON.stringify(options);
    assert.deepEqual(paths(await workspace.grep("key", options)), expected, message);
    const listed = await listFiles(workspace, { ...options, containing: "key" });
    assert.deepEqual(listed, expected.map((path) => `${root}/${path}`), message);
  }
  assert.match((await workspace.grep("key")).notices[0], /secrets.*: \.env, pkg\/\.env\.local\.$/);
  assert.deepEqual((await workspace.grep("absent")).notices, []);
});

test("grep() takes brackets in include as written too, and a glob in path", async () => {
  const { workspace } = setUp({ "api/[id]/a.ts": "key", "api/[id].ts": "key", "api/b.ts": "key" });
  const find = async (options) => paths(await workspace.grep("key", options));
  assert.deepEqual(await find({ include: "api/[id]/*.ts" }), ["api/[id]/a.ts"]);
  assert.deepEqual(await find({ include: "[id].ts" }), ["api/[id].ts"]);
  assert.deepEqual(await find({ include: "[bc].ts" }), ["api/b.ts"]);
  assert.deepEqual(await find({ path: "api/*.ts" }), ["api/[id].ts", "api/b.ts"]);
  assert.equal((await workspace.grep("key", { limit: 2 })).nextSkip, 2);
});

test("outside a repository, only path reaches a hidden or ignored file", async () => {
  const { workspace } = setUp(PROJECT);
  for (const include of [undefined, "*", "*/**"]) {
    const found = await workspace.grep("key", { include });
    assert.deepEqual(paths(found), ["pkg/a.ts", "pkg/tests/a.py", "tests/b.py"]);
    assert.match(found.notices[0], /^Hidden.*: \.env, \.env\.example, \.github, /);
  }
  assert.deepEqual(paths(await workspace.grep("key", { path: ".github" })), [".github/ci.yml"]);
});

test("grep() tells a glob that fits no file from a pattern that matches nothing", async () => {
  const { workspace } = setUpRepository();
  assert.match((await workspace.grep("key", { include: "src/*.ts" })).notices[0], /No file fits/);
  assert.deepEqual((await workspace.grep("absent", { include: "pkg/*.ts" })).notices, []);
});

for (const [amount, text] of [["few", "line\n"], ["many", numbered(90_000)]]) {
  test(`grep() names files with a NUL among ${amount} hits, and shows one that is named`, async () => {
    const late = `line\n${"-\n".repeat(100_000)}\0\nline\n`;
    const { workspace } = setUp({ a: text, "early.c": "'\0'\nline\n", "late.c": late });
    const found = await workspace.grep("line");
    assert.deepEqual([paths(found), found.totalFiles], [["a"], 1]);
    assert.match(found.notices[0], /Binary files also match.*: early\.c, late\.c\.$/);
    const [early] = (await workspace.grep("line", { path: "early.c" })).files;
    assert.deepEqual([early.rows[0].line, /binary/.test(early.note)], [2, true]);
    assert.equal((await workspace.grep("line", { path: "late.c" })).totalHits, 2);
  });
}

test("grep() names files in other encodings where the pattern could be hidden", async () => {
  const gbk = Buffer.from([0xd6, 0xd0, 0xce, 0xc4, 0x0d, 0x0a]);
  const { workspace } = setUp({ "gbk.txt": gbk, "utf8.txt": "中文\r\n\r😀\n", png: "\0\xff" });
  for (const path of [".", "gbk.txt"]) {
    assert.match((await workspace.grep("中文", { path })).notices[0], /Not UTF-8.*: gbk\.txt\./);
  }
  assert.deepEqual((await workspace.grep("ascii")).notices, []);
});
