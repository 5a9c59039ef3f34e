import { GitError } from "../git_error.ts";
import { limitTo, parentsOf, resolvePath, showPath, statPath } from "../paths.ts";
import type { Call } from "../process/call.ts";

/**
 * Call it when a path matched nothing: "no changes" is a wrong answer if git never saw that path.
 *
 * @param revisions The resolved revisions or ranges that were looked at.
 */
export async function requireKnownPath(
  call: Call,
  input: string | undefined,
  revisions: readonly string[],
): Promise<void> {
  if (!input) return;
  const { location } = call;
  const path = resolvePath(location, input);
  const link = parentsOf(path).find((folder) => statPath(location, folder)?.isSymbolicLink());
  const inner = parentsOf(path).find((folder) => statPath(location, `${folder}/.git`));
  if (link === undefined && inner === undefined && statPath(location, path)) return;
  const listings = [
    ...location.bare ? [] : [["ls-files"]],
    ...(revisions.join(" ").match(/\w{40,}|HEAD/g) ?? []).map((commit) => ["ls-tree", commit]),
  ].map((command) => call.attempt([...command, ...limitTo(location, input)]));
  if ((await Promise.all(listings)).some(({ stdout }) => stdout.length > 0)) return;
  if (inner !== undefined) {
    const message = `${input} is in another repository, ${showPath(location, inner)}. ` +
      call.remedies.useInnerRepository;
    throw new GitError("E_GIT_SUBMODULE", message);
  }
  let message = `${input} is neither in ${location.folder} nor in what was looked at. ` +
    "Check the path.";
  if (link !== undefined) {
    message = `${input} leads through a link, which git does not follow. Name the real path.`;
  } else if (/[*?{]/.test(input)) {
    message = `${input} is taken literally, not as a glob. Name a file or a folder.`;
  }
  throw new GitError("E_GIT_PATH", message);
}
