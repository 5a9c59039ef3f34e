/**
 * What the operations return. Every type is strict JSON: absent facts are `null`.
 *
 * Paths use `/` and are relative to the folder that the repository was opened in, so each one works
 * as an input.
 *
 * @module
 */

/** The start of a list that may have been cut. */
export interface Bounded<Item> {
  /** The items that fit. */
  items: Item[];
  /** How many there are in all. */
  total: number;
  /** Whether items are missing from the end. */
  truncated: boolean;
}

/** What happened to a file. */
export type ChangeKind =
  | "added"
  | "modified"
  | "deleted"
  | "renamed"
  | "copied"
  | "type-changed"
  | "unmerged";

/** One changed file. */
export interface Change {
  /** Where the file is now. */
  path: string;
  /** What happened to it. */
  kind: ChangeKind;
  /** Where a renamed or copied file came from. */
  oldPath: string | null;
}

/** A changed file with its line counts. */
export interface FileDiff extends Change {
  /** Lines added; `null` for a binary file, and in the `name-status` format. */
  added: number | null;
  /** Lines removed; `null` whenever `added` is. */
  removed: number | null;
  /** Whether git takes it for binary; `null` in the `name-status` format. */
  binary: boolean | null;
  /** The unresolved conflict that it is in. */
  conflict: ConflictKind | null;
  /** Its modes, such as `100644` and `100755`, if it had one before and has another now. */
  modeChange: { from: string; to: string } | null;
}

/** One file's part of a page of a patch. A file that changed its type has two. */
export interface PatchSection extends FileDiff {
  /** The line of the page, counted from 0, where its hunks start. Git's headings come before. */
  start: number;
  /** The line after its hunks. It equals `start` if there are none, as for a binary file. */
  end: number;
}

/** One commit. */
export interface Commit {
  /** The full hash. */
  hash: string;
  /** An unambiguous start of the hash. */
  shortHash: string;
  /** The author's name. */
  author: string;
  /** The author date in ISO 8601, in the author's zone. */
  date: string;
  /** The first paragraph of the message, on one line. */
  subject: string;
}

/** The branch that another one follows. */
export interface Upstream {
  /** Such as `origin/main`. */
  name: string;
  /** Whether it is configured but no longer exists. */
  gone: boolean;
  /** Commits that only the local branch has; `null` if the upstream is gone. */
  ahead: number | null;
  /** Commits that only the upstream has; `null` if it is gone. */
  behind: number | null;
}

/** A git command that stopped halfway and waits to be continued or aborted. */
export type Operation = "merge" | "rebase" | "am" | "cherry-pick" | "revert" | "bisect";

/** A configured remote. Credentials in its URLs are redacted. */
export interface Remote {
  /** Such as `origin`. */
  name: string;
  /** Where it fetches from. */
  url: string;
  /** Where it pushes, if that is elsewhere. */
  pushUrls: string[];
}

/** Where a repository is and what it is connected to. */
export interface RepositoryInfo {
  /** The top of the working tree, or the git directory of a bare repository. */
  root: string;
  /** The current branch; `null` when HEAD is detached. */
  branch: string | null;
  /** The hash of HEAD; `null` before the first commit. */
  head: string | null;
  /** Whether there is no working tree. */
  bare: boolean;
  /** Whether older history is missing. */
  shallow: boolean;
  /** Whether this working tree was added by `git worktree`. */
  linkedWorktree: boolean;
  /** The remotes. */
  remotes: Bounded<Remote>;
  /** Such as `2.39.5`. */
  gitVersion: string;
}

/** How a submodule's working tree differs from what is recorded. */
export type SubmoduleChange = "new commits" | "modified content" | "untracked content";

/** A changed file in a status. */
export interface StatusChange extends Change {
  /** `null` unless the path is a submodule. */
  submodule: SubmoduleChange[] | null;
}

/** What each side of a merge did to a file, in git's words. */
export type ConflictKind =
  | "both modified"
  | "both added"
  | "both deleted"
  | "added by us"
  | "added by them"
  | "deleted by us"
  | "deleted by them";

