/** One way to start a server, with its departures from the protocol. */
export interface Launch {
  name: string;
  argv: readonly string[];
  env?: Record<string, string | undefined>;
  initializationOptions?: unknown;
  settings?: Record<string, unknown>;
  /** What ends a line in its positions, where it departs from the protocol. */
  lineBreaks?: RegExp;
  /** It reads the whole project itself, so files need not be opened for it to search them. */
  loadsProject?: boolean;
  /** Its rename, unlike its references, passes over files that its configuration leaves out. */
  renamesIncludedOnly?: boolean;
  /**
   * It lists the project's files, those that git ignores among them, from a timer and without a
   * sign. Until then it searches only the open ones.
   */
  listsFilesLate?: boolean;
  /** The most symbols that it gives for one search, without saying that there are more. */
  maxSymbols?: number;
  /** Kinds of code action that open a browser, or write files behind the client's back. */
  hiddenActions?: RegExp;
  /** It takes note of a changed file at once, without the file being opened. */
  followsDisk?: boolean;
  /**
   * It reports the syntax errors of any open file. Others are silent about files that their
   * configuration leaves out, so their silence is no verdict.
   */
  parsesEveryFile?: boolean;
  /** It reports loading by `experimental/serverStatus`, and builds the project after a save. */
  rustAnalyzer?: boolean;
  /** It publishes diagnostics without versions and omits repeats, so tsserver is asked directly. */
  tsserver?: boolean;
}
