/** The endings of code that no built-in grammar reads. Other unknown files are taken for prose. */
// deno-fmt-ignore
const ENDINGS = new Set([
  "astro", "clj", "cljs", "coffee", "cu", "dart", "elm", "erl", "ex", "exs", "fs", "gradle",
  "graphql", "groovy", "hcl", "hs", "htm", "html", "jl", "kt", "kts", "less", "lua", "m", "ml", "mm",
  "nim", "nix", "pl", "pm", "proto", "ps1", "r", "sass", "scala", "scss", "sol", "sql", "swift",
  "tf", "vb", "xml", "zig", "zsh",
]);

/** Whether a file of no known language is code, of which one would expect a search or a check. */
export function isUnparsedCode(path: string): boolean {
  return ENDINGS.has(/\.(\w+)$/.exec(path)?.[1].toLowerCase() ?? "");
}
