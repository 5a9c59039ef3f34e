import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { mkdirSync, mkdtempSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { devNull, tmpdir } from "node:os";
import { dirname, join, relative, sep } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { findMarkdownFiles } from "./markdown_files.ts";

function inFolder(files: Record<string, string>, body: (root: string) => void) {
  const root = mkdtempSync(join(tmpdir(), "markdown-files-"));
  try {
    for (const [path, text] of Object.entries(files)) {
      mkdirSync(dirname(join(root, path)), { recursive: true });
      writeFileSync(join(root, path), text);
    }
    body(root);
  } finally {
    rmSync(root, { recursive: true });
  }
}

function find(root: string, folder = "") {
  return [...findMarkdownFiles(join(root, folder), (_, error) => assert.ifError(error))]
    .map((path) => relative(root, path).replaceAll(sep, "/"));
}

const empty = (...paths: string[]) => Object.fromEntries(paths.map((path) => [path, ""]));

test("findMarkdownFiles() lists Markdown by name, and stays out of links and dependencies", () => {
  const files = empty(
    "b.MD",
    "a.markdown",
    "c.txt",
    ".github/d.md",
    "node_modules/e.md",
    ".git/f.md",
  );
  inFolder(files, (root) => {
    symlinkSync(root, join(root, "loop"));
    symlinkSync("c.txt", join(root, "link.md"));
    assert.deepEqual(find(root), [".github/d.md", "a.markdown", "b.MD"]);
  });
});

test("findMarkdownFiles() obeys the repository's ignore files above the folder, and no others", () => {
  inFolder({
    ".gitignore": "*",
    "repo/.git/info/exclude": "private.md",
    "repo/.gitignore": "\ufeff/docs/built\r\ndraft*\r\n",
    ...empty("repo/docs/a.md", "repo/docs/private.md", "repo/docs/draft.md"),
    ...empty("repo/docs/built/b.md", "repo/docs/module/.git", "repo/docs/module/draft.md"),
  }, (root) => {
    assert.deepEqual(find(root, "repo/docs"), ["repo/docs/a.md", "repo/docs/module/draft.md"]);
    assert.deepEqual(find(root, "repo/docs/built"), ["repo/docs/built/b.md"]);
  });
});

test("findMarkdownFiles() lists what git lists under random ignore files", () => {
  const names = ["a.md", "b.md", "ab.md", "#a.md", "!b.md", "[a].md", "a b.md", "a-.md"];
  const paths = ["", "a/", "b/", "a/a/", "a/b/", "a/b/a/"]
    .flatMap((folder) => names.map((name) => folder + name));
  // deno-fmt-ignore
  const segment = fc.constantFrom(
    "a", "b", "*", "**", "***", "?", "a*", "*.md", "a.md", "?.md", "*b*", "[ab]", "[!a].md", "[^b]*",
    "[a-b]?.md", "[b-a].md", "[]a]*", "a[x-]*", "[[:alpha:]].md", "[a", "\\[a].md", "\\#a.md", "#a.md",
    "\\!b.md", "a\\ b.md", "a\\", "**.md", "*a*.md", "*?*d", "**/a/**",
  );
  const line = fc.tuple(
    fc.constantFrom("", "", "/", "!", "!/"),
    fc.array(segment, { minLength: 1, maxLength: 3 }),
    fc.constantFrom("", "", "/", "  "),
  ).map(([start, segments, end]) => start + segments.join("/") + end);
  const file = fc.array(line, { maxLength: 5 }).map((lines) => lines.join("\n"));

  inFolder(empty(...paths), (root) => {
    const git = (...args: string[]) =>
      execFileSync("git", ["-c", `core.excludesFile=${devNull}`, ...args], { cwd: root })
        .toString();
    git("init", "--quiet");
    fc.assert(
      fc.property(file, file, (outer, inner) => {
        writeFileSync(join(root, ".gitignore"), outer);
        writeFileSync(join(root, "a/.gitignore"), inner);
        const listed = git("ls-files", "-z", "--others", "--exclude-standard").split("\0");
        assert.deepEqual(find(root).sort(), listed.filter((path) => path.endsWith(".md")).sort());
      }),
      { seed: 7, numRuns: 300 },
    );
  });
});
