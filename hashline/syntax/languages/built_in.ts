import { BASH } from "./bash.ts";
import { C, CPP } from "./c.ts";
import { SVELTE, VUE } from "./components.ts";
import { CSHARP } from "./csharp.ts";
import { CSS } from "./css.ts";
import { NOTEBOOK, TOML, YAML } from "./data.ts";
import type { Definition } from "./definition.ts";
import { GO } from "./go.ts";
import { JAVA } from "./java.ts";
import { JAVASCRIPT, TSX, TYPESCRIPT } from "./javascript.ts";
import { JSON } from "./json.ts";
import { MARKDOWN } from "./markdown.ts";
import { PHP } from "./php.ts";
import { PYTHON } from "./python.ts";
import { RUBY } from "./ruby.ts";
import { RUST } from "./rust.ts";

/** The built-in languages. Of two that claim a file, the earlier gets it. */
export const BUILT_IN: readonly Definition[] = [
  TYPESCRIPT,
  TSX,
  JAVASCRIPT,
  PYTHON,
  GO,
  RUST,
  JAVA,
  // The C++ grammar reads C headers too, but not the reverse, so it has the first claim on `.h`.
  CPP,
  C,
  CSHARP,
  RUBY,
  PHP,
  BASH,
  CSS,
  JSON,
  VUE,
  SVELTE,
  YAML,
  TOML,
  NOTEBOOK,
  MARKDOWN,
];

const BY_NAME = new Map(BUILT_IN.map((definition) => [definition.name, definition]));

/** What is known of the language called `name`: of an added grammar, nothing but that. */
export function definitionOf(name: string): Definition {
  return BY_NAME.get(name) ?? { name, extensions: [] };
}
