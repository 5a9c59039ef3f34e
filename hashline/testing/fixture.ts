import assert from "node:assert/strict";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import process from "node:process";
import { AnchorStore, Refusal, Workspace, type WorkspaceOptions } from "../mod.ts";

const BASE = realpathSync(mkdtempSync(join(tmpdir(), "hashline-")));
process.on("exit", () => rmSync(BASE, { recursive: true, force: true }));

/** A text whose lines are separated by ` / `. */
export const text = (lines: string): string => `${lines.replaceAll(" / ", "\n")}\n`;

/** `line 1` to `line N`. */
export const numbered = (count: number): string =>
  Array.from({ length: count }, (_, index) => `line ${index + 1}\n`).join("");

/** A scratch folder with a workspace on it. A lone text goes to the file `f`. */
export function setUp(
  files: string | Record<string, string | Uint8Array>,
  options: WorkspaceOptions = {},
) {
  const folder = mkdtempSync(join(BASE, "case-"));
  const root = join(folder, "work");
  const state = join(folder, "state");
  mkdirSync(root);
  const put = (content: string | Uint8Array, path = "f") => {
    mkdirSync(dirname(join(root, path)), { recursive: true });
    writeFileSync(join(root, path), content);
  };
  for (const [path, content] of Object.entries(typeof files === "string" ? { f: files } : files)) {
    put(content, path);
  }
  const store = new AnchorStore();
  const open = (more: WorkspaceOptions = {}) => new Workspace({ root, store, ...options, ...more });
  const workspace = open();
  return {
    root,
    state,
    workspace,
    open,
    put,
    get: (path = "f") => readFileSync(join(root, path), "utf8"),
    /** Reads a file, and gives its anchors by line number. */
    anchors: async (
      path = "f",
      reader = workspace,
    ) => ["", ...(await reader.read(path)).rows.map((row) => row.anchor!)],
  };
}

/** Awaits a refusal with a code. */
export async function refused(operation: Promise<unknown>, code: string): Promise<Refusal> {
  const outcome = await operation.catch((error) => error);
  assert(
    outcome instanceof Refusal,
    `Expected ${code}, got ${outcome?.stack ?? JSON.stringify(outcome)}`,
  );
  assert.equal(outcome.code, code, outcome.message);
  return outcome;
}

/** The anchor that a result or refusal shows for a text. */
export function anchorOf({ files }: Pick<Refusal, "files">, line: string): string {
  const row = files.flatMap(({ rows }) => rows).find((row) => row.text === line);
  assert(row?.anchor, `No row "${line}" in ${JSON.stringify(files)}`);
  return row.anchor;
}
