import type { Rule } from "./declarations.ts";
import type { Definition } from "./definition.ts";
import { asBlank, asName } from "./disguise.ts";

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
  disguises: [
    [/(?<=\burl\()[^"'()\s]+(?=\))/g, asName],
    [/(?<=\d)\.(?=\d+%)/g, () => "0"],
    [/(?<=@(media|container)\b[^{};]{0,200}\()[^(){};:\n]*[<>=][^(){};:\n]*(?=\))/g, asName],
    [/(?<=\[[^\]\n]{1,200} )[is](?=\])/g, asBlank],
    [/(?<=\bgrid[\w-]*:[^;{}]{0,500})\[[\w -]+\]/g, asName],
    [/(?<=@import [^;\n]{1,200} )(layer|supports)\([^()\n]*\)/g, asBlank],
    [/(?<=@page ):\w+/g, asBlank],
    [/(?<=--[\w-]{0,80})\*(?=:)/g, asName],
  ],
};

/** Names a node by its text up to its body, as a CSS rule is. */
function byHead(kind: string): Rule {
  return (tree, node) => {
    const [head] = /^[^{;]*/.exec(tree.textOf(node))!;
    return { kind, path: [head.trim().replace(/\s+/g, " ")], at: node };
  };
}
