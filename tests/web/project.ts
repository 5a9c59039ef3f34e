/**
 * A small project with a repository and a remote, for calls of every tool.
 *
 * @module
 */
import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import { rmSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { ROOT } from "../../scripts/run.ts";
import { installPackages } from "../../scripts/setup.ts";
import { type Files, scratchFolder } from "../driver/mod.ts";

const FILES: Files = {
  ".gitignore": ".remote\nnode_modules\n",
  "tsconfig.json": '{ "compilerOptions": { "strict": true, "module": "preserve" } }\n',
  "src/cart.ts": `import { formatPrice } from "./price";

/** What a customer is about to buy. */
export class Cart {
  #items: { name: string; cents: number }[] = [];

  add(name: string, cents: number): void {
    this.#items.push({ name, cents });
  }

  total(): string {
    const sum = this.#items.reduce((sum, item) => sum + item.cents, 0);
    return formatPrice(sum, "EUR");
  }
}
`,
  "src/price.ts": `export function formatPrice(cents: number, currency: string): string {
  console.log(cents);
  return \`\${(cents / 100).toFixed(2)} \${currency}\`;
}
`,
  "README.md": "# Shop\n\n| Item | Price |\n| ---- | ----- |\n| Tea  | 3     |\n",
};

/** Runs git in `cwd`, free of the user's configuration. */
export function git(cwd: string, ...args: string[]): void {
  const env = { PATH: process.env.PATH, HOME: cwd, GIT_CONFIG_NOSYSTEM: "1" };
  execFileSync("git", args, { cwd, env, stdio: "pipe" });
}

/** Makes the project, with `extra` files, and returns its folder. */
export async function makeProject(extra: Files = {}): Promise<string> {
  await installPackages("tests/servers");
  const folder = scratchFolder({ ...FILES, ...extra });
  symlinkSync(join(ROOT, "tests/servers/node_modules"), join(folder, "node_modules"), "junction");
  git(folder, "init", "-b", "main");
  git(folder, "config", "user.name", "Tester");
  git(folder, "config", "user.email", "tester@example.invalid");
  git(folder, "add", ".");
  git(folder, "commit", "-m", "Add the cart");
  git(folder, "init", "--bare", ".remote");
  git(folder, "remote", "add", "origin", ".remote");
  git(folder, "push", "-u", "origin", "main");
  git(folder, "branch", "discounts");
  writeFileSync(join(folder, "notes.txt"), "Ask about VAT.\n");
  return folder;
}

/** The anchor of the row that holds `text` in a tool's result. */
export function anchorOf(result: string, text: string): string {
  return /^\w+/.exec(
    result.split("\n").find((row) => /^\w+(:\d+)?\|/.test(row) && row.includes(text))!,
  )![0];
}

/** Starts a merge with three conflicts: in a text, in a binary file, and over a deleted file. */
export function startConflicts(folder: string): void {
  const commit = (side: string, deletes = false) => {
    writeFileSync(join(folder, "both.txt"), `top\n${side}\n`);
    writeFileSync(join(folder, "logo.bin"), `\0${side}`);
    if (deletes) rmSync(join(folder, "gone.txt"));
    else writeFileSync(join(folder, "gone.txt"), `${side}\n`);
    git(folder, "add", "--all");
    git(folder, "commit", "-m", side);
  };
  commit("base");
  git(folder, "branch", "theirs");
  commit("ours");
  git(folder, "switch", "theirs");
  commit("theirs", true);
  git(folder, "switch", "-");
  assert.throws(() => git(folder, "merge", "theirs"));
}
