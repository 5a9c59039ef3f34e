import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { run } from "../run.ts";
import type { Chapter } from "./chapter.ts";

export default {
  title: "Git that cannot lose work",
  copy: { "limits.ts": "git/limits.ts" },
  async prepare(workspace) {
    const git = (...args: string[]) => run(["git", ...args], { cwd: workspace });
    await git("init", "--initial-branch=main");
    await git("config", "user.name", "Tour");
    await git("config", "user.email", "tour@example.com");
    await git("add", "limits.ts");
    await git("commit", "--no-gpg-sign", "--no-verify", "--message=Set the limits");
  },
  async play({ say, call, refused, show, workspace }) {
    const limits = join(workspace, "limits.ts");
    writeFileSync(limits, readFileSync(limits, "utf8").replace("logCount: 20", "logCount: 30"));
    writeFileSync(join(workspace, "notes.md"), "Longer logs.\n");
    say("A file was edited and one was added. Two calls see the change and commit it.");
    await call("git_diff");
    await call("git_commit", { message: "Show longer logs", paths: ["limits.ts", "notes.md"] });

    writeFileSync(join(workspace, "notes.md"), "An hour of uncommitted thought.\n");
    say("A hard reset first says what it would discard.");
    await refused("git_reset", { mode: "hard", target: "HEAD~1" });
    await call("git_reset", { mode: "hard", target: "HEAD~1", confirm: true });
    say("That was a mistake. Undo brings back the commit and the uncommitted work.");
    await call("git_reset", { undo: true });
    show("notes.md");
  },
} satisfies Chapter;
