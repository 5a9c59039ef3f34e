import { type FlatTree, NAMED } from "../parser/flat_tree.ts";
import { type Declared, declaredBy, type Rule, splitName } from "./declarations.ts";
import type { Definition } from "./definition.ts";
import {
  CLAUSES,
  DECLARATION,
  type Dialect,
  HEADER,
  HEADLESS_DECLARATION,
  inside,
  KEYWORD_HEADER,
  NAME,
  TYPE,
} from "./dialect.ts";
import type { NodeInTree } from "./quirks.ts";

const DIALECT: Dialect = {
  contexts: [
    // As a statement, `a * b` declares a pointer.
    { code: "int _ = (…);", only: /^[\w$]+ [*&] [^=;]*$/ },
    ...inside("void _() {\n…\n}", [...CLAUSES, { code: "…\n;" }]),
    { code: "…", also: new RegExp(`${DECLARATION.source}|^[A-Z_]+\\(.*\\)\\s*\\{`) },
    { code: "int _ = (…);", also: /^[\w$]+\s*[*&<]/ },
    { code: "struct _ {\n…\n;};", also: DECLARATION },
    { code: "… {}", only: HEADER, also: HEADLESS_DECLARATION },
    { code: "void _() {\n… {}\n}", only: HEADER, also: KEYWORD_HEADER },
    { code: "… _;", also: TYPE },
    { code: "void _() { …::_; }", only: NAME, also: NAME },
    { code: "int _ = {…};" },
  ],
  spellings: ["int …", '"…"'],
  variant: { after: /\bsizeof\s*\(\s*$/, spelling: "struct …" },
};

const DECLARATIONS: Record<string, Rule> = {
  function_definition: cFunction,
  declaration: declarator("variable", "function"),
  field_declaration: declarator("field", "method"),
  type_definition: declarator("type", "type"),
  struct_specifier: withBody("struct"),
  union_specifier: withBody("union"),
  enum_specifier: withBody("enum"),
  class_specifier: withBody("class"),
  namespace_definition: "namespace",
  alias_declaration: "type",
  concept_definition: "concept",
  preproc_def: "macro",
  preproc_function_def: "macro",
};

/** C. */
export const C: Definition = {
  name: "c",
  extensions: [".c", ".h"],
  embeddedGrammar: () => import("./grammars/c.ts"),
  dialect: DIALECT,
  quirks: { isMisread },
  declarations: DECLARATIONS,
  isDivisible: true,
  reader: () => import("../readers/c.ts"),
};

/** C++. */
export const CPP: Definition = {
  name: "cpp",
  aliases: ["c++", "cc", "cxx"],
  extensions: [".cpp", ".cc", ".cxx", ".c++", ".hpp", ".hh", ".hxx", ".h", ".ipp", ".ino"],
  dialect: DIALECT,
  quirks: { isMisread },
  declarations: DECLARATIONS,
  isDivisible: true,
  reader: () => import("../readers/c.ts"),
};

/** Applies `rule` only to nodes with a body: `struct a {}`, not `struct a *p`. */
function withBody(rule: Rule): Rule {
  return (tree, node) =>
    tree.field(node, "body") === undefined ? undefined : declaredBy(rule, tree, node);
}

/** In C and C++ the name lies at the heart of the declarator: `*(*name)(int)`. */
function declarator(plain: string, callable: string): Rule {
  return (tree, node) => {
    let at = tree.field(node, "declarator");
    let isFunction = false;
    while (at !== undefined && /declarator$/.test(tree.kind(at))) {
      if (/function|pointer/.test(tree.kind(at))) isFunction = /function/.test(tree.kind(at));
      at = tree.field(at, "declarator") ?? tree.children(at).find((c) => tree.role(c) === NAMED);
    }
    if (at === undefined) return;
    const name = tree.textOf(at).replace(/(?<!operator\s*)\(.*/s, "");
    const isSignature = isFunction && /declaration$/.test(tree.kind(node));
    return { kind: isFunction ? callable : plain, path: splitName(name), at, isSignature };
  };
}

/** `TEST(Suite, Name) {…}` and its like parse as functions, which would all share one name. */
function cFunction(tree: FlatTree, node: number): Declared | undefined {
  const head = tree.text.slice(tree.starts[node], tree.starts[node] + 300);
  const test = /^(?:TYPED_)?TEST\w*\(\s*(\w+),\s*(\w+)\s*\)/.exec(head);
  if (test) return { kind: "test", path: test.slice(1), at: node };
  return declaredBy(declarator("function", "function"), tree, node);
}

/** The grammar takes `sizeof (long) a` and `a + b = c`, which C reads otherwise or refuses. */
function isMisread({ tree, parents, node }: NodeInTree): boolean {
  const parent = tree.kind(parents[node]);
  if (tree.kind(node) === "cast_expression") return parent === "sizeof_expression";
  return tree.kind(node) === "assignment_expression" &&
    /^(binary|unary|cast|pointer|update|sizeof|conditional)_expression$/.test(parent);
}
