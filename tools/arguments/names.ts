/**
 * The names under which models send arguments. They learnt them from other tools.
 *
 * @module
 */

/** Each list holds names for one thing. */
const SYNONYMS = [
  ["file_path", "path", "paths", "file", "files", "file_paths", "file_name", "absolute_path"],
  ["repo", "repository", "repo_path", "cwd", "workdir"],
  ["content", "contents", "file_text", "lines"],
  ["old_string", "old_str", "old_text"],
  ["new_string", "new_str", "new_text"],
  ["pattern", "regex"],
  ["include", "glob"],
  ["ignore_case", "case_insensitive", "-i"],
  ["context", "context_lines", "-C"],
  ["before", "before_context", "-B"],
  ["after", "after_context", "-A"],
  ["language", "lang"],
  ["offset", "start_line"],
  ["limit", "count", "max_count", "head_limit", "n"],
  ["staged", "cached"],
].map((names) => names.map(simplify));

/** Arguments in which a model explains its call. They never change what it asks for. */
const REMARKS = [
  "description",
  "explanation",
  "intent",
  "justification",
  "purpose",
  "rationale",
  "reason",
  "thought",
];

/** Arguments in which a model wraps all of the real ones. */
export const WRAPPERS: readonly string[] = ["arguments", "args", "input", "parameters", "params"];

/** Makes `filePath`, `file-path` and `FILE_PATH` equal. */
function simplify(name: string): string {
  return name.toLowerCase().replace(/[-_ ]/g, "");
}

/** The one of `choices` that `name` spells, whatever its case, dashes and underscores. */
function findSpelling(name: string, choices: readonly string[]): string | undefined {
  return choices.includes(name) ? name : choices.find((each) => simplify(each) === simplify(name));
}

/** The one of `choices` that a value spells, also as `findReferences` or `goToDefinition` do. */
export function findChoice(value: string, choices: readonly string[]): string | undefined {
  return findSpelling(value, choices) ??
    findSpelling(simplify(value).replace(/^(find|goto)/, ""), choices);
}

/**
 * The field that a name stands for: the one that it spells, or else the first with the same
 * meaning. So `path` is `file_path` to `read`, `paths` to `git_stage`, and nothing to `git_reset`.
 */
export function findField(name: string, fields: readonly string[]): string | undefined {
  const synonyms = SYNONYMS.find((names) => names.includes(simplify(name)));
  return findSpelling(name, fields) ?? fields.find((field) => synonyms?.includes(simplify(field)));
}

/** Whether an argument only explains the call. */
export function isRemark(name: string, value: unknown): boolean {
  return typeof value === "string" && REMARKS.includes(simplify(name));
}
