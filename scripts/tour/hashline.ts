import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import type { Chapter } from "./chapter.ts";

/** The marker of the first row that holds a text. */
function markerOf(result: string, text: string): string {
  return result.split("\n").find((row) => row.includes(text))!.split("|")[0];
}

export default {
  title: "Read, search and edit by anchor",
  copy: { "limits.ts": "hashline/limits.ts" },
  async play({ say, call, refused, workspace }) {
    const file_path = "limits.ts";
    say("Every line comes with an anchor, which stays with it for life.");
    const page = await call("read", { file_path, limit: 9 });

    say("Someone else adds a header. The old anchor still lands on its line.");
    const path = join(workspace, file_path);
    writeFileSync(path, `// Licence: MIT\n\n${readFileSync(path, "utf8")}`);
    const edits = [`<${markerOf(page, "pageLines:")}>  pageLines: 500,`];
    await call("edit", { file_path, edits });

    say("That line is gone now, so the same call is refused, with the current rows.");
    await refused("edit", { file_path, edits });

    say("A search hit can be edited without a read.");
    const hits = await call("grep", { pattern: "undoLevels" });
    const anchor = markerOf(hits, "undoLevels");
    await call("edit", { file_path, edits: [{ anchor, old_string: "100", new_string: "50" }] });

    say("Undo restores the exact bytes, one call at a time.");
    await call("undo_last_edit", {});
  },
} satisfies Chapter;
