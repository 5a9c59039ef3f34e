/**
 * Compares every match, by file and byte range, with those of the ast-grep CLI.
 *
 * @module
 */
import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { join, relative } from "node:path";
import type { Syntax } from "../../hashline/syntax/mod.ts";
import { printTable } from "../report.ts";
import { corpus, type CorpusLanguage, filesIn, LANGUAGES, peerMatches } from "./inputs.ts";

const PATTERNS: Record<CorpusLanguage, string[]> = {
  typescript: [
    "$A.subscribe($$$)",
    "new $C($$$ARGS)",
    "import { $$$ } from $M",
    "$A as $T",
    "if ($C) { $$$ } else { $$$ }",
    "export function $F<$$$>($$$): $R { $$$ }",
    "$A?.$B()",
    "($$$) => $B",
  ],
  javascript: [
    "require($M)",
    "context.report({ $$$ })",
    "$A === $B",
    "$A && $A.$B",
    "function $F($$$) { $$$ }",
    "for (const $X of $Y) { $$$ }",
    "throw new Error($M)",
    "$C ? $A : $B",
  ],
  python: [
    "print($$$)",
    "os.path.join($A, $B)",
    "self.$A = $B",
    "$A is None",
    "def $F(self, $$$): $$$",
    "raise $E($$$)",
    "[$X for $Y in $Z]",
    "with open($$$) as $F: $$$",
  ],
  java: [
    "$A.equals($B)",
    "new $T($$$)",
    "$A == null",
    "throw new $E($M);",
    "if ($C) { return; }",
    "for ($T $X : $Y) { $$$ }",
    "FLog.e($$$)",
    "synchronized ($L) { $$$ }",
  ],
  cpp: [
    "std::move($A)",
    "static_cast<$T>($A)",
    "$V.push_back($A)",
    "auto $A = $B;",
    "return $A;",
    "$A == nullptr",
  ],
  c: [
    "assert($A);",
    "$A->$B = $C;",
    "if ($C) return $E;",
    "while ($C) { $$$ }",
    "ZSTD_isError($A)",
    "sizeof($T)",
  ],
};

/** Prints the comparison; with `verbose`, also the code of the first differences. */
export async function agreement(
  syntax: Syntax,
  verbose: boolean,
): Promise<void> {
  const rows = [];
  for (const language of LANGUAGES) {
    const root = await corpus(language);
    const sources = filesIn(root)
      .map((file) => ({
        path: relative(root, file),
        text: readFileSync(file, "utf8"),
      }));
    for (const pattern of PATTERNS[language]) {
      const theirs = new Set(await peerMatches(root, pattern, language));
      const ours = new Set((await Promise.all(sources.map(async (source) => {
        const bytes = (offset: number) => Buffer.byteLength(source.text.slice(0, offset));
        const matches = await syntax.find(source, pattern);
        return matches.map(({ start, end }) => `${source.path}:${bytes(start)}-${bytes(end)}`);
      }))).flat());
      const [extra, missed] = [[...ours.difference(theirs)], [
        ...theirs.difference(ours),
      ]];
      rows.push({
        "Language": language,
        "Pattern": `\`${pattern.replaceAll("|", "\\|")}\``,
        "Both": ours.size - extra.length,
        "Only ours": extra.length,
        "Only the CLI": missed.length,
      });
      if (!verbose) continue;
      for (
        const [side, places] of Object.entries({ ours: extra, CLI: missed })
      ) {
        for (const place of places.slice(0, 4)) {
          const [, file, start, end] = /(.*):(\d+)-(\d+)$/.exec(place)!;
          const code = readFileSync(join(root, file)).toString(
            "utf8",
            Number(start),
            Number(end),
          );
          console.log(
            `${pattern}: only ${side}, ${place}: ${JSON.stringify(code.slice(0, 160))}`,
          );
        }
      }
    }
  }
  printTable("Matches beside the ast-grep CLI", rows);
}
