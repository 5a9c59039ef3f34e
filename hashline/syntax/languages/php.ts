import { through } from "./declarations.ts";
import type { Definition } from "./definition.ts";
import { CLAUSES, HEADER, inside, KEYWORD_HEADER } from "./dialect.ts";
import { type NodeInTree, operatorOf } from "./quirks.ts";

/** PHP. */
export const PHP: Definition = {
  name: "php",
  extensions: [".php"],
  dialect: {
    contexts: [
      ...inside("<?php\n…", [...CLAUSES, { code: "…\n;" }]),
      ...inside("<?php\nclass _ {\n…\n}", [
        { code: "…" },
        { code: "… {}", only: HEADER },
        { code: "…;", also: /\bfunction\b/ },
      ]),
      { code: "<?php\n… {}", only: HEADER, also: KEYWORD_HEADER },
      { code: "<?php\n[…];" },
      { code: "<?php\n…\nclass _ {}", only: /^#\[/ },
    ],
    spellings: ["$…", "X $…"],
  },
  quirks: { isMisread },
  declarations: {
    namespace_definition: "namespace",
    class_declaration: "class",
    interface_declaration: "interface",
    trait_declaration: "trait",
    enum_declaration: "enum",
    function_definition: "function",
    method_declaration: "method",
    const_declaration: through("constant", "const_element"),
    property_declaration: through("field", "property_element"),
  },
};

/** PHP 7 ranks `.` with `+`, and PHP 8 below the shifts. The grammar can follow only one. */
function isMisread({ tree, parents, node }: NodeInTree): boolean {
  const operators = [operatorOf(tree, node), operatorOf(tree, parents[node])];
  return operators.includes(".") && operators.some((operator) => /^([-+]|<<|>>)$/.test(operator));
}
