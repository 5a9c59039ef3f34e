import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { GIT_TOOLS } from "../git/mod.ts";
import { HASHLINE_TOOLS } from "../hashline/mod.ts";
import { readArguments } from "./read_arguments.ts";

const TOOLS = [...HASHLINE_TOOLS, ...GIT_TOOLS];
const read = (name, sent) => readArguments(TOOLS.find((tool) => tool.name === name), sent);

test("readArguments() applies what has one meaning", () => {
  const item = { anchor: "ur", lines: "x" };
  const cases = [
    ["read", { file_path: "a", offset: "10", limit: null }, { file_path: "a", offset: 10 }],
    ["read", { filePath: "a", description: "Look" }, { file_path: "a" }],
    ["read", { path: "a", file_path: "a", symbol: "" }, { file_path: "a" }],
    ["read", { arguments: '{"path":"a"}' }, { file_path: "a" }],
    ["read", '{"file_path":"a"}', { file_path: "a" }],
    ["grep", { pattern: 404, glob: "*.ts" }, { pattern: "404", include: "*.ts" }],
    ["grep", { pattern: "a", ignoreCase: "True" }, { pattern: "a", ignore_case: true }],
    ["edit", { edits: JSON.stringify([item, "<k9>y"]) }, { edits: [item, "<k9>y"] }],
    ["edit", { edits: item }, { edits: [item] }],
    ["edit", { edits: "<ur>x" }, { edits: ["<ur>x"] }],
    ["edit", { edits: [JSON.stringify(item)] }, { edits: [item] }],
    ["edit", { edits: [{ ...item, end: false, op: "insertAfter" }] }, {
      edits: [{ ...item, op: "insert_after" }],
    }],
    ["edit", { edits: [{ path: "b", edits: item }] }, {
      edits: [{ file_path: "b", edits: [item] }],
    }],
    ["edit", { old_str: "a", new_str: "", replace_all: "true" }, {
      old_string: "a",
      new_string: "",
      replace_all: true,
    }],
    ["write", { path: "a", content: "" }, { file_path: "a", content: "" }],
    ["grep", { pattern: "a", "-i": true, "-A": 2, "-n": true, head_limit: 5 }, {
      pattern: "a",
      ignore_case: true,
      after: 2,
      n: true,
      limit: 5,
    }],
    ["edit", { edits: [{ anchor: "ur", content: "x" }] }, { edits: [item] }],
    ["lsp", { operation: "findReferences" }, { operation: "references" }],
    ["git_log", { n: 2 }, { count: 2 }],
    ["git_status", undefined, {}],
    ["git_log", { count: "3", branch: null, repo: "" }, { count: 3 }],
    ["git_diff", { paths: ["a"], cached: 1 }, { path: "a", staged: true }],
    ["git_stage", { paths: '["a","b"]' }, { paths: ["a", "b"] }],
    ["git_stage", { path: "[id].tsx" }, { paths: ["[id].tsx"] }],
    ["git_stage", { paths: "[1]" }, { paths: ["[1]"] }],
    ["git_commit", { message: "m", paths: [] }, { message: "m" }],
    ["git_commit", { message: "m", paths: "[]" }, { message: "m" }],
    ["git_reset", { mode: "--hard", confirm: "false" }, { mode: "hard", confirm: false }],
  ];
  for (const [name, sent, expected] of cases) assert.deepEqual(read(name, sent), expected);
});

test("readArguments() never converts a file's text", () => {
  for (const lines of ['["a","b"]', '{"a":1}', "", "10", ["[]"], [""]]) {
    const sent = { edits: [{ anchor: "ur", lines }] };
    assert.deepEqual(read("edit", sent), sent);
  }
  for (const content of [{ a: 1 }, ["a"], 5, true]) {
    assert.throws(() => read("write", { file_path: "a", content }), /content must be a string/);
  }
  assert.throws(() => read("edit", { edits: [{ anchor: "ur", lines: 5 }] }), /edits\[0\]\.lines/);
});

