import assert from "node:assert/strict";
import { test } from "node:test";
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import * as fs from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { setTimeout as sleep } from "node:timers/promises";
import { numbered, refused, setUp } from "../testing/fixture.ts";
import { seeded } from "../testing/outside_changes.ts";
import { AnchorStore } from "./anchor_store.ts";
import { TextCache } from "./texts.ts";

/** A fixture whose `restart` gives a workspace with nothing but the stored state. */
function durable(files) {
  const fixture = setUp(files);
  let store;
  return {
    ...fixture,
    stored: () =>
      fs.readdirSync(fixture.state, { recursive: true }).map((path) => join(fixture.state, path)),
    async restart(options = {}) {
      const resumed = !!store;
      await store?.flush();
      store = new AnchorStore({ directory: fixture.state, ...options });
      return fixture.open({ store, agent: { id: "main", resumed } });
    },
    start(...args) {
      const script = join(import.meta.dirname, "../testing/crash.ts");
      const flags = process.versions.deno ? ["run", "-A"] : [];
      const child = spawn(process.execPath, [
        ...flags,
        script,
        fixture.root,
        fixture.state,
        ...args,
      ]);
      return { child, ready: once(child.stdout, "data"), closed: once(child, "close") };
    },
  };
}

test("anchors and undo survive a restart, and an outside change during it", async () => {
  const { restart, anchors, put, get, stored, root } = durable(numbered(3));
  const first = await restart();
  const at = await anchors("f", first);
  await first.edit("f", [`<${at[1]}>x`]);
  await (await restart()).undo();
  const third = await restart();
  put(`top\n${numbered(3)}`);
  await third.edit("f", [`<${at[3]}:3>x`]);
  assert.equal(get(), "top\nline 1\nline 2\nx\n");
  assert.deepEqual(fs.readdirSync(root), ["f"]);
  if (process.platform === "win32") return; // Its files have no modes.
  assert.deepEqual(stored().filter((path) => fs.statSync(path).mode & 0o077), []);
});

test("anchors survive eviction from memory", async () => {
  const { restart, anchors, put, get } = durable(numbered(3));
  const workspace = await restart({ cache: new TextCache(1) });
  const at = await anchors("f", workspace);
  put(`top\n${numbered(3)}`);
  await workspace.edit("f", [`<${at[2]}>x`]);
  assert.equal(get(), "top\nline 1\nx\nline 3\n");
});

for (
  const [name, damage] of Object.entries({
    missing: (log) => fs.rmSync(log),
    emptied: (log) => fs.truncateSync(log),
    "cut at a record": (log) =>
      fs.truncateSync(log, fs.readFileSync(log).lastIndexOf("\n", -2) + 1),
    altered: (log) =>
      fs.writeFileSync(log, fs.readFileSync(log, "utf8").replace("[[1,0,", "[[2,0,")),
  })
) {
  test(`old anchors are refused for good when the state is ${name}`, async () => {
    const { restart, anchors, get, stored } = durable(numbered(3));
    const old = await anchors("f", await restart());
    for (let loss = 0; loss < 2; loss++) {
      const workspace = await restart();
      damage(stored().find((path) => path.endsWith("log")));
      const { notices, rows } = await workspace.read("f");
      assert.match(notices[0], /reset/);
      for (const anchor of old.slice(1)) {
        await refused(workspace.edit("f", [`<${anchor}>x`]), "E_STALE");
      }
      await workspace.edit("f", [`<${rows[0].anchor}>${loss}`]);
      old.push(...rows.map(({ anchor }) => anchor));
    }
    assert.equal(get(), "1\nline 2\nline 3\n");
  });
}

test("a damaged copy of a file's text costs its anchors only once the file changes", async () => {
  const { restart, anchors, put, stored } = durable("a\nb\nc\n");
  const at = await anchors("f", await restart());
  const workspace = await restart();
  fs.writeFileSync(stored().find((path) => /texts.\w/.test(path)), "b\na\nc\n");
  put("b\na\nc\n");
  await refused(workspace.edit("f", [`<${at[1]}>x`]), "E_STALE");
});

test("state that is deleted under a running store is reset", async () => {
  const { restart, anchors, state } = durable("a\n");
  const workspace = await restart();
  const at = await anchors("f", workspace);
  fs.rmSync(state, { recursive: true });
  await anchors("f", workspace);
  await refused(workspace.edit("f", [`<${at[1]}>x`]), "E_STALE");
});

