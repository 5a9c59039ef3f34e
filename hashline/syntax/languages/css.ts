import type { Rule } from "./declarations.ts";
import type { Definition } from "./definition.ts";

/** CSS. */
export const CSS: Definition = {
  name: "css",
  extensions: [".css"],
  isIncidental: true,
  dialect: {
    contexts: [
      { code: "_ {\n…\n}", only: /^[\w$-]+\s*:(\s|[^{]*;$)[^{]*$/ },
      { code: "…" },
      { code: "…;", only: /^@/ },
      { code: "_ { _: …; }", only: /^[\w$-]+\(|^#[\da-f]+$|^\d/i },
      { code: "_ {\n…\n}", only: /^[\w$-]+:/ },
      { code: "… {}", also: /^[#\w$-]/ },
    ],
    spellings: ["…:_;", "…{}", '"…"'],
  },
  declarations: {
    rule_set: byHead("rule"),
    media_statement: byHead("rule"),
    supports_statement: byHead("rule"),
    keyframes_statement: byHead("rule"),
    at_rule: byHead("rule"),
  },
  reader: () => import("../readers/css.ts"),
};

/** Names a node by its text up to its body, as a CSS rule is. */
function byHead(kind: string): Rule {
  return (tree, node) => {
    const [head] = /^[^{;]*/.exec(tree.textOf(node))!;
    return { kind, path: [head.trim().replace(/\s+/g, " ")], at: node };
  };
}
