import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Chapter } from "./chapter.ts";

const CART = `const TAX = 0.2;

/** Writes cents as euros. */
export function formatPrice(cents: number): string {
  return \`€\${(cents / 100).toFixed(2)}\`;
}

export function total(prices: number[]): number {
  return prices.reduce((sum, price) => sum + price, 0) * (1 + TAX);
}
`;

/** The marker of the first row that holds a text. */
function markerOf(result: string, text: string): string {
  return result.split("\n").find((row) => row.includes(text))!.split("|")[0];
}

export default {
  title: "Read, search and edit by anchor",
  files: { "cart.ts": CART },
  copy: { "limits.ts": "hashline/limits.ts" },
  async play({ say, call, refused, show, workspace }) {
    const file_path = "limits.ts";
    say("One read takes several places. Each line's anchor stays with it for life.");
    const page = await call("read", { paths: ["limits.ts:7-10", "#total"] });
    const marker = markerOf(page, "pageLines:");
    const line = "  pageLines: 500,";

    say("A mistyped anchor cannot name another line. It is refused, with the nearest row.");
    const mistyped = marker[0] + marker;
    await refused("edit", { file_path, edits: [`<${mistyped}>${line}`] });

    say("Someone else adds a header. The right anchor still lands on its line.");
    const path = join(workspace, file_path);
    writeFileSync(path, `// Licence: MIT\n\n${readFileSync(path, "utf8")}`);
    const edits = [`<${marker}>${line}`];
    await call("edit", { file_path, edits });

    say("That line is gone now, so the same call is refused, with the current rows.");
    await refused("edit", { file_path, edits });

    say("A search hit can be edited without a read.");
    const hits = await call("grep", { pattern: "undoLevels" });
    const anchor = markerOf(hits, "undoLevels");
    await call("edit", { file_path, edits: [{ anchor, old_string: "100", new_string: "50" }] });

    say("A declaration moves to a new file by its name, without being read or retyped.");
    const move = { op: "move", symbol: "formatPrice", to: "format.ts" };
    await call("edit", { file_path: "cart.ts", edits: [move] });
    show("format.ts");

    say("Undo restores the exact bytes, and deletes the file that the move created.");
    await call("undo_last_edit", {});
  },
} satisfies Chapter;