test("readArguments() refuses what could change the outcome, and names every fault", () => {
  const cases = [
    ["git_reset", { mode: "hard", path: "a" }, /no argument "path".*only: mode, target/],
    ["git_commit", { message: "m", verify: false }, /no argument "verify"/],
    ["git_diff", { paths: ["a", "b"] }, /path must be a string/],
    ["git_push", { force: "maybe" }, /force must be true or false, not "maybe"/],
    ["git_stage", { paths: [] }, /paths is missing or empty/],
    ["git_reset", { mode: "keep" }, /soft or mixed or hard, not "keep"/],
    ["write", { file_path: "a", path: "b", content: "" }, /both mean file_path, and differ/],
    ["write", { file_path: "a", content: null }, /content is missing/],
    ["grep", { skip: "1.5", tail: 3 }, /whole number.*"tail".*pattern is missing/],
    ["edit", { edits: '[{"anchor":"ur","lines":"cut' }, /edits must be a list/],
    ["edit", { old_string: "a", new_string: "b", dry_run: true }, /no argument "dry_run"/],
    ["read", "a.txt", /must be an object/],
  ];
  for (const [name, sent, message] of cases) {
    const code = name.startsWith("git_") ? "E_GIT_ARGUMENT" : "E_BAD_REQUEST";
    assert.throws(() => read(name, sent), { code, message });
  }
});

function fitting(schema) {
  if (schema.oneOf) return fc.oneof(...schema.oneOf.map(fitting));
  if (schema.enum) return fc.constantFrom(...schema.enum);
  if (schema.type === "integer") return fc.integer();
  if (schema.type === "boolean") return fc.boolean();
  if (schema.type === "array") return fc.array(fitting(schema.items ?? {}), { minLength: 1 });
  if (schema.type !== "object") return fc.stringMatching(/^[a-z<][ -~]{0,8}$/);
  const fields = Object.entries(schema.properties).map(([name, each]) => [name, fitting(each)]);
  return fc.record(Object.fromEntries(fields), {
    requiredKeys: schema.required ?? [],
    noNullPrototype: true,
  });
}

test("readArguments() reads every tool's arguments alike, in any of a model's spellings", () => {
  assert.equal(TOOLS.length, 18);
  for (const tool of TOOLS) {
    const property = fc.property(fitting(tool.parameters), (args) => {
      assert.deepEqual(readArguments(tool, args), args);
      const sloppy = Object.keys(tool.parameters.properties).map((name) => {
        const value = args[name] ?? null;
        const isText = value === null || typeof value === "string" || tool.verbatim?.includes(name);
        const camelCase = name.replace(/_(.)/g, (_, letter) => letter.toUpperCase());
        return [camelCase, isText ? value : JSON.stringify(value)];
      });
      assert.deepEqual(readArguments(tool, { ...Object.fromEntries(sloppy), reason: "Why" }), args);
    });
    fc.assert(property, { seed: 1, numRuns: 30 });
  }
});

test("readArguments() answers any JSON with arguments or a coded refusal", () => {
  const names = TOOLS.flatMap((tool) => Object.keys(tool.parameters.properties));
  const key = fc.constantFrom(...names, "__proto__", "constructor", "arguments");
  const property = fc.property(
    fc.constantFrom(...TOOLS),
    fc.oneof(fc.jsonValue(), fc.dictionary(key, fc.jsonValue(), { maxKeys: 3 })),
    (tool, sent) => {
      let args;
      try {
        args = readArguments(tool, sent);
      } catch (error) {
        return assert.match(error.code, /^E_(BAD_REQUEST|GIT_ARGUMENT)$/);
      }
      for (const name of tool.parameters.required ?? []) assert.ok(name in args);
    },
  );
  fc.assert(property, { seed: 2, numRuns: 1000 });
});
