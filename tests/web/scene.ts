/**
 * One turn that calls every tool, in the project of `project.ts`.
 *
 * @module
 */
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Locator, Page } from "playwright-core";
import type { Turn } from "../driver/mod.ts";
import { anchorOf } from "./project.ts";

/** A call that was made. */
export interface Played {
  tool: string;
  /** What the model read. */
  text: string;
  /** The call's place in the conversation, which holds its card. */
  card: Locator;
}

/** Makes calls that must succeed, or with `"refused"` must fail, and finds their cards. */
export function player(
  page: Page,
  turn: Turn,
  how: "call" | "refused" = "call",
): (tool: string, args?: object) => Promise<Played> {
  return async (tool, args) => {
    const text = await turn[how](tool, args);
    const id = turn.messages().findLast(({ role }) => role === "tool")!.tool_call_id;
    return { tool, text, card: page.locator(`[data-chat-call-id="${id}"]`) };
  };
}

/** Plays the calls, and returns each under a name. */
export async function playScene(
  page: Page,
  turn: Turn,
  folder: string,
): Promise<Record<string, Played>> {
  const play = player(page, turn);
  const playRefused = player(page, turn, "refused");
  const cart = { file_path: "src/cart.ts" };
  const price = { file_path: "src/price.ts" };
  const calls: Record<string, Played> = {};
  calls.read = await play("read", cart);
  calls.outline = await play("read", { ...cart, outline: true });
  calls.grep = await play("grep", { pattern: "cents", path: "src" });
  calls.astGrep = await play("ast_grep", { pattern: "formatPrice($$$ARGS)", path: "src" });
  const symbol = { ...price, symbol: "formatPrice" };
  calls.references = await play("lsp", { operation: "references", ...symbol });
  calls.hover = await play("lsp", { operation: "hover", ...symbol });
  calls.edit = await play("edit", {
    ...cart,
    edits: [{
      anchor: anchorOf(calls.read.text, "return formatPrice"),
      lines: '    return formatPrice(sum * discount, "EUR");',
    }],
  });
  calls.undo = await play("undo_last_edit");
  calls.rename = await play("lsp", { operation: "rename", ...symbol, new_name: "formatMoney" });
  calls.astEdit = await play("ast_edit", {
    pattern: "console.log($A)",
    rewrite: "console.debug($A)",
    path: "src",
  });
  const readme = await play("read", { file_path: "README.md" });
  calls.table = await play("edit", {
    file_path: "README.md",
    edits: [{ op: "insert_after", anchor: anchorOf(readme.text, "Tea"), lines: "| Coffee | 4 |" }],
  });
  calls.write = await play("write", {
    file_path: "tax.py",
    content: "RATE = 0.19  # Germany\n\n\ndef gross(net):\n    return round(net * (1 + RATE), 2)\n",
  });
  const path = join(folder, cart.file_path);
  writeFileSync(path, readFileSync(path, "utf8").replace("push({", "unshift({"));
  calls.stale = await playRefused("edit", {
    ...cart,
    edits: [{ op: "delete", anchor: anchorOf(calls.read.text, "push(") }],
  });

  calls.repo = await play("git_repo");
  calls.stage = await play("git_stage", { paths: ["tax.py", "README.md"] });
  calls.status = await play("git_status");
  calls.diff = await play("git_diff");
  calls.commit = await play("git_commit", { message: "Add tax and coffee" });
  calls.log = await play("git_log");
  calls.branch = await play("git_branch", { all: true });
  calls.push = await play("git_push");
  calls.unconfirmed = await playRefused("git_reset", { mode: "hard", target: "HEAD~1" });
  calls.reset = await play("git_reset", { mode: "hard", target: "HEAD~1", confirm: true });
  calls.forcePush = await play("git_push", { force: true, confirm: true });
  calls.fetch = await play("git_fetch");
  calls.badArgument = await playRefused("git_log", { count: "many" });
  const index = join(folder, ".git/index");
  const sound = readFileSync(index);
  writeFileSync(index, "damaged");
  calls.failed = await playRefused("git_status");
  writeFileSync(index, sound);
  return calls;
}
