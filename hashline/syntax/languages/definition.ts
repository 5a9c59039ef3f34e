import type { Node } from "web-tree-sitter";
import type { Reader } from "../readers/reader.ts";
import type { Stretch } from "../offsets.ts";
import type { Rule } from "./declarations.ts";
import type { Dialect } from "./dialect.ts";
import type { Quirks } from "./quirks.ts";

/** Reports a syntax error where a node starts, or in a stretch of the text. */
export type Report = (place: Node | Stretch, message: string) => void;

/** Code in another language inside a file, by UTF-16 offsets. */
export interface Script {
  readonly language: string;
  readonly start: number;
  readonly end: number;
  /** Whether the tag that ends it is there. */
  readonly isClosed: boolean;
}

/**
 * All that is known of one language. To add a language, write its definition in this folder, list
 * it in `built_in.ts`, give its name to the settings in `names.ts`, and add a sample to
 * `testing/samples.ts`.
 */
export interface Definition {
  /** Its lower-case name. */
  readonly name: string;
  /** Other names for it, and the programs that run it in a `#!` line. */
  readonly aliases?: readonly string[];
  /** The endings of its files' names, in lower case. One without a dot is a whole name. */
  readonly extensions: readonly string[];
  /** Its module in `grammars/`. Without one, the grammar is in `@vscode/tree-sitter-wasm`. */
  readonly embeddedGrammar?: () => Promise<{ GRAMMAR: string }>;
  /** Whether it has no grammar at all. */
  readonly hasNoGrammar?: boolean;
  /** Its module in `readers/`, which checks or outlines it better than a grammar does. */
  readonly reader?: () => Promise<Reader>;
  /** Whether it is a data format, which its reader alone checks. */
  readonly isData?: boolean;
  /** Finds the code in a file that is otherwise markup. */
  readonly findScripts?: (text: string) => Script[];

  /** The language whose searches take in this one's files too. */
  readonly searchedWith?: string;
  /** Whether its files lie around in projects that are written in other languages. */
  readonly isIncidental?: boolean;
  /** How its patterns are parsed. Without this, they must be valid at the top of a file. */
  readonly dialect?: Dialect;
  /** What the proof of a rewrite must know beyond the tree. */
  readonly quirks?: Quirks;

  /** What each kind of node declares. Without this, it is guessed from the kinds' names. */
  readonly declarations?: Readonly<Record<string, Rule>>;

  /** A quick test that only valid code passes. Whatever fails it is checked with the grammar. */
  readonly isSurelyValid?: (text: string) => boolean;
  /** Finds the usual results of a bad edit that the grammar lets through. */
  readonly findOverlooked?: (root: Node, text: string, report: Report) => void;
  /** Whether some of a file's top-level declarations make a valid file too. */
  readonly isDivisible?: boolean;
}
