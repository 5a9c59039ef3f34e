/** A piece of work that a real commit did, and how to tell that it is done. */
export interface Task {
  name: string;
  /** `navigation` is a small change whose place is hard to find in a large project. */
  kind: "bug" | "feature" | "restructuring" | "navigation";
  /** Whether it is kept for the final figures. Nothing is tuned on such a task. */
  heldOut?: true;
  /** The project on GitHub, as `owner/name`. */
  repository: string;
  /** The commit that did the work. The task starts from its parent. */
  commit: string;
  /** What the user asks. It does not name the place, unless moving things there is the task. */
  prompt: string;
  /** How the project's tests are run, given the path of a test file. The model is told. */
  runner: string;
  /** Test files, or `file::test`. They are taken from the commit, once the model has finished. */
  tests: readonly string[];
  /** What else the tests need from the commit, such as fixtures. */
  fixtures?: readonly string[];
  /** What must be gone from under `path`, so that a copy does not pass for a move. */
  gone?: readonly { pattern: string; path: string }[];
}

/** The runner of a Python project. */
export const PYTEST = "PYTHONPATH=src python3 -m pytest -q";
/** The runner of a Ruby project. */
export const RUBY = "ruby -Ilib -Itest";
/** The runner of a TypeScript project. */
export const BUN = "bun test";

/** Ends a prompt, as waiting for a long test run adds messages that no tool is the cause of. */
export const SLOW_TESTS = "The tests are slow, so run none that takes over ten seconds.";
