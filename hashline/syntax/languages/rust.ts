import type { FlatTree } from "../parser/flat_tree.ts";
import { by, type Declared } from "./declarations.ts";
import type { Definition } from "./definition.ts";
import { HEADER, TYPE } from "./dialect.ts";
import { type NodeInTree, operatorOf } from "./quirks.ts";

/** Rust. */
export const RUST: Definition = {
  name: "rust",
  aliases: ["rs"],
  extensions: [".rs"],
  dialect: {
    contexts: [
      { code: "fn _f() {\n…\n;}" },
      { code: "… {}", only: HEADER, also: /\bfn\s[^{]*$|^(pub\S*\s+)?(struct|mod|impl)\b[^{]*$/ },
      { code: "…() {}", only: /\bfn\s+[\w$]+$/ },
      { code: "fn _f() { match _x {\n…\n} }" },
      { code: "struct S {\n…\n}" },
      { code: "type T = …;", also: new RegExp(`${TYPE.source}|^&`, "su") },
    ],
    spellings: ["…: T", "… => 0,"],
  },
  quirks: { isMisread },
  declarations: {
    function_item: "function",
    function_signature_item: "function",
    struct_item: "struct",
    field_declaration: "field",
    enum_item: "enum",
    union_item: "union",
    trait_item: "trait",
    impl_item: implBlock,
    mod_item: "module",
    type_item: "type",
    const_item: "constant",
    static_item: "variable",
    macro_definition: "macro",
  },
  isDivisible: true,
};

/** `impl Display for &'a Config` goes by the name `Config`. */
function implBlock(tree: FlatTree, node: number): Declared | undefined {
  const impl = by("impl", "type")(tree, node);
  return impl && { ...impl, path: [impl.path.at(-1)!.replace(/^&\s*('\w+\s+)?(mut\s+)?/, "")] };
}

const COMPARISON = /^([<>=!]=|[<>])$/;

/** The grammar takes `a == b == c`, `a as T.b()` and `a as T < b`, which Rust refuses. */
function isMisread({ tree, parents, node }: NodeInTree): boolean {
  const parent = parents[node];
  if ([node, parent].every((each) => COMPARISON.test(operatorOf(tree, each)))) return true;
  let last = node;
  while (/^(binary|unary|reference)_expression$/.test(tree.kind(last))) {
    last = tree.children(last).at(-1)!;
  }
  const following = tree.text.slice(tree.ends[node], tree.ends[node] + 3);
  return tree.kind(last) === "type_cast_expression" &&
    /^(\.(?!\.)|[?[(]|\s*<(?!=))/.test(following);
}
