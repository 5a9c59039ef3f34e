/**
 * The cards of the git tools that change something.
 *
 * @module
 */
import type {
  CommitResult,
  FetchResult,
  PushResult,
  RefUpdate,
  ResetResult,
  StageResult,
} from "../../../tools/git/values.ts";
import type { Translate } from "../messages.ts";
import { usePage } from "../page.ts";
import { Changes, Commits, compareUpstream, Paths, snapshotNotice } from "./git_parts.tsx";
import { type Items, joinFacts, List, Text } from "./parts.tsx";
import type { Describe } from "./view.ts";

/** Refs named in a summary. */
const MAX_REFS = 3;

/** What was staged or unstaged. */
export const describeStage: Describe<StageResult> = ({ action, files, snapshot, warnings }, t) => ({
  facts: [t(`${action}Count`, files.total)],
  states: [warnings.length && t("warnings", warnings.length)],
  notices: [...warnings, ...snapshotNotice(snapshot, t)],
  body: files.total > 0 && (() => <Changes title={t(action)} of={files} />),
});

/** The commit as it was made, after hooks. */
export const describeCommit: Describe<CommitResult> = (value, t) => {
  const { commit, branch, amended, files, warnings } = value;
  return {
    counts: value,
    facts: [commit.shortHash, branch, amended && t("amended", amended.slice(0, 7))],
    states: [warnings.length && t("warnings", warnings.length)],
    notices: warnings,
    body: () => (
      <>
        <Commits title={t("commits")} of={{ items: [commit] }} />
        <Changes title={t("changes")} of={files} hasCounts />
      </>
    ),
  };
};

/** Where a reset moved the branch, and what that cost. */
export const describeReset: Describe<ResetResult> = (value, t) => {
  const { mode, undo, branch, from, to, dropped, discarded, snapshot } = value;
  return {
    facts: [
      undo && t("undone"),
      branch,
      snapshot === null ? t("noChange") : move(from, to?.shortHash),
    ],
    states: [
      dropped.total && t("droppedCount", dropped.total),
      discarded.total && t("discardedCount", discarded.total),
    ],
    notices: snapshot === null ? [] : [
      ...undo ? [t("resetUndone")] : [],
      t(mode === "hard" && discarded.total > 0 ? "snapshotAndCopies" : "snapshot", snapshot),
    ],
    body: () => (
      <>
        <Commits title={t("nowAt")} of={{ items: to ? [to] : [] }} />
        <Commits title={t("dropped")} of={dropped} />
        <Paths title={t("discarded")} of={discarded} />
      </>
    ),
  };
};

/** What a push did to each ref, and the commits that it took off the remote. */
export const describePush: Describe<PushResult> = (value, t) => {
  const { remote, refs, upstreamSet, dropped, snapshot, message } = value;
  return {
    facts: [summarizeRefs(refs.items, t), upstreamSet && t("follows", upstreamSet)],
    states: [
      dropped.total && t("droppedCount", dropped.total),
      hasRejected(refs) && t("rejected"),
    ],
    notices: snapshotNotice(snapshot, t),
    body: refs.total > 0 && (() => (
      <>
        <Refs title={remote} of={refs} />
        <Commits title={t("dropped")} of={dropped} />
        <Text title={t("serverSaid")} text={message} />
      </>
    )),
  };
};

/** What changed on each remote. */
export const describeFetch: Describe<FetchResult> = ({ remotes, upstream, snapshot }, t) => {
  const refs = remotes.flatMap(({ refs }) => refs.items);
  const failed = remotes.filter(({ error }) => error).map(({ remote }) => remote);
  return {
    facts: [failed.length < remotes.length && summarizeRefs(refs, t), compareUpstream(upstream, t)],
    states: [
      failed.length && t("fetchFailed", joinFacts(failed, ", ")),
      hasRejected({ items: refs }) && t("rejected"),
    ],
    notices: snapshotNotice(snapshot, t),
    body: refs.length + failed.length > 0 &&
      (() =>
        remotes.flatMap(({ remote, refs, error }, index) => [
          <Refs key={index} title={remote} of={refs} />,
          error && <Text key={~index} title={remote} text={error.message} />,
        ])),
  };
};

function Refs(props: { title: string; of: Items<RefUpdate> }) {
  const { t } = usePage();
  return (
    <List {...props}>
      {({ name, kind, from, to, reason }) => (
        <>
          <span
            className="ht-kind"
            data-tone={kind === "new" ? "good" : /forced|rejected/.test(kind) ? "bad" : undefined}
          >
            {t(kind)}
          </span>
          <code>{name}</code>
          <span className="ht-quiet">{joinFacts([move(from, to), reason])}</span>
        </>
      )}
    </List>
  );
}

function summarizeRefs(refs: RefUpdate[], t: Translate): string {
  const changed = refs.filter(({ kind }) => kind !== "up-to-date");
  const named = changed.slice(0, MAX_REFS).map(({ name, kind }) => joinFacts([name, t(kind)], " "));
  const others = changed.length > MAX_REFS && t("more", changed.length - MAX_REFS);
  return joinFacts([...named, others], ", ") || t("up-to-date");
}

function hasRejected({ items }: Items<RefUpdate>): boolean {
  return items.some(({ kind }) => kind === "rejected");
}

function move(...hashes: (string | null | undefined)[]): string {
  return hashes.filter(Boolean).map((hash) => hash!.slice(0, 7)).join(" → ");
}
