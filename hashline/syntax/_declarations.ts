/**
 * Which nodes declare something, in each language.
 *
 * @module
 */
import { type FlatTree, NAMED } from "./_tree.ts";

/** What a node declares. */
export interface Declared {
  readonly kind: string;
  /** The name, after any owners that the declaration itself spells out: `["Server", "Start"]`. */
  readonly path: readonly string[];
  /** The node that lies on the line of the signature. */
  readonly at: number;
  /** Whether it only announces a function that is defined further on. */
  readonly isSignature?: boolean;
}

/** A kind of declaration, named by the node's `name` field; or a function that works it out. */
export type Rule = string | ((tree: FlatTree, node: number) => Declared | undefined);

/** Names a node by the first of `fields` that it has. */
function by(
  kind: string,
  ...fields: string[]
): (tree: FlatTree, node: number) => Declared | undefined {
  return (tree, node) => {
    const at = fields.map((name) => tree.field(node, name)).find((child) => child !== undefined);
    return at === undefined ? undefined : { kind, path: splitName(tree.textOf(at)), at };
  };
}

/** Applies `rule` to a node. */
export function declaredBy(rule: Rule, tree: FlatTree, node: number): Declared | undefined {
  return (typeof rule === "string" ? by(rule, "name") : rule)(tree, node);
}

