/** Turns what a failed git printed into an error with a next step. */
import { GitError, type GitErrorCode } from "../git_error.ts";
import type { GitRemedies } from "../remedies.ts";

const KNOWN: [pattern: RegExp, code: GitErrorCode, message: string][] = [
  [
    /^fatal: (detected dubious ownership|unsafe repository)/m,
    "E_GIT_OWNERSHIP",
    "Another user owns this repository, so git distrusts it. Only the user may decide to trust " +
    "it: ask them to list it under safe.directory in their git configuration.",
  ],
  [
    /\.lock': File exists/,
    "E_GIT_LOCKED",
    "Another git process holds a lock. Retry when it has ended; if none is running, ask the " +
    "user to remove the lock file.",
  ],
  [
    /identity unknown|Please tell me who you are|^fatal: empty ident name/m,
    "E_GIT_IDENTITY",
    "Git has no identity to commit with. Ask the user to set their user.name and user.email; " +
    "do not invent them.",
  ],
  [
    /terminal prompts disabled|Authentication failed|could not read (Username|Password)|Permission denied \(|Host key verification failed|returned error: 40[13]/,
    "E_GIT_AUTH",
    "The remote wants credentials or trust that git does not have, and nothing can prompt here. " +
    "Ask the user to sign in, by a credential helper or an ssh agent.",
  ],
  [
    /^fatal: (unable to access 'http|unable to connect|Could not read from remote|repository '.*' not found)/m,
    "E_GIT_NETWORK",
    "The remote could not be reached. Check its URL and the connection, then retry.",
  ],
];

/** The error for a git that failed and printed `output`. */
export function explainFailure(output: string, remedies: GitRemedies): GitError {
  if (/^fatal: not a git repository/m.test(output)) {
    const message = `This folder is not in a git repository. ${remedies.nameRepository}`;
    return new GitError("E_GIT_NO_REPO", message, { output });
  }
  const known = KNOWN.find(([pattern]) => pattern.test(output));
  if (known === undefined) {
    return new GitError("E_GIT_FAILED", "Git failed. Fix what it reports, then retry.", { output });
  }
  const [, code, message] = known;
  // For these git prints a command that changes the user's configuration: a model would run it.
  const advises = code === "E_GIT_OWNERSHIP" || code === "E_GIT_IDENTITY";
  return new GitError(code, message, {
    output: advises ? output.match(/^fatal: .*/m)?.[0] : output,
  });
}
