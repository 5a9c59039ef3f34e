/**
 * Loads grammars and parses with them. Only workers import this.
 *
 * @module
 */
import { Buffer } from "node:buffer";
import { readFile } from "node:fs/promises";
import { brotliDecompressSync } from "node:zlib";
import { Language as Wasm, Parser, type Tree } from "web-tree-sitter";
import { SyntaxFailure } from "../failure.ts";
import { definitionOf } from "../languages/built_in.ts";
import type { Language } from "../languages/languages.ts";
import { type Nodes, type Vocabulary, vocabularyOf } from "./flat_tree.ts";
import { flatten } from "./flatten.ts";

/** A grammar, ready to use. */
export interface LoadedGrammar {
  readonly name: string;
  readonly vocabulary: Vocabulary;
  /** Parses `text`, reusing an edited `old` tree. The caller must delete the result. */
  parse(text: string, old?: Tree): Tree;
  /** Copies one of its trees into arrays. */
  flatten(tree: Tree): Nodes;
}

/** tree-sitter copies each piece that it asks for, and asks again whenever it backs up. */
const CHUNK_LENGTH = 1024;

/** tree-sitter's module, of which a thread has one. It renews this view when its memory grows. */
const runtime = {} as { HEAP_DATA_VIEW: DataView };

/** Loads tree-sitter itself, unless this thread has done so. */
export function loadParser(): Promise<void> {
  return Parser.init(runtime);
}

/** Loads the grammar of `language`. Its parses give up as soon as `isCancelled` is true. */
export async function loadGrammar(
  language: Language,
  isCancelled: () => boolean,
): Promise<LoadedGrammar> {
  await loadParser();
  const parser = new Parser();
  try {
    parser.setLanguage(await Wasm.load(await readGrammar(language)));
  } catch (cause) {
    parser.delete();
    const reason = cause instanceof Error && cause.message ? cause.message : "not a grammar";
    throw new SyntaxFailure(
      "E_GRAMMAR",
      `The ${language.name} grammar did not load (${reason.replace(/\.$/, "")}). ` +
        (language.path
          ? `Check that ${language.path} was built by tree-sitter 0.25 or later.`
          : "Reinstall the package."),
      { cause },
    );
  }
  return {
    name: language.name,
    vocabulary: vocabularyOf(parser.language!),
    flatten: (tree) => flatten(tree, runtime.HEAP_DATA_VIEW),
    parse(text, old) {
      const tree = parser.parse((at) => text.slice(at, at + CHUNK_LENGTH), old, {
        progressCallback: isCancelled,
      });
      if (tree) return tree;
      parser.reset();
      throw new SyntaxFailure("E_PARSER", "The parse was cancelled. Try again.");
    },
  };
}

async function readGrammar({ name, path }: Language): Promise<Uint8Array> {
  if (path !== undefined) return await readFile(path);
  const embedded = await definitionOf(name).embeddedGrammar?.();
  if (embedded) return brotliDecompressSync(Buffer.from(embedded.GRAMMAR, "base64"));
  // `deno publish` pins this name only where the call stands alone, not as an argument.
  const packaged = import.meta.resolve("@vscode/tree-sitter-wasm");
  return await readFile(new URL(`tree-sitter-${name}.wasm`, packaged));
}

/** Never called. A JSR import installs, and can resolve, only the packages that it names. */
export function keepGrammarsInstalled(): Promise<unknown> {
  return import("@vscode/tree-sitter-wasm");
}
