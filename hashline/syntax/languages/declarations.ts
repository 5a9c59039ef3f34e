/**
 * The rules from which a language says which of its nodes declare something.
 *
 * @module
 */
import { type FlatTree, NAMED } from "../parser/flat_tree.ts";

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
export function by(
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

/** The innermost `<T>` or `[T]` after a name. */
const TYPE_ARGUMENTS = /(?<=\w\s*)(<[^<>]*>|\[[^[\]]+\])/g;

/** `ns::Stack<T>::push` and `Stack.prototype.push` both end in `["Stack", "push"]`. */
export function splitName(name: string): string[] {
  if (/^["'`]/.test(name)) return [name.slice(1, -1)];
  if (name.startsWith("[") || /^\w+$/.test(name)) return [name];
  const [, owners, operator] = /^(.*?)(\boperator\b.*)?$/s.exec(name)!;
  let plain = owners;
  while (plain.search(TYPE_ARGUMENTS) !== -1) plain = plain.replace(TYPE_ARGUMENTS, "");
  const parts = plain.split(/::|\.|\\/).map((part) => part.trim())
    .filter((part) => !/^(|prototype|this)$/.test(part));
  if (operator) parts.push(operator);
  return parts.length > 0 ? parts : [name];
}

/** Marks what `rule` finds as only announcing a function. */
export function signature(rule: Rule): Rule {
  return (tree, node) => {
    const declared = declaredBy(rule, tree, node);
    return declared && { ...declared, isSignature: true };
  };
}

/** The kinds of node that are a function without a name. */
export const FUNCTION_VALUE =
  /^(arrow_function|function_expression|generator_function|lambda|func_literal)$/;

/** A name given to a value: a function or class if the value is one, else of the kind `plain`. */
export function binding(nameField: string, valueField: string, plain?: string): Rule {
  return (tree, node) => {
    const value = tree.field(node, valueField);
    const valueKind = value === undefined ? "" : tree.kind(value);
    let kind = plain;
    if (FUNCTION_VALUE.test(valueKind)) kind = "function";
    else if (valueKind === "class") kind = "class";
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
export function testCall(tree: FlatTree, node: number): Declared | undefined {
  const list = tree.field(node, "arguments");
  if (list === undefined || tree.starts[list] - tree.starts[node] > 30) return;
  if (!TEST_CALL.test(tree.text.slice(tree.starts[node], tree.starts[list]).trim())) return;
  const [title, ...rest] = tree.children(list).filter((child) => tree.role(child) === NAMED);
  if (title === undefined || !/string|constant/.test(tree.kind(title))) return;
  if (rest.length === 0 && tree.field(node, "block") === undefined) return;
  return { kind: "test", path: [tree.textOf(title).replace(/^["'`]|["'`]$/g, "")], at: node };
}

/** A declaration whose name is in a child of the kind `holder`, at any depth. */
export function through(kind: string, holder: string): Rule {
  return (tree, node) => {
    for (let at = node + 1; at < tree.next[node]; at++) {
      if (tree.kind(at) !== holder) continue;
      return { kind, path: [tree.textOf(tree.field(at, "name") ?? at + 1).replace(/^\$/, "")], at };
    }
  };
}