test("the log stays small however often it is written", async () => {
  const { restart, stored, get } = durable({});
  const workspace = await restart();
  for (let step = 0; step < 400; step++) await workspace.write("f", `${step}`.repeat(3000));
  assert(fs.statSync(stored().find((path) => path.endsWith("log"))).size < 2.5 * 2 ** 20);
  await (await restart()).undo();
  assert.equal(get(), "398".repeat(3000));
});

test("old and surplus state is swept, copies of text first", async () => {
  const { restart, stored } = durable(numbered(2000));
  const logs = () => stored().filter((path) => path.endsWith("log"));
  await (await restart({ conversation: "old" })).read("f");
  await (await restart({ conversation: "new", retention: { maxBytes: 10_000 } })).read("f");
  const [expired, kept] = logs();
  fs.utimesSync(expired, 0, 0);
  await restart();
  assert.deepEqual(logs(), [kept]);
  assert.deepEqual(stored().filter((path) => /texts.\w/.test(path)), []);
});

test("the copy of a deleted file goes, at the next call or in another conversation", async () => {
  const { restart, stored, root } = durable({ f: "secret f\n", g: "secret g\n", h: "h\n" });
  const secrets = () =>
    stored().filter((path) => fs.statSync(path).isFile())
      .flatMap((path) => fs.readFileSync(path, "utf8").match(/secret \w/g) ?? []).sort();
  await (await restart()).grep("secret");
  const workspace = await restart();
  assert.deepEqual(secrets(), ["secret f", "secret g"]);

  fs.rmSync(join(root, "f"));
  await workspace.read("h");
  const another = await restart({ conversation: "another" });
  assert.deepEqual(secrets(), ["secret g"]);

  fs.rmSync(join(root, "g"));
  await another.read("h");
  await restart();
  assert.deepEqual(secrets(), []);
});

for (const blocks of [1, 8]) {
  test(`with room for ${blocks} blocks of state, calls work and no anchor is reused`, {
    skip: process.platform === "win32",
  }, async () => {
    const { root, state, open, get } = durable("a\n");
    const script = join(import.meta.dirname, "../testing/full_disk.ts");
    const flags = process.versions.deno ? ["run", "-A", "--no-code-cache"] : [];
    const limited = `trap "" XFSZ; ulimit -f ${blocks}; exec "$@"`;
    const command = [process.execPath, ...flags, script, root, state];
    const { anchors, notices } = JSON.parse(execFileSync("sh", ["-c", limited, "sh", ...command]));
    assert.equal(get(), "step 38\n");
    assert.equal(notices.length, 1);
    assert.match(notices[0], /disk .* is full/);

    const store = new AnchorStore({ directory: state });
    const later = await open({ store }).read("f");
    assert.match(later.notices[0], /reset/);
    assert(!anchors.includes(later.rows[0].anchor));
    await store.flush();
  });
}

test("a batch cut short by kill -9 is reported, and can be undone", async () => {
  const { restart, start, get } = durable({ f: "a\n", g: "b\n" });
  await start("1").closed;
  assert.equal(get("f") + get("g"), "a\nmain 0\nb\n");
  const workspace = await restart();
  assert.match((await workspace.read("g")).notices[0], /crash.*written: f; as before: g/);
  await workspace.undo();
  assert.equal(get("f") + get("g"), "a\nb\n");
});

test("every batch can be undone after kill -9 at any moment", async () => {
  const random = seeded(7);
  for (let round = 0; round < 6; round++) {
    const { restart, start, get } = durable({ f: "a\n", g: "b\n" });
    const { child, ready, closed } = start("0");
    await ready;
    await sleep(random(60));
    child.kill("SIGKILL");
    await closed;
    const workspace = await restart();
    while (await workspace.undo().catch((error) => assert.equal(error.code, "E_NO_UNDO")));
    assert.equal(get("f") + get("g"), "a\nb\n");
  }
});

test("two hosts can work in one conversation at once", async () => {
  const { start, get } = durable({ f: "a\n", g: "b\n" });
  const exits = await Promise.all([start("0", "one").closed, start("0", "two").closed]);
  assert.deepEqual(exits, [[0, null], [0, null]]);
  assert.equal(get("f").split("\n").length, 82);
  assert.equal(get("f").slice(1), get("g").slice(1));
});
