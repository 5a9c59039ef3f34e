import type { FlatTree } from "../parser/flat_tree.ts";
import {
  binding,
  type Declared,
  declaredBy,
  FUNCTION_VALUE,
  type Rule,
  signature,
  testCall,
} from "./declarations.ts";
import type { Definition } from "./definition.ts";
import { CLAUSES, type Dialect, HEADER, KEYED, KEYWORD_HEADER, NAME, TYPE } from "./dialect.ts";
import { QUIRKS } from "./javascript_quirks.ts";
import { findSlips } from "./javascript_slips.ts";

/** `static $X`, `async $M()`: starts as only a member of a class can. */
const MEMBER = /^(static|private|protected|public|readonly|async|get|set|\$\$\$\w*)\s+[\w$#]/;

const DIALECT: Dialect = {
  contexts: [
    ...CLAUSES,
    { code: "…" },
    { code: "_ = {\n…\n}", also: KEYED, only: /^[^(]*:|^\.\.\./ },
    { code: "class _ {\n…\n}", also: MEMBER },
    { code: "… {}", only: HEADER, also: KEYWORD_HEADER },
    { code: "…\nclass _ {}", only: /^@/ },
    { code: "class _ {\n… {}\n}", only: HEADER, also: MEMBER },
    { code: "interface _ {\n…\n}", also: KEYED },
    { code: "function _(…) {}", only: KEYED, also: KEYED },
    { code: "let _: …", also: TYPE },
    { code: "_ = { … }", only: NAME, also: NAME },
    { code: "({ … } = _)", only: NAME, also: NAME },
    { code: "<_>…</_>", only: /^\{/, also: /^\{\S/ },
    { code: "<_ … />", also: /^[\w-]+=[{"'$]/ },
  ],
  spellings: ['"…"', "{…}"],
};

const DECLARATIONS: Record<string, Rule> = {
  function_declaration: "function",
  generator_function_declaration: "function",
  function_signature: signature("function"),
  class_declaration: "class",
  abstract_class_declaration: "class",
  interface_declaration: "interface",
  type_alias_declaration: "type",
  enum_declaration: "enum",
  internal_module: "namespace",
  module: "namespace",
  method_definition: "method",
  method_signature: signature("method"),
  abstract_method_signature: "method",
  property_signature: "field",
  public_field_definition: binding("name", "value", "field"),
  field_definition: binding("property", "value", "field"),
  variable_declarator: binding("name", "value", "variable"),
  assignment_expression: assignment,
  pair: binding("key", "value"),
  export_statement: defaultExport,
  call_expression: testCall,
};

/** What the three languages have in common. */
const SHARED = {
  dialect: DIALECT,
  quirks: QUIRKS,
  declarations: DECLARATIONS,
  isDivisible: true,
  findOverlooked: findSlips,
  reader: () => import("../readers/javascript.ts"),
} satisfies Partial<Definition>;

/** TypeScript. */
export const TYPESCRIPT: Definition = {
  name: "typescript",
  aliases: ["ts"],
  extensions: [".ts", ".mts", ".cts"],
  ...SHARED,
};

/** TypeScript with JSX. */
export const TSX: Definition = {
  name: "tsx",
  extensions: [".tsx"],
  searchedWith: "typescript",
  ...SHARED,
};

/** JavaScript, with or without JSX. */
export const JAVASCRIPT: Definition = {
  name: "javascript",
  aliases: ["js", "jsx", "node"],
  extensions: [".js", ".mjs", ".cjs", ".jsx"],
  ...SHARED,
  isSurelyValid: compilesAsScript,
};

/**
 * Asks the engine's own parser, which is over ten times as fast as the grammar. The text is never
 * run. JSX and modules fail, the latter mostly at their first line.
 */
function compilesAsScript(text: string): boolean {
  try {
    new Function(text);
    return true;
  } catch {
    return false;
  }
}

/** An assignment declares a function or a class, or whatever it exports. */
function assignment(tree: FlatTree, node: number): Declared | undefined {
  const isExport = /^(module\.)?exports\b/.test(tree.textOf(node + 1));
  return declaredBy(binding("left", "right", isExport ? "variable" : undefined), tree, node);
}

/** `export default` followed by something that has no name of its own. */
function defaultExport(tree: FlatTree, node: number): Declared | undefined {
  const value = tree.field(node, "value");
  if (value === undefined || tree.isLeaf(value)) return;
  const kind = FUNCTION_VALUE.test(tree.kind(value)) ? "function" : "export";
  return { kind: tree.kind(value) === "class" ? "class" : kind, path: ["default"], at: value };
}
