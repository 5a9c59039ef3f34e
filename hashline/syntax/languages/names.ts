/** The built-in languages, as the settings name them. Importing this loads nothing else. */
export const LANGUAGE_NAMES: readonly string[] = [
  "typescript",
  "tsx",
  "javascript",
  "python",
  "go",
  "rust",
  "java",
  "c",
  "cpp",
  "csharp",
  "ruby",
  "php",
  "bash",
  "css",
  "json",
  "markdown",
];
