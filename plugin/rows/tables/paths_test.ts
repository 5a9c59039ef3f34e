import assert from "node:assert/strict";
import { test } from "node:test";
import { markdownPaths } from "./paths.ts";

test("markdownPaths() reads each path argument, as a string or a list", () => {
  const args = {
    file_path: "a.md",
    path: "b.MD",
    file: "c.markdown",
    files: ["d.md", { path: "e.md", content: "no.md" }, "a.md", 7, null],
    paths: ["f.md", "g.txt", "hmd"],
    target: "i.md",
  };
  assert.deepEqual(
    markdownPaths(args, [".md", "markdown"]),
    ["a.md", "b.MD", "c.markdown", "d.md", "e.md", "f.md", "i.md"],
  );
});

test("markdownPaths() never takes content for a path", () => {
  const args = { content: "a.md", new_string: "b.md", options: { path: "c.md" }, file: "x\nd.md" };
  for (const value of [args, "a.md", ["a.md"], null, undefined]) {
    assert.deepEqual(markdownPaths(value, [".md"]), []);
  }
});
