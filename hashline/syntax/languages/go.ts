import type { Node } from "web-tree-sitter";
import { beginsLine } from "../offsets.ts";
import type { FlatTree } from "../parser/flat_tree.ts";
import { codeIn } from "../parser/nodes.ts";
import { by, type Declared } from "./declarations.ts";
import type { Definition, Report } from "./definition.ts";
import { HEADER, KEYED } from "./dialect.ts";

/** Go. */
export const GO: Definition = {
  name: "go",
  aliases: ["golang"],
  extensions: [".go"],
  dialect: {
    contexts: [
      { code: "…", only: /^(func\s+[\w$]|func\s*\(.*?\)\s*[\w$]+\(|import\b|package\b)/ },
      { code: "func _() { switch {\n…\n} }", only: /^(case|default)\b/ },
      { code: "func _() { select {\n…\n} }", only: /^case\b/, also: /<-/ },
      { code: "func _() {\n…\n}" },
      { code: "var _ = _{…}", also: KEYED },
      { code: "var _ …", also: /^(\*|\[|map\[|chan\b|\w+\.[A-Z]\w*$|[\p{L}_][\p{L}\p{N}_]*$)/u },
      { code: "func _() {\n… {}\n}", only: HEADER },
      { code: "type T struct {\n…\n}" },
      { code: "type T interface {\n…\n}" },
    ],
    spellings: ["… _", '"…"', "…()"],
  },
  declarations: {
    function_declaration: "function",
    method_declaration: methodOfReceiver,
    method_elem: "method",
    field_declaration: "field",
    type_spec: "type",
    type_alias: "type",
    const_spec: "constant",
    var_spec: "variable",
  },
  findOverlooked,
  isDivisible: true,
};

/** `func (s *Server) Start()` declares `Server.Start`. */
function methodOfReceiver(tree: FlatTree, node: number): Declared | undefined {
  const method = by("method", "name")(tree, node);
  const receiver = tree.field(node, "receiver");
  const owner = receiver && /([\p{L}\p{N}_]+)(\[.*\])?,?\s*\)$/su.exec(tree.textOf(receiver))?.[1];
  return method && owner ? { ...method, path: [owner, ...method.path] } : method;
}

function findOverlooked(root: Node, text: string, report: Report): void {
  for (const list of root.descendantsOfType(["argument_list", "parameter_list", "literal_value"])) {
    if (!beginsLine(text, list.endIndex - 1)) continue;
    const last = codeIn(list).at(-2);
    if (last?.isNamed) report(last, 'missing ","');
  }
}
