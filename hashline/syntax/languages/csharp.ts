import { by, through } from "./declarations.ts";
import type { Definition } from "./definition.ts";
import { JAVA_LIKE_DECLARATIONS, JAVA_LIKE_DIALECT } from "./java.ts";

/** C#. */
export const CSHARP: Definition = {
  name: "csharp",
  aliases: ["c#", "cs"],
  extensions: [".cs"],
  embeddedGrammar: () => import("./grammars/c_sharp.ts"),
  reader: () => import("../readers/conditionals.ts"),
  dialect: {
    ...JAVA_LIKE_DIALECT,
    contexts: [
      { code: "…\n;", only: /^(using\s+[^(]|namespace\b)/ },
      ...JAVA_LIKE_DIALECT.contexts,
    ],
  },
  declarations: {
    ...JAVA_LIKE_DECLARATIONS,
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
  isDivisible: true,
};
