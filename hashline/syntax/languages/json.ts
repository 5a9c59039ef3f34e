import type { Node } from "web-tree-sitter";
import { codeIn } from "../parser/nodes.ts";
import { by } from "./declarations.ts";
import type { Definition, Report } from "./definition.ts";
import { asBlank, type Disguise } from "./disguise.ts";

/** JSON files whose readers allow a comma after the last item. */
const LENIENT_JSON =
  /\.jsonc$|(^|[\\/])([tj]sconfig[^\\/]*|deno|devcontainer|\.eslintrc|\.vscode[\\/][^\\/]+)\.json$/;

const TRAILING_COMMA: Disguise = [
  /(?<![[{,]\s*),(?=(\s|\/\/.*\n|\/\*[^*]*\*\/)*[\]}])/g,
  asBlank,
  LENIENT_JSON,
];

/** JSON, with or without comments. */
export const JSON: Definition = {
  name: "json",
  extensions: [".json", ".jsonc"],
  embeddedGrammar: () => import("./grammars/json.ts"),
  isIncidental: true,
  dialect: { contexts: [{ code: "…" }, { code: "{…}" }], spellings: ['"…"', '"…":0'] },
  declarations: { pair: by("key", "key") },
  disguises: [[/(?<=\d[eE])\+/g, () => "-"], TRAILING_COMMA],
  findOverlooked,
};

function findOverlooked(root: Node, _text: string, report: Report): void {
  const [, second] = codeIn(root);
  if (second) report(second, "unexpected second value");
}
