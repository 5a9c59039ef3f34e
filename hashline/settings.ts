/** How rows are shown. */
export interface RowSettings {
  /**
   * `distinct` anchors are words: each names one line in the whole conversation, and no typo turns
   * one into another. `short` ones have two characters and are unique only within their file. A
   * conversation keeps the scheme of its first anchor.
   */
  anchors: "distinct" | "short";
  /** `auto` numbers the first row of a run, hits, the rows of a refusal, and every tenth line. */
  lineNumbers: "auto" | "all" | "none";
  /** What stands between a row's marker and its text. */
  separator: string;
  /** Whether results will be printed as text or as JSON, in which fewer rows fit the budget. */
  outputFormat: "text" | "json";
  /** Unchanged lines shown around each change. */
  contextLines: number;
}

/** The settings that apply where none are given. */
export const DEFAULT_SETTINGS: RowSettings = {
  anchors: "distinct",
  lineNumbers: "auto",
  separator: "|",
  outputFormat: "text",
  contextLines: 0,
};
