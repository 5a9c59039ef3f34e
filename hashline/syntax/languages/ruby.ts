import type { Node } from "web-tree-sitter";
import { by, testCall } from "./declarations.ts";
import type { Definition, Report } from "./definition.ts";
import { HEADER } from "./dialect.ts";

/** Ruby. */
export const RUBY: Definition = {
  name: "ruby",
  aliases: ["rb"],
  extensions: [".rb", ".rake", ".gemspec", ".ru", "gemfile", "rakefile"],
  dialect: {
    contexts: [
      { code: "begin\n…\nend", only: /^(rescue|ensure)\b/ },
      { code: "case _\n…\nend", only: /^when\b/ },
      { code: "…" },
      { code: "…\nend", only: HEADER },
      { code: "_(…)", also: /^\S+\s*=>/ },
    ],
    spellings: ["X…", "…: 0"],
    variant: { after: /::$/, spelling: "X…" },
  },
  declarations: {
    class: "class",
    module: "module",
    method: "function",
    singleton_method: "method",
    assignment: (tree, node) =>
      tree.kind(node + 1) === "constant" ? by("constant", "left")(tree, node) : undefined,
    call: testCall,
  },
  findOverlooked,
  isDivisible: true,
};

function findOverlooked(root: Node, text: string, report: Report): void {
  for (const node of root.namedChildren) {
    if (text.slice(node.startIndex, node.endIndex) === "end") report(node, "unexpected `end`");
  }
}