/** A file with an unresolved conflict. */
export interface Conflict {
  /** The file. */
  path: string;
  /** What each side did to it. */
  kind: ConflictKind;
}

/** The state of the working tree and the index. */
export interface Status {
  /** The current branch, or the one being rebased; otherwise `null` when HEAD is detached. */
  branch: string | null;
  /** The hash of HEAD; `null` before the first commit. */
  head: string | null;
  /** `null` if the branch follows none. */
  upstream: Upstream | null;
  /** The operation in progress. */
  operation: Operation | null;
  /** What the next commit would hold. */
  staged: Bounded<StatusChange>;
  /** How the working tree differs from the index. */
  unstaged: Bounded<StatusChange>;
  /** Files that git does not know. A wholly unknown folder is one entry, ending in `/`. */
  untracked: Bounded<string>;
  /** Unresolved conflicts. */
  conflicted: Bounded<Conflict>;
}

/** A commit in a log. */
export interface LoggedCommit extends Commit {
  /** The message after the subject; `null` unless the commit is alone on its page. */
  body: string | null;
  /** In the log of a file, the name that it had before this commit renamed it. */
  renamedFrom: string | null;
}

/** One page of history. */
export interface Log {
  /** Newest first. */
  commits: LoggedCommit[];
  /** The `skip` of the next page; `null` on the last. */
  next: number | null;
  /** Whether the clone is shallow, so that history may end early. */
  shallow: boolean;
  /** Present if git could not read the files that it needs to follow a rename. */
  renamesUnknown?: true;
}

/** One branch. */
export interface Branch {
  /** Such as `main` or `origin/main`. */
  name: string;
  /** Whether it is checked out here. */
  current: boolean;
  /** Whether it is a remote-tracking branch. */
  remote: boolean;
  /** The hash of its tip; `null` before its first commit. */
  hash: string | null;
  /** `null` if it follows none. */
  upstream: Upstream | null;
}

/** The branches: the current one, then local and remote ones, each with the latest commit first. */
export interface BranchList {
  /** The branches. */
  branches: Bounded<Branch>;
  /** The hash of HEAD if it is detached. */
  detached: string | null;
}

/** How much a diff says of each file. */
export type DiffFormat = "patch" | "stat" | "numstat" | "name-status";

/** One page of a diff. */
export interface Diff {
  /** The format that was asked for. */
  format: DiffFormat;
  /** What was compared with the index or a commit. */
  compared: "worktree" | "staged" | "commits";
  /** On the first page of one commit's changes, that commit with its message after the subject. */
  commit: (Commit & { body: string }) | null;
  /** The changed files. In the formats without a patch, they start at `skip`. */
  files: Bounded<FileDiff>;
  /** Lines added in all files; `null` in the `name-status` format. */
  added: number | null;
  /** Lines removed in all files; `null` in the `name-status` format. */
  removed: number | null;
  /** This page of the unified patch; empty in the other formats. */
  patch: string;
  /** The files on this page of the patch, in order, even those that `files` has no room for. */
  sections: PatchSection[];
  /** The file whose patch this page starts in the middle of. */
  continues: string | null;
  /** How many patch lines, or files in the other formats, come before this page. */
  skip: number;
  /** The `skip` of the next page; `null` on the last. */
  next: number | null;
  /** Untracked files, which no diff shows. Listed on the first page of a working-tree diff. */
  untracked: Bounded<string> | null;
  /** How many files are staged; counted only when a diff of unstaged changes is empty. */
  stagedFiles: number | null;
}

/** What staging or unstaging did. */
export interface StageResult {
  /** Which of the two it was. */
  action: "staged" | "unstaged";
  /** The files whose index entry changed. */
  files: Bounded<Change>;
  /** The ref that keeps content which only the index held. */
  snapshot: string | null;
  /** Things to check, as sentences. */
  warnings: string[];
}

