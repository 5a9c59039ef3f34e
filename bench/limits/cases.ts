/**
 * Hashline's limits, each at its value and past it.
 *
 * @module
 */
import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import { LIMITS } from "../../hashline/mod.ts";
import { parseAnchors } from "../edit_forms.ts";

/** What a case works with. */
export interface Rig {
  /** Calls a tool, and throws unless the answer matches and is too short for DSH to spill. */
  call(name: string, args: object, expected: RegExp): Promise<string>;
  put(path: string, text: string): void;
  /** Throws unless a file holds exactly this. */
  holds(path: string, text: string): void;
}

/** One trial, in a DSH of its own. */
export interface LimitCase {
  limit: keyof typeof LIMITS;
  what: string;
  play(rig: Rig): Promise<void>;
}

const FILE = { file_path: "a.txt" };
const DONE = /^(?!Error)/;

function numbered(count: number, text = "line"): string {
  return Array.from({ length: count }, (_, index) => `${text} ${index + 1}\n`).join("");
}

/** Distinct lines of 80 bytes, and a last one that makes up the size. */
function textOfSize(bytes: number): string {
  const count = Math.floor(bytes / 80) - 1;
  const lines = Array.from(
    { length: count },
    (_, index) => `const v${index} = 0;`.padEnd(79) + "\n",
  );
  return `${lines.join("")}${"/".repeat(bytes - count * 80 - 1)}\n`;
}

/** Reads, changes the second line, and undoes that. */
async function editAndUndo({ call, put, holds }: Rig, text: string): Promise<void> {
  put("a.txt", text);
  const anchor = parseAnchors(await call("read", { ...FILE, limit: 3 }, DONE)).get(2);
  await call("edit", { ...FILE, edits: [`<${anchor}>x`] }, DONE);
  holds("a.txt", text.replace(/\n.*/, "\nx"));
  await call("undo_last_edit", {}, DONE);
  holds("a.txt", text);
}

