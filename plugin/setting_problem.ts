/**
 * What a row tells its settings panel besides the values. Both halves of the plugin import this.
 *
 * @module
 */

/** The key under which the problems travel, beside a row's values. */
export const PROBLEMS_KEY = "$problems";

/** Something wrong with one of the user's settings. */
export interface SettingProblem {
  /** The option's key. */
  key: string;
  /** An `invalid` value and an `unknown` key are ignored. A `missing` file may yet appear. */
  kind: "invalid" | "unknown" | "missing";
  /** Where the option is a list of named entries: the one that is meant. */
  entry?: string;
  /** The schema's complaint, or the missing file's path. */
  detail: string;
}
