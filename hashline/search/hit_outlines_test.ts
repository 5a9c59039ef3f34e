import assert from "node:assert/strict";
import { EventEmitter, once } from "node:events";
import { PassThrough } from "node:stream";
import { test } from "node:test";
import { setUp } from "../testing/fixture.ts";

/**
 * A search whose ripgrep prints what the test says, when it says so. Each file's outline is one
 * function, named after its first line, unless its parse is cancelled before ripgrep ends.
 */
function startSearch(files, options = {}) {
  const events = new EventEmitter();
  const [stdout, stderr] = [new PassThrough(), new PassThrough()];
  const done = once(events, "exit").then(() => ({ exitCode: 0 }));
  const outlined = [];
  const { workspace, put } = setUp(files, {
    spawn: () => ({ stdout, stderr, done }),
    async outliner({ displayPath, lines }, signal) {
      outlined.push(displayPath);
      events.emit("outline", signal);
      await done;
      signal?.throwIfAborted();
      const name = lines.at(1);
      const extent = { commentLine: 1, line: 1, endLine: lines.count, depth: 0 };
      return [{ name, path: [name], kind: "function", ...extent }];
    },
  });
  const result = workspace.grep("hit", { explain: true, ...options });
  return {
    put,
    outlined,
    print: (text) => stdout.write(text),
    nextOutline: async () => (await once(events, "outline"))[0],
    async finish() {
      for (const stream of [stdout, stderr]) stream.end();
      events.emit("exit");
      return (await result).files.map(({ rows }) => rows[0].note);
    },
  };
}

const hitIn = (path) => `./${path}\x002:1:hit\n`;

test("grep() outlines each file once, while ripgrep is still searching", async () => {
  const search = startSearch({ "a.ts": "first\nhit\n", "b.ts": "second\nhit\n" });
  search.print(hitIn("a.ts") + hitIn("b.ts").slice(0, 4));
  await search.nextOutline();
  search.print(hitIn("b.ts").slice(4));
  await search.nextOutline();
  assert.deepEqual(await search.finish(), ["in first 1-2", "in second 1-2"]);
  assert.deepEqual(search.outlined, ["a.ts", "b.ts"]);
});

test("grep() outlines a file again if it changed during the search", async () => {
  const search = startSearch({ "a.ts": "before\nhit\n" });
  search.print(hitIn("a.ts"));
  await search.nextOutline();
  search.put("after\nhit\nend\n", "a.ts");
  assert.deepEqual(await search.finish(), ["in after 1-3"]);
});

test("grep() stops outlining at too many hits, and resumes if few are left", async () => {
  const search = startSearch({ "a.ts": "first\nhit\n" });
  search.print(hitIn("a.ts"));
  const signal = await search.nextOutline();
  const stopped = once(signal, "abort");
  search.print(hitIn("data.bin").repeat(20));
  await stopped;
  search.print('./data.bin: binary file matches (found "\\0" byte around offset 99)\n');
  assert.deepEqual(await search.finish(), ["in first 1-2"]);
});

test("grep() outlines nothing where it would show no declaration", async () => {
  for (const options of [{ explain: false }, { context: 1 }]) {
    const search = startSearch({ "a.ts": "first\nhit\n" }, options);
    search.print(hitIn("a.ts"));
    assert.deepEqual(await search.finish(), [undefined]);
    assert.deepEqual(search.outlined, []);
  }
});
