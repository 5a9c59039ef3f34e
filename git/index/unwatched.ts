import type { RawPath } from "../paths.ts";
import type { Call } from "../process/call.ts";

/** The files that git was told not to look at, so that no status shows their edits. */
export async function readUnwatched(
  call: Call,
): Promise<Map<RawPath, "assume-unchanged" | "skip-worktree">> {
  const listing = (await call.run(["ls-files", "-z", "-v"])).toString("latin1");
  return new Map(
    [...listing.matchAll(/(?:^|\0)([hsS]) ([^\0]+)/g)]
      .map(([, flag, path = ""]) => [path, flag === "h" ? "assume-unchanged" : "skip-worktree"]),
  );
}
