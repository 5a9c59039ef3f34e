/**
 * One turn of the less usual calls: pages, batches, whole files, conflicts and refusals.
 *
 * @module
 */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Page } from "playwright-core";
import type { Files, Turn } from "../driver/mod.ts";
import { anchorOf, git, startConflicts } from "./project.ts";
import { type Played, player } from "./scene.ts";

const lines = (count: number, line: (number: number) => string) =>
  Array.from({ length: count }, (_, index) => `${line(index + 1)}\n`).join("");

/** A path that no summary has room for. */
export const DEEP_PATH: string = `src/${"a_folder_with_a_long_name/".repeat(5)}logging.ts`;

/** What the project needs besides its own files. */
export const FORM_FILES: Files = {
  [DEEP_PATH]: "console.log(1);\n",
  "large.js": lines(
    2400,
    (n) => n % 60 === 1 ? `function f${n}() {` : n % 60 ? `  step(${n});` : "}",
  ),
  "src/uses.ts": `import { formatPrice } from "./price";\n${
    lines(110, (n) => `formatPrice(${n}, "");`)
  }`,
  "wide.txt": `${"word ".repeat(160)}old${" word".repeat(160)}\n${lines(20, (n) => `line ${n}`)}`,
  "ends.txt": "a\r\nb\r\n",
  "last.txt": "a\nb",
  "misc/order.txt": "one\ntwo\nthree\n",
  "misc/old.txt": "colour\n",
  "misc/spare.txt": "colour, colour\n",
  "misc/photo.png": "\0",
};

/** Plays the calls, and returns each under a name. */
export async function playForms(
  page: Page,
  turn: Turn,
  folder: string,
): Promise<Record<string, Played>> {
  const play = player(page, turn);
  const playRefused = player(page, turn, "refused");
  const calls: Record<string, Played> = {};
  const paths = ["src/cart.ts#Cart.add", "misc/order.txt", "misc", "missing.ts"];
  calls.places = await play("read", { paths });
  calls.parts = await play("read", { paths: ["src/cart.ts:2-4", "src/cart.ts:11-14"] });
  calls.folded = await play("read", { file_path: "large.js" });
  calls.folder = await play("read", { path: "misc" });
  calls.counted = await play("grep", { pattern: "colour", files_only: "true" });
  calls.laterPage = await play("grep", { regex: "step\\(\\d\\d\\)", path: "large.js", skip: "80" });
  calls.within = await play("grep", { pattern: "items.push", path: "src" });
  const price = { file_path: "src/price.ts" };
  calls.references = await play("lsp", {
    operation: "references",
    ...price,
    symbol: "formatPrice",
  });
  const rewrite = { pattern: "console.log($A)", rewrite: "console.debug($A)", path: DEEP_PATH };
  calls.preview = await play("ast_edit", { ...rewrite, dry_run: true });
  calls.errors = await play("edit", {
    ...price,
    old_string: "log(cents)",
    new_string: "log(a, b)",
  });
  calls.renameFile = await play("lsp", {
    operation: "rename_file",
    ...price,
    new_name: "money.ts",
  });

  await turn.call("read", { paths: ["wide.txt", "ends.txt", "last.txt"] });
  calls.wide = await play("edit", {
    file_path: "wide.txt",
    edits: [{ old_string: "old", new_string: "new" }, { old_string: "line 19", new_string: "19" }],
  });
  calls.lastLine = await play("write", { file_path: "last.txt", content: "a\nb\n" });
  const [one, three] = ["one", "three"].map((text) => anchorOf(calls.places.text, `|${text}`));
  calls.moved = await play("edit", { edits: [{ op: "move", anchor: one, after: three }] });
  const word = { old_string: "colour", new_string: "color", replace_all: true, word: true };
  calls.word = await play("edit", { edits: [{ file_path: "misc", ...word }] });
  calls.files = await play("edit", {
    edits: [
      { op: "move_file", file_path: "misc/old.txt", to: "misc/new.txt" },
      { op: "delete_file", file_path: "misc/photo.png" },
      { op: "append", file_path: "misc/fresh.txt", lines: "fresh" },
    ],
  });
  calls.undo = await play("undo_last_edit", { steps: 2 });
  calls.redo = await play("undo_last_edit", { redo: true });
  const absent = { old_string: "absent", new_string: "" };
  calls.refusedBatch = await playRefused("edit", {
    edits: JSON.stringify([{ path: "ends.txt", ...absent }, { filePath: "last.txt", ...absent }]),
  });
  writeFileSync(join(folder, "misc/order.txt"), "two\nTHREE\none\n");
  calls.refusedAnchor = await playRefused("edit", { edits: [`<${three}>3`] });

  writeFileSync(join(folder, "ends.txt"), "a\nb\n");
  calls.endings = await play("git_diff", { path: "ends.txt" });
  git(folder, "add", "--all");
  calls.onlyStaged = await play("git_diff");
  git(
    folder,
    "commit",
    "-m",
    `Rename ${"the module of prices ".repeat(4)}`,
    "-m",
    "It holds more.",
  );
  calls.log = await play("git_log", { path: "src/money.ts", count: 1 });
  startConflicts(folder);
  calls.status = await play("git_status");
  calls.conflicts = await play("git_diff");
  git(folder, "merge", "--abort");
  calls.binary = await play("git_diff", { base: "HEAD~", target: "HEAD", format: "stat" });
  return calls;
}