/** A commit as it was really made, after hooks. */
export interface CommitResult {
  /** The new commit. */
  commit: Commit;
  /** The branch it is on; `null` when HEAD is detached. */
  branch: string | null;
  /** The hash of the commit that it replaced. */
  amended: string | null;
  /** Its changes against its first parent. */
  files: Bounded<FileDiff>;
  /** Lines added in all files. */
  added: number;
  /** Lines removed in all files. */
  removed: number;
  /** Things to check, as sentences. */
  warnings: string[];
}

/** What a reset moves: the branch; also the index; also the working tree. */
export type ResetMode = "soft" | "mixed" | "hard";

/** What a reset, or the undoing of one, did. */
export interface ResetResult {
  /** The mode of the reset that was made or undone. */
  mode: ResetMode;
  /** Whether this undid a reset. */
  undo: boolean;
  /** The branch that moved; `null` when HEAD is detached. */
  branch: string | null;
  /** The hash of HEAD before; `null` if there was no commit. */
  from: string | null;
  /** HEAD now; `null` if there is no commit. */
  to: Commit | null;
  /** Commits that left the branch. */
  dropped: Bounded<Commit>;
  /** Files whose uncommitted content was replaced. */
  discarded: Bounded<string>;
  /** The ref that keeps the state before this call; `null` if the reset had nothing to change. */
  snapshot: string | null;
}

/** What happened to one ref in a push or a fetch. */
export interface RefUpdate {
  /** Such as `main`, `origin/main` or `v1.0`. */
  name: string;
  /** Whether it is a tag. */
  tag: boolean;
  /** What happened. */
  kind: "new" | "updated" | "forced" | "pruned" | "up-to-date" | "rejected";
  /** The hash before, perhaps shortened, where there was one and git told it. */
  from: string | null;
  /** The hash after, likewise. */
  to: string | null;
  /** Why it was rejected. */
  reason: string | null;
}

/** What a push did. */
export interface PushResult {
  /** The remote's name. */
  remote: string;
  /** Each ref; those that changed come first. */
  refs: Bounded<RefUpdate>;
  /** The upstream that a first push set. */
  upstreamSet: string | null;
  /** Commits that a force push took off the remote branch. */
  dropped: Bounded<Commit>;
  /** The ref that keeps commits which the remote branch no longer has. */
  snapshot: string | null;
  /** What the server said, such as a link for a pull request. */
  message: string;
}

/** What fetching one remote did. */
export interface RemoteFetch {
  /** The remote's name. */
  remote: string;
  /** The refs that changed. */
  refs: Bounded<RefUpdate>;
  /** Why it failed; `null` if it did not. */
  error: { code: string; message: string } | null;
}

/** What a fetch did. */
export interface FetchResult {
  /** One report per remote. */
  remotes: RemoteFetch[];
  /** The current branch's upstream, after the fetch. */
  upstream: Upstream | null;
  /** The ref that keeps commits which pruned or rewritten branches left behind. */
  snapshot: string | null;
}

/** What a guarded operation is about to discard. */
export interface Loss {
  /** The operation. */
  action: "hard-reset" | "undo-reset" | "force-push" | "amend-pushed";
  /** All of the other fields in English. Its first sentence has the repository and the counts. */
  summary: string;
  /** The top of the working tree. */
  repository: string;
  /** The local branch; `null` when HEAD is detached. */
  branch: string | null;
  /** The short hash that a hard reset goes to. */
  target: string | null;
  /** The remote branch that a force push rewrites, or those that have the amended commit. */
  remoteBranches: string[];
  /** The merge, cherry-pick or revert in progress that would be ended. */
  operation: Operation | null;
  /** Whether that merge set edits aside, which would go to `git stash list`. */
  autostash: boolean;
  /** Commits that would leave the branch. */
  commits: Bounded<Commit>;
  /** Files whose uncommitted content would be replaced. */
  files: Bounded<string>;
  /** In a hard reset, how many of those files are untracked or ignored. Otherwise 0. */
  untracked: number;
}