/** The trials. */
export const CASES: LimitCase[] = [{
  limit: "resultBytes",
  what: "Read and grep 5,000 lines of 1,900 Chinese characters",
  async play({ call, put }) {
    put("a.txt", numbered(5000, "字".repeat(1900)));
    await call("read", FILE, /continue with offset/);
    await call("grep", { pattern: "字 ", context: 100 }, /continue with skip/);
  },
}, {
  limit: "briefBytes",
  what: "1,000 stale edits in one batch",
  async play({ call, put, holds }) {
    put("a.txt", numbered(LIMITS.edits));
    const edits = [...parseAnchors(await call("read", FILE, DONE)).values()].map((at) =>
      `<${at}>x`
    );
    const changed = numbered(LIMITS.edits, "wide ".repeat(100));
    put("a.txt", changed);
    const refusal = await call("edit", { ...FILE, edits }, /E_STALE/);
    assert.ok(Buffer.byteLength(refusal) < 2 * LIMITS.briefBytes, `${refusal.length} characters`);
    holds("a.txt", changed);
  },
}, {
  limit: "pageLines",
  what: "Ask for a billion lines of a million",
  async play({ call, put }) {
    put("a.txt", numbered(1e6));
    const page = await call("read", { ...FILE, limit: 1e9 }, /continue with offset/);
    assert.equal(parseAnchors(page).size, LIMITS.pageLines);
  },
}, {
  limit: "pageHits",
  what: "The first and the last page of two million hits",
  async play({ call, put }) {
    put("a.txt", numbered(2e6));
    const page = await call("grep", { pattern: "line" }, /2000000 matches/);
    assert.equal(parseAnchors(page).size, LIMITS.pageHits);
    await call("grep", { pattern: "line", skip: 2e6 - 1 }, /\|line 2000000\b/);
  },
}, {
  limit: "lineCharacters",
  what: "Read, grep and edit one line of 100 MB",
  async play({ call, put, holds }) {
    const half = "word ".repeat(1e7);
    put("a.txt", `${half}needle${half}\n`);
    const anchor = parseAnchors(await call("read", FILE, /clipped/)).get(1);
    await call("grep", { pattern: "needle" }, /needle/);
    await call("edit", { ...FILE, edits: [`<${anchor}>x`] }, /E_CLIPPED/);
    await call(
      "edit",
      { ...FILE, edits: [{ anchor, old_string: "needle", new_string: "x" }] },
      DONE,
    );
    holds("a.txt", `${half}x${half}\n`);
  },
}, {
  limit: "lineCharacters",
  what: "grep a line with ten million matches",
  async play({ call, put }) {
    put("a.txt", `${"a ".repeat(1e7)}\n`);
    await call("grep", { pattern: "a" }, /\|a a a/);
  },
}, {
  limit: "fileBytes",
  what: "Read, edit and undo a file at the limit",
  play: (rig) => editAndUndo(rig, textOfSize(LIMITS.fileBytes)),
}, {
  limit: "fileBytes",
  what: "Edit a file at the limit after an outside change",
  async play({ call, put, holds }) {
    const text = textOfSize(LIMITS.fileBytes - 100);
    put("a.txt", text);
    const anchor = parseAnchors(await call("read", { ...FILE, limit: 9 }, DONE)).get(5);
    put("a.txt", `header\n${text}`);
    await call("edit", { ...FILE, edits: [`<${anchor}>changed`] }, DONE);
    holds("a.txt", `header\n${text.replace(/const v4 .*/, "changed")}`);
  },
}, {
  limit: "fileBytes",
  what: "One byte more: read its end, grep, and be refused an edit",
  async play({ call, put }) {
    put("a.txt", textOfSize(LIMITS.fileBytes + 1));
    await call("read", { ...FILE, offset: Math.floor(LIMITS.fileBytes / 80) }, /\|\/\/\//);
    await call("grep", { pattern: "v12345 " }, /no anchors/);
    await call("edit", { ...FILE, old_string: "v12345 ", new_string: "x" }, /E_TOO_LARGE/);
  },
}, {
  limit: "fileBytes",
  what: "grep twelve files of half the limit",
  async play({ call, put }) {
    const text = textOfSize(LIMITS.fileBytes / 2);
    for (let index = 0; index < 12; index++) put(`${index}.txt`, text);
    assert.equal((await call("grep", { pattern: "v12345 " }, DONE)).split("v12345").length, 13);
  },
}, {
  limit: "fileLines",
  what: "Read, edit and undo a file at the limit",
  play: (rig) => editAndUndo(rig, numbered(LIMITS.fileLines)),
}, {
  limit: "fileLines",
  what: "Be refused an edit among that many empty lines after an outside change",
  async play({ call, put }) {
    const text = "\n".repeat(LIMITS.fileLines - 2);
    put("a.txt", text);
    const anchor = parseAnchors(await call("read", { ...FILE, limit: 9 }, DONE)).get(5);
    put("a.txt", `header\n${text}footer\n`);
    await call("edit", { ...FILE, edits: [`<${anchor}>changed`] }, /E_STALE/);
  },
}, {
  limit: "fileLines",
  what: "Read 134 million empty lines, and be refused an edit",
  async play({ call, put }) {
    put("a.txt", `first${"\n".repeat(LIMITS.fileBytes - 5)}`);
    await call("read", { ...FILE, limit: 3 }, /too large for anchors/);
    await call("edit", { ...FILE, old_string: "first", new_string: "x" }, /E_TOO_LARGE/);
  },
}, {
  limit: "fileLines",
  what: "Be refused an edit that would pass the limit",
  async play({ call, put, holds }) {
    const text = numbered(LIMITS.fileLines);
    put("a.txt", text);
    const anchor = parseAnchors(await call("read", { ...FILE, limit: 1 }, DONE)).get(1);
    await call("edit", { ...FILE, edits: [`<${anchor}+>one more`] }, /E_TOO_LARGE/);
    holds("a.txt", text);
  },
}, {
  limit: "edits",
  what: "1,001 edits, then 1,000, in one file",
  async play({ call, put, holds }) {
    put("a.txt", numbered(LIMITS.edits + 1));
    const edits = [...parseAnchors(await call("read", FILE, DONE))]
      .map(([line, anchor]) => `<${anchor}>new ${line}`);
    await call("edit", { ...FILE, edits }, /E_TOO_LARGE/);
    await call("edit", { ...FILE, edits: edits.slice(0, -1) }, DONE);
    holds("a.txt", `${numbered(LIMITS.edits, "new")}line ${LIMITS.edits + 1}\n`);
  },
}, {
  limit: "edits",
  what: "1,000 files in one batch, and its undo",
  async play({ call, put, holds }) {
    const edits = [];
    for (let index = 0; index < LIMITS.edits; index++) {
      const file_path = `${index}.txt`;
      put(file_path, numbered(200));
      const page = await call("read", { file_path, limit: 1 }, DONE);
      edits.push({ file_path, anchor: parseAnchors(page).get(1), lines: "x" });
    }
    await call("edit", { edits }, DONE);
    for (const { file_path } of edits) holds(file_path, numbered(200).replace("line 1", "x"));
    await call("undo_last_edit", {}, DONE);
    for (const { file_path } of edits) holds(file_path, numbered(200));
  },
}, {
  limit: "edits",
  what: "One `replace_all` of 500,000 places, and its undo",
  async play({ call, put, holds }) {
    const text = "old name\nother\n".repeat(5e5);
    put("a.txt", text);
    await call("read", { ...FILE, limit: 1 }, DONE);
    await call("edit", { ...FILE, old_string: "old", new_string: "new", replace_all: true }, DONE);
    holds("a.txt", text.replaceAll("old", "new"));
    await call("undo_last_edit", {}, DONE);
    holds("a.txt", text);
  },
}, {
  limit: "undoLevels",
  what: "101 rewrites of a 1 MB file, then undo until refused",
  async play({ call, holds }) {
    const version = (index: number) => numbered(1e4, `${index} `.repeat(32));
    for (let index = 0; index <= LIMITS.undoLevels; index++) {
      await call("write", { ...FILE, content: version(index) }, DONE);
    }
    for (let level = 0; level < LIMITS.undoLevels; level++) await call("undo_last_edit", {}, DONE);
    await call("undo_last_edit", {}, /E_NO_UNDO/);
    holds("a.txt", version(0));
  },
}];
