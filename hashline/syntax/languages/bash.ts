import type { Node } from "web-tree-sitter";
import type { Definition, Report } from "./definition.ts";

/** Bash. */
export const BASH: Definition = {
  name: "bash",
  aliases: ["sh", "shell"],
  extensions: [".sh", ".bash", ".bashrc", ".bash_profile"],
  isIncidental: true,
  dialect: {
    contexts: [{ code: "…" }, { code: "[[ … ]]", only: /^-[a-z]\s/, also: /^-/ }, {
      code: "case _ in\n…\nesac",
    }],
    spellings: [],
  },
  declarations: { function_definition: "function", variable_assignment: "variable" },
  reader: () => import("../readers/bash.ts"),
  findOverlooked,
};

function findOverlooked(root: Node, text: string, report: Report): void {
  const keyword = /(then|elif|else|fi|do|done|esac|\})(?![^\s;])/y;
  for (const name of root.descendantsOfType("command_name")) {
    keyword.lastIndex = name.startIndex;
    const word = keyword.exec(text)?.[0];
    if (word) report(name, `unexpected \`${word}\``);
  }
  const empty = /(?<![^\s;])(then|else|do|\{)\s(?:\s|#.*\n)*(?=(fi|done|else|elif)\b|\})/g;
  for (const { 1: opener, index } of text.matchAll(empty)) {
    const node = root.descendantForIndex(index, index + opener.length);
    if (node?.type === opener) report(node, "expected a command");
  }
}
