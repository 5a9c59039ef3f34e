/**
 * Syntax colours. The host's highlighter is not open to plugins on every version, and takes
 * seconds over a long file.
 *
 * @module
 */
import { parse, type ParseOptions } from "sugar-high/core";
import * as c from "sugar-high/lang/c";
import * as cpp from "sugar-high/lang/cpp";
import * as csharp from "sugar-high/lang/csharp";
import * as css from "sugar-high/lang/css";
import * as go from "sugar-high/lang/go";
import * as java from "sugar-high/lang/java";
import * as json from "sugar-high/lang/json";
import * as php from "sugar-high/lang/php";
import * as python from "sugar-high/lang/python";
import * as ruby from "sugar-high/lang/ruby";
import * as rust from "sugar-high/lang/rust";
import * as shell from "sugar-high/lang/shell";
import * as toml from "sugar-high/lang/toml";
import * as typescript from "sugar-high/lang/typescript";
import * as yaml from "sugar-high/lang/yaml";

/** A piece of a line. `colour` names one of the host's syntax colours. */
export interface Token {
  text: string;
  colour?: string;
}

const LANGUAGES: [extensions: RegExp, ParseOptions][] = [
  [/\.([cm]?[jt]s|[jt]sx|html?|xml|svg|vue|svelte)$/, typescript],
  [/\.pyi?$/, python],
  [/\.go$/, go],
  [/\.rs$/, rust],
  [/\.(java|kts?|scala)$/, java],
  [/\.[ch]$/, c],
  [/\.(cc|[ch]pp|[ch]xx|hh)$/, cpp],
  [/\.cs$/, csharp],
  [/\.rb$/, ruby],
  [/\.php$/, php],
  [/\.(ba|z)?sh$/, shell],
  [/\.(s?css|less)$/, css],
  [/\.json[c5l]?$/, json],
  [/\.ya?ml$/, yaml],
  [/\.(toml|ini)$/, toml],
];

const COLOURS: Record<string, string> = {
  keyword: "keyword",
  string: "string",
  comment: "comment",
  class: "constant",
  entity: "function",
};

/** A longer line stays plain: it is generated, and could be slow. */
const MAX_LINE = 1000;
/** From each `<` or `/[` the tokenizer may scan to the end, which would freeze a page of them. */
const MAX_SCAN = 4_000_000;

/** Colours consecutive lines of the file at `path`. Each line's tokens add up to its text. */
export function highlight(texts: readonly string[], path: string): Token[][] {
  const name = path.toLowerCase();
  const language = LANGUAGES.find(([extensions]) => extensions.test(name))?.[1];
  if (!language) {
    const isMarkdown = /\.(mdx?|markdown)$/.test(name);
    return texts.map((text) => isMarkdown ? highlightMarkdown(text) : [{ text }]);
  }
  return batches(texts).flatMap((batch) => tokenize(batch, language));
}

/** Cuts lines into runs that each stay within {@linkcode MAX_SCAN}. Most files are one run. */
function batches(texts: readonly string[]): string[][] {
  const runs: string[][] = [[]];
  let [openers, length] = [0, 0];
  for (const text of texts) {
    if (openers * length > MAX_SCAN) {
      runs.push([]);
      openers = length = 0;
    }
    runs.at(-1)!.push(text);
    openers += text.split(/<|\/\[/).length - 1;
    length += text.length;
  }
  return runs;
}

function tokenize(texts: string[], language: ParseOptions): Token[][] {
  // An excerpt often starts inside a block comment.
  const opening = /^\s+\*(\/|\s|$)/.test(texts[0]) ? "/*\n" : "\n";
  const source = opening + texts.map((text) => text.length > MAX_LINE ? "" : text).join("\n");
  const { lines } = parse(source, language);
  return texts.map((text, index) => {
    const tokens = lines[index + 1]?.tokens.filter(({ type }) => type !== "break") ?? [];
    if (tokens.map(({ value }) => value).join("") !== text) return [{ text }];
    return tokens.map(({ type, value }, at) => {
      const isCall = /^(identifier|property)$/.test(type) && tokens[at + 1]?.value[0] === "(";
      return { text: value, colour: isCall ? "function" : COLOURS[type] };
    });
  });
}

function highlightMarkdown(text: string): Token[] {
  if (/^#{1,6} /.test(text)) return [{ text, colour: "constant" }];
  return text.split(/(`[^`]+`)/)
    .map((text, index) => ({ text, colour: index % 2 ? "string" : undefined }));
}
