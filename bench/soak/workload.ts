/**
 * A TypeScript project, and a round of work in it that uses every kind of tool and checks each
 * answer.
 *
 * @module
 */
import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { TSCONFIG } from "../../hashline/lsp/testing/project.ts";
import { scratchFolder, type ToolCall, type Turn } from "../../tests/driver/mod.ts";
import { ROOT, run } from "../../scripts/run.ts";
import { listSources } from "../../scripts/sources.ts";
import { parseAnchors } from "../edit_forms.ts";

/** Calls in one round. */
export const ROUND_CALLS = 25;

const LIBRARY = listSources().filter((path) => /^(git|hashline)\/.*\.ts$/.test(path));
const OUTSIDE_LINE = "// changed outside\n";

function ownSource(lane: number, round: number): string {
  return `export function step${lane}(value: number): number {\n` +
    `  return Math.max(value, ${round});\n}\nexport const last = step${lane}(${round});\n`;
}

/** A repository with real source to read, a file for each lane, and one that all of them edit. */
export async function createProject(lanes: number): Promise<string> {
  const each = Array.from({ length: lanes }, (_, lane) => lane);
  const cwd = scratchFolder({
    "package.json": '{ "type": "module" }',
    "tsconfig.json": TSCONFIG,
    "shared.txt": each.map((lane) => `lane ${lane} round 0\n`).join(""),
    ...Object.fromEntries(each.map((lane) => [`src/lane${lane}.ts`, ownSource(lane, 0)])),
    ...Object.fromEntries(LIBRARY.map((path) => [path, readFileSync(join(ROOT, path))])),
  });
  for (
    const args of [
      "init -q",
      "config user.name Benchmark",
      "config user.email benchmark@example.com",
      "add -A",
      "commit -qm Start",
    ]
  ) await run(["git", ...args.split(" ")], { cwd });
  return cwd;
}

/** Plays a lane's round; rounds count from 1. @throws If an answer or a file is not as expected. */
export async function playRound(
  turn: Turn,
  workspace: string,
  lane: number,
  round: number,
): Promise<{ isRenamed: boolean }> {
  const own = { file_path: `src/lane${lane}.ts` };
  const notes = `notes/${lane}-${round}.md`;
  const source = { file_path: LIBRARY[(round * 7 + lane * 31) % LIBRARY.length] };
  const symbol = `step${lane}`;
  let calls = 0;
  async function expect(...steps: [ToolCall[0], object, RegExp][]): Promise<string[]> {
    const results = await turn.attemptAll(steps.map(([name, args]) => [name, args]));
    steps.forEach(([name, , pattern], index) =>
      assert.match(results[index], pattern, `${name} answered: ${results[index].slice(0, 600)}`)
    );
    calls += steps.length;
    return results;
  }

  const [page, shared] = await expect(
    ["read", own, /Math\.max/],
    ["read", { file_path: "shared.txt" }, /lane 0/],
    ["read", source, /^ANCHOR/],
    ["read", { ...source, outline: true }, /^(?!Error)/],
    ["read", { ...own, symbol }, /return/],
    ["read", { file_path: `missing-${round}.ts` }, /E_NOT_FOUND/],
    ["grep", { pattern: "throw new Refusal", context: 1 }, /Refusal/],
    ["grep", { pattern: symbol, path: "src" }, /last/],
    ["ast_grep", { pattern: "new Map($$$A)", path: "hashline" }, /new Map/],
    ["lsp", { operation: "references", ...own, symbol }, /last/],
    ["lsp", { operation: "hover", ...own, symbol }, /number/],
    ["git_status", {}, /^(?!Error)/],
    ["git_log", { count: 3 }, /^[0-9a-f]{7}/m],
  );

  const path = join(workspace, own.file_path);
  const before = readFileSync(path, "utf8");
  writeFileSync(path, round % 2 ? before + OUTSIDE_LINE : before.replace(OUTSIDE_LINE, ""));
  const edits = [`<${parseAnchors(page).get(4)}>export const last = ${symbol}("${round}");`];
  const mark = `<${parseAnchors(shared).get(lane + 1)}>lane ${lane} round ${round}`;
  const rewrite = { pattern: "Math.max($A, $_)", rewrite: `Math.max($A, ${round})` };
  const changes = await expect(
    ["edit", { ...own, edits }, /^(?!Error)/],
    ["edit", { ...own, edits }, /E_STALE/],
    ["edit", { ...own, old_string: `"${round}"`, new_string: `${round}` }, /^(?!Error)/],
    ["edit", { file_path: "shared.txt", edits: [mark] }, /^(?!Error)/],
    ["ast_edit", { ...rewrite, path: own.file_path }, /^(?!Error)/],
    [
      "lsp",
      { operation: "rename", ...own, symbol, new_name: `renamed${lane}` },
      /renamed|E_LSP_STALE/,
    ],
  );
  // A rename is refused while other agents keep changing the project.
  const isRenamed = !changes.at(-1)!.startsWith("Error");
  await expect(
    ["undo_last_edit", isRenamed ? {} : { file_path: notes }, isRenamed ? /step/ : /E_NO_UNDO/],
    [
      "write",
      { file_path: notes, content: `|lane|round|\n|-|-|\n|${lane}|${round}|\n` },
      /created/,
    ],
    ["edit", { file_path: notes, old_string: "round", new_string: "its round" }, /its round/],
    ["git_diff", { path: own.file_path }, /Math\.max/],
    ["git_commit", { message: `Round ${round}`, paths: [own.file_path, notes] }, /^Committed/],
    ["git_branch", {}, /^(?!Error)/],
  );

  assert.equal(calls, ROUND_CALLS);
  assert.equal(
    readFileSync(path, "utf8"),
    ownSource(lane, round) + (round % 2 ? OUTSIDE_LINE : ""),
  );
  const lines = readFileSync(join(workspace, "shared.txt"), "utf8").split("\n");
  assert.equal(lines[lane], `lane ${lane} round ${round}`);
  return { isRenamed };
}
