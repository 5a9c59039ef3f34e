import { type Rule, through } from "./declarations.ts";
import type { Definition } from "./definition.ts";
import {
  CLAUSES,
  DECLARATION,
  type Dialect,
  HEADER,
  HEADLESS_DECLARATION,
  inside,
  KEYWORD_HEADER,
  TYPE,
} from "./dialect.ts";

/** The patterns that Java and C# have in common. */
export const JAVA_LIKE_DIALECT: Dialect = {
  contexts: [
    ...inside("class z { void z() {\n…\n} }", [...CLAUSES, { code: "…\n;" }]),
    { code: "class z {\n…\n}", also: new RegExp(`${DECLARATION.source}|^@.*;$`, "s") },
    { code: "class z {\n…;\n}", also: DECLARATION },
    { code: "…" },
    { code: "…;" },
    { code: "class z { int z = …; }", also: /^(typeof|sizeof|default|checked)\b/ },
    { code: "class z { z() {\n…\n;} }", only: /^(this|super)\s*\(/ },
    { code: "class z {\n… {}\n}", only: HEADER, also: HEADLESS_DECLARATION },
    { code: "class z { void z() {\n… {}\n} }", only: HEADER, also: KEYWORD_HEADER },
    { code: "… {}", only: HEADER, also: KEYWORD_HEADER },
    { code: "class z {\n…\nvoid z() {} }", only: /^[@[]/, also: /^\[/ },
    { code: "class z { … z; }", also: TYPE },
  ],
  spellings: ["int …"],
};

/** The declarations that they have in common. */
export const JAVA_LIKE_DECLARATIONS: Record<string, Rule> = {
  class_declaration: "class",
  interface_declaration: "interface",
  enum_declaration: "enum",
  record_declaration: "record",
  method_declaration: "method",
  constructor_declaration: "constructor",
  field_declaration: through("field", "variable_declarator"),
};

/** Java. */
export const JAVA: Definition = {
  name: "java",
  extensions: [".java"],
  dialect: {
    ...JAVA_LIKE_DIALECT,
    // In a method, the grammar would take these keywords for the names of types.
    contexts: [{ code: "…\n;", only: /^(import|package)\b/ }, ...JAVA_LIKE_DIALECT.contexts],
  },
  declarations: {
    ...JAVA_LIKE_DECLARATIONS,
    annotation_type_declaration: "interface",
    annotation_type_element_declaration: "method",
    compact_constructor_declaration: "constructor",
    constant_declaration: through("field", "variable_declarator"),
  },
  isDivisible: true,
};
