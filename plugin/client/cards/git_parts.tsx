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
  StatusChange,
  Upstream,
} from "../../../tools/git/values.ts";
import type { Translate } from "../messages.ts";
import { usePage } from "../page.ts";
import { FileLink, type Items, joinFacts, LineCounts, List } from "./parts.tsx";

const TONES: Partial<Record<ChangeKind, string>> = {
  added: "good",
  deleted: "bad",
  unmerged: "bad",
};

/** Changed files, each with what happened to it. */
export function Changes(
  props: { title: string; of: Items<Change & Partial<FileDiff & StatusChange>> },
): ReactNode {
  const { t } = usePage();
  return (
    <List {...props}>
      {({ path, kind, oldPath, added = null, removed = null, submodule }) => (
        <>
          <span className="ht-kind" data-tone={TONES[kind]}>{t(kind)}</span>
          {kind === "deleted" ? <s>{path}</s> : <FileLink path={path} />}
          <LineCounts added={added} removed={removed} />
          <span className="ht-quiet">
            {joinFacts([
              oldPath && t("from", oldPath),
              ...submodule?.map((change) => t(change)) ?? [],
            ])}
          </span>
        </>
      )}
    </List>
  );
}

/** Files. */
export function Paths(props: { title: string; of: Items<string> }): ReactNode {
  return <List {...props}>{(path) => <FileLink path={path} />}</List>;
}

/** Commits, each with its author and day. */
export function Commits(props: { title: string; of: Items<Commit> }): ReactNode {
  return (
    <List {...props}>
      {({ hash, shortHash, subject, author, date }) => (
        <>
          <code className="ht-hash" title={hash}>{shortHash}</code>
          <span className="ht-wide">{subject}</span>
          <span className="ht-quiet" title={date}>{joinFacts([author, date.slice(0, 10)])}</span>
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