/** `ns::Stack<T>::push` and `Stack.prototype.push` both end in `["Stack", "push"]`. */
function splitName(name: string): string[] {
  if (/^["'`]/.test(name)) return [name.slice(1, -1)];
  if (name.startsWith("[")) return [name];
  const [, owners, operator] = /^(.*?)(\boperator\b.*)?$/s.exec(name)!;
  let plain = owners;
  while (plain !== (plain = plain.replace(/(?<=\w\s*)(<[^<>]*>|\[[^[\]]+\])/g, "")));
  const parts = plain.split(/::|\.|\\/).map((part) => part.trim())
    .filter((part) => !/^(|prototype|this)$/.test(part));
  if (operator) parts.push(operator);
  return parts.length > 0 ? parts : [name];
}

/** Names a node by its text up to its body, as a CSS rule is. */
function byHead(kind: string): Rule {
  return (tree, node) => {
    const [head] = /^[^{;]*/.exec(tree.textOf(node))!;
    return { kind, path: [head.trim().replace(/\s+/g, " ")], at: node };
  };
}

function signature(rule: Rule): Rule {
  return (tree, node) => {
    const declared = declaredBy(rule, tree, node);
    return declared && { ...declared, isSignature: true };
  };
}

/** Applies `rule` only to nodes with a body: `struct a {}`, not `struct a *p`. */
function withBody(rule: Rule): Rule {
  return (tree, node) =>
    tree.field(node, "body") === undefined ? undefined : declaredBy(rule, tree, node);
}

const FUNCTION_VALUE =
  /^(arrow_function|function_expression|generator_function|lambda|func_literal)$/;

/** A name given to a value: a function or class if the value is one, else of the kind `plain`. */
function binding(nameField: string, valueField: string, plain?: string): Rule {
  return (tree, node) => {
    const value = tree.field(node, valueField);
    const valueKind = value === undefined ? "" : tree.kind(value);
    const kind = FUNCTION_VALUE.test(valueKind)
      ? "function"
      : valueKind === "class"
      ? "class"
      : plain;
    const name = tree.field(node, nameField);
    if (!kind || name === undefined || /pattern|list|subscript/.test(tree.kind(name))) return;
    if (kind === "variable" && /^require\(/.test(value === undefined ? "" : tree.textOf(value))) {
      return;
    }
    return by(kind, nameField)(tree, node);
  };
}

const TEST_CALL = /^(Deno\.test|describe|context|suite|it|test|RSpec\.describe)(\.\w+)?$/;

/** `describe("name", …)` and its like, named by their first argument. */
function testCall(tree: FlatTree, node: number): Declared | undefined {
  const list = tree.field(node, "arguments");
  if (list === undefined || tree.starts[list] - tree.starts[node] > 30) return;
  if (!TEST_CALL.test(tree.text.slice(tree.starts[node], tree.starts[list]).trim())) return;
  const [title, ...rest] = tree.children(list).filter((child) => tree.role(child) === NAMED);
  if (title === undefined || !/string|constant/.test(tree.kind(title))) return;
  if (rest.length === 0 && tree.field(node, "block") === undefined) return;
  return { kind: "test", path: [tree.textOf(title).replace(/^["'`]|["'`]$/g, "")], at: node };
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

function goMethod(tree: FlatTree, node: number): Declared | undefined {
  const method = by("method", "name")(tree, node);
  const receiver = tree.field(node, "receiver");
  const owner = receiver && /([\p{L}\p{N}_]+)(\[.*\])?,?\s*\)$/su.exec(tree.textOf(receiver))?.[1];
  return method && owner ? { ...method, path: [owner, ...method.path] } : method;
}

function rustImpl(tree: FlatTree, node: number): Declared | undefined {
  const impl = by("impl", "type")(tree, node);
  return impl && { ...impl, path: [impl.path.at(-1)!.replace(/^&\s*('\w+\s+)?(mut\s+)?/, "")] };
}

/** A declaration whose name is in a child of the kind `holder`, at any depth. */
function through(kind: string, holder: string): Rule {
  return (tree, node) => {
    for (let at = node + 1; at < tree.next[node]; at++) {
      if (tree.kind(at) !== holder) continue;
      return { kind, path: [tree.textOf(tree.field(at, "name") ?? at + 1).replace(/^\$/, "")], at };
    }
  };
}

/** `export default` followed by something that has no name of its own. */
function defaultExport(tree: FlatTree, node: number): Declared | undefined {
  const value = tree.field(node, "value");
  if (value === undefined || tree.isLeaf(value)) return;
  const kind = FUNCTION_VALUE.test(tree.kind(value)) ? "function" : "export";
  return { kind: tree.kind(value) === "class" ? "class" : kind, path: ["default"], at: value };
}

const SCRIPT: Record<string, Rule> = {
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
  assignment_expression: (tree, node) =>
    declaredBy(
      binding(
        "left",
        "right",
        /^(module\.)?exports\b/.test(tree.textOf(node + 1)) ? "variable" : undefined,
      ),
      tree,
      node,
    ),
  pair: binding("key", "value"),
  export_statement: defaultExport,
  call_expression: testCall,
};

const C: Record<string, Rule> = {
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

const JAVA_LIKE: Record<string, Rule> = {
  class_declaration: "class",
  interface_declaration: "interface",
  enum_declaration: "enum",
  record_declaration: "record",
  method_declaration: "method",
  constructor_declaration: "constructor",
  field_declaration: through("field", "variable_declarator"),
};

const RULES = new Map(Object.entries<Record<string, Rule>>({
  typescript: SCRIPT,
  tsx: SCRIPT,
  javascript: SCRIPT,
  c: C,
  cpp: C,
  python: {
    function_definition: "function",
    class_definition: "class",
    assignment: binding("left", "right", "variable"),
    type_alias_statement: by("type", "left"),
  },
  go: {
    function_declaration: "function",
    method_declaration: goMethod,
    method_elem: "method",
    field_declaration: "field",
    type_spec: "type",
    type_alias: "type",
    const_spec: "constant",
    var_spec: "variable",
  },
  rust: {
    function_item: "function",
    function_signature_item: "function",
    struct_item: "struct",
    field_declaration: "field",
    enum_item: "enum",
    union_item: "union",
    trait_item: "trait",
    impl_item: rustImpl,
    mod_item: "module",
    type_item: "type",
    const_item: "constant",
    static_item: "variable",
    macro_definition: "macro",
  },
  java: {
    ...JAVA_LIKE,
    annotation_type_declaration: "interface",
    annotation_type_element_declaration: "method",
    compact_constructor_declaration: "constructor",
    constant_declaration: through("field", "variable_declarator"),
  },
  csharp: {
    ...JAVA_LIKE,
    namespace_declaration: "namespace",
    file_scoped_namespace_declaration: "namespace",
    struct_declaration: "struct",
    delegate_declaration: "type",
    property_declaration: "property",
    event_declaration: "property",
    event_field_declaration: through("field", "variable_declarator"),
    indexer_declaration: (_tree, at) => ({ kind: "property", path: ["this"], at }),
    operator_declaration: by("method", "operator"),
    destructor_declaration: "method",
    local_function_statement: "function",
  },
  ruby: {
    class: "class",
    module: "module",
    method: "function",
    singleton_method: "method",
    assignment: (tree, node) =>
      tree.kind(node + 1) === "constant" ? by("constant", "left")(tree, node) : undefined,
    call: testCall,
  },
  php: {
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
  bash: { function_definition: "function", variable_assignment: "variable" },
  css: {
    rule_set: byHead("rule"),
    media_statement: byHead("rule"),
    supports_statement: byHead("rule"),
    keyframes_statement: byHead("rule"),
    at_rule: byHead("rule"),
  },
  json: { pair: by("key", "key") },
}));

/** The rule for a kind of node. For an added grammar, it goes by the usual naming of kinds. */
export function ruleFor(language: string, kind: string): Rule | undefined {
  const rules = RULES.get(language);
  if (rules) return Object.hasOwn(rules, kind) ? rules[kind] : undefined;
  const word = /([a-z]+)_(definition|declaration|item)$/.exec(kind)?.[1];
  return word === "parameter" ? undefined : word;
}
