/**
 * The lists that the git cards share.
 *
 * @module
 */
import type { ReactNode } from "react";
import type {
  Change,
  ChangeKind,
  Commit,
  FileDiff,
  LoggedCommit,
  StatusChange,
  Upstream,
} from "../../../tools/git/values.ts";
import type { Translate } from "../messages.ts";
import { usePage } from "../page.ts";
import { FileLink, type Items, joinFacts, LineCounts, List } from "./parts.tsx";
import type { Facts } from "./view.ts";

const TONES: Partial<Record<ChangeKind, string>> = {
  added: "good",
  deleted: "bad",
  unmerged: "bad",
};

/** Changed files, each with what happened to it. */
export function Changes(
  props: {
    title: string;
    of: Items<Change & Partial<FileDiff & StatusChange>>;
    hasCounts?: boolean;
  },
): ReactNode {
  const { t } = usePage();
  return (
    <List {...props}>
      {(file) => (
        <>
          <span className="ht-kind" data-tone={TONES[file.kind]}>{t(file.kind)}</span>
          {file.kind === "deleted" ? <s>{file.path}</s> : <FileLink path={file.path} />}
          <LineCounts added={file.added ?? null} removed={file.removed ?? null} />
          <span className="ht-quiet">
            {joinFacts(describeFile(file, t, props.hasCounts ?? false))}
          </span>
        </>
      )}
    </List>
  );
}

/** What a changed file's kind and counts do not say. */
export function describeFile(
  file: Partial<FileDiff & StatusChange>,
  t: Translate,
  hasCounts: boolean,
): Facts {
  const { conflict, oldPath, modeChange, submodule } = file;
  // Data from 0.1.0 tells a binary file only by its lack of counts.
  const { binary = hasCounts && file.added === null } = file;
  return [
    conflict && t("conflict", t(conflict)),
    oldPath && t("from", oldPath),
    binary && t("binary"),
    modeChange && t("modeChange", modeChange.from, modeChange.to),
    ...submodule?.map((change) => t(change)) ?? [],
  ];
}

/** Files. */
export function Paths(props: { title: string; of: Items<string> }): ReactNode {
  return <List {...props}>{(path) => <FileLink path={path} />}</List>;
}

/** Commits, each with its author and day, and the rest of its message where that is given. */
export function Commits(
  props: { title: string; of: Items<Commit & Partial<LoggedCommit>> },
): ReactNode {
  const { t } = usePage();
  return (
    <List {...props}>
      {({ hash, shortHash, subject, author, date, body, renamedFrom }) => (
        <>
          <code className="ht-hash" title={hash}>{shortHash}</code>
          <span className="ht-wide">{subject}</span>
          <span className="ht-quiet" title={date}>{joinFacts([author, date.slice(0, 10)])}</span>
          {renamedFrom && <span className="ht-quiet ht-below">{t("renamedFrom", renamedFrom)}
          </span>}
          {body && <span className="ht-below">{body}</span>}
        </>
      )}
    </List>
  );
}

/** The branch, or the commit that a detached HEAD is at. */
export function nameHead(branch: string | null, head: string | null, t: Translate): string {
  return branch ?? t("detached", head!.slice(0, 7));
}

/** How a branch stands to the one that it follows. */
export function compareUpstream(upstream: Upstream | null, t: Translate): string | null {
  if (upstream === null) return null;
  const { name, gone, ahead, behind } = upstream;
  const distance = [ahead && t("ahead", ahead), behind && t("behind", behind)];
  return gone ? t("gone", name) : joinFacts([name, joinFacts(distance, ", ")], ": ");
}

/** Where the state before a call is kept, if it is. */
export function snapshotNotice(ref: string | null, t: Translate): string[] {
  return ref === null ? [] : [t("snapshot", ref)];
}
