import type { Chapter } from "./chapter.ts";

const SAMPLES = "hashline/syntax/testdata";

export default {
  title: "Code is read, searched and rewritten by its structure",
  copy: {
    "inventory.py": `${SAMPLES}/inventory.py.txt`,
    "orders.ts": `${SAMPLES}/orders.ts.txt`,
    "server.js": `${SAMPLES}/server.js.txt`,
  },
  async play({ say, call, refused }) {
    say("An outline, then one method, cost a fraction of the whole file.");
    await call("read", { file_path: "inventory.py", outline: true });
    await call("read", { file_path: "inventory.py", symbol: "Inventory.load" });

    say(
      "A pattern finds calls, and passes over the same words in comments and strings.",
    );
    await call("ast_grep", { pattern: "console.$METHOD($$$ARGS)" });

    say(
      "A rewrite that does not parse writes nothing. A sound one is one undo step.",
    );
    const pattern = "console.error($$$ARGS)";
    await refused("ast_edit", { pattern, rewrite: "log.error($$$ARGS" });
    await call("ast_edit", { pattern, rewrite: "log.error($$$ARGS)" });

    say("An ordinary edit that breaks a file is told so in the same result.");
    await call("edit", {
      file_path: "inventory.py",
      old_string: "            return\n",
      new_string: "              return\n",
    });
  },
} satisfies Chapter;
