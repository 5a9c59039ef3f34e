/**
 * Respells valid code that a grammar rejects, so that the check does not warn of it. Every offset
 * and line stays where it was.
 *
 * @module
 */

type Rule = readonly [RegExp, (found: string) => string];

const blank = (found: string) => found.replace(/[^\r\n]/g, " ");
const name = (found: string) => "x".repeat(found.length);

/** In JSX text and attributes the grammar takes `&` for an entity. `|` fits wherever it does. */
const AMPERSAND: Rule = [/&/g, () => "|"];
const EXPORT_ATTRIBUTES: Rule = [/(?<=\bfrom ["'][^"'\n]*["'] )with \{[^{}\n]*\}/g, blank];
const TYPES: readonly Rule[] = [
  EXPORT_ATTRIBUTES,
  [/(?<=\bexport )type(?= \*)/g, blank],
  [/\bimport\((["'])[^"'\n]*\1\)(?=\.)/g, name],
  [/(?<=[<,]\s{0,40})(in out|in|out) (?=[A-Z]\w*( extends| =|[,>]))/g, blank],
];
const C: readonly Rule[] = [
  [/(?<=__cplusplus\)?\s{1,9})(extern "C"\s*\{|\})(?=[^\n]*\s+#\s*endif)/g, blank],
  [/(?<=\bva_arg\(\w+, ?)[\w *]+(?=\))/g, name],
];
const TRAILING_COMMA: Rule = [/(?<![[{,]\s*),(?=(\s|\/\/.*\n|\/\*[^*]*\*\/)*[\]}])/g, blank];

const RULES = new Map<string, readonly Rule[]>(Object.entries({
  javascript: [AMPERSAND, EXPORT_ATTRIBUTES],
  typescript: TYPES,
  tsx: [AMPERSAND, ...TYPES],
  c: C,
  cpp: [...C, [/(?<== ?)\{\}(?=\s*[,)])/g, name]],
  json: [[/(?<=\d[eE])\+/g, () => "-"]],
  bash: [[/\b\d+#(?=\$)/g, blank], [/(?<=\d)<>/g, () => "> "]],
  css: [
    [/(?<=\burl\()[^"'()\s]+(?=\))/g, name],
    [/(?<=\d)\.(?=\d+%)/g, () => "0"],
    [/(?<=@(media|container)\b[^{};]{0,200}\()[^(){};:\n]*[<>=][^(){};:\n]*(?=\))/g, name],
    [/(?<=\[[^\]\n]{1,200} )[is](?=\])/g, blank],
    [/(?<=\bgrid[\w-]*:[^;{}]{0,500})\[[\w -]+\]/g, name],
    [/(?<=@import [^;\n]{1,200} )(layer|supports)\([^()\n]*\)/g, blank],
    [/(?<=@page ):\w+/g, blank],
    [/(?<=--[\w-]{0,80})\*(?=:)/g, name],
  ],
}));

/** JSON files whose readers allow a comma after the last item. */
const LENIENT_JSON =
  /\.jsonc$|(^|[\\/])([tj]sconfig[^\\/]*|deno|devcontainer|\.eslintrc|\.vscode[\\/][^\\/]+)\.json$/;

/** `text`, as the grammar of `language` can read it. */
export function disguise(language: string, path: string, text: string): string {
  const isLenient = language === "json" && LENIENT_JSON.test(path);
  return [...RULES.get(language) ?? [], ...isLenient ? [TRAILING_COMMA] : []]
    .reduce((result, [pattern, respell]) => result.replace(pattern, respell), text);
}
