/**
 * The cards of the git tools that only look.
 *
 * @module
 */
import type { BranchList, Log, RepositoryInfo, Status } from "../../../tools/git/values.ts";
import { Changes, Commits, compareUpstream, nameHead, Paths } from "./git_parts.tsx";
import { FileLink, joinFacts, List, Section } from "./parts.tsx";
import type { Describe } from "./view.ts";

/** Where the repository is, and its remotes. */
export const describeRepo: Describe<RepositoryInfo> = (value, t) => {
  const traits = (["bare", "shallow", "linkedWorktree"] as const).map((key) =>
    value[key] && t(key)
  );
  return {
    facts: [
      nameHead(value.branch, value.head, t),
      ...traits,
      t("remoteCount", value.remotes.total),
    ],
    body: () => (
      <>
        <Section
          title={
            <>
              <FileLink path={value.root} />
              <span className="ht-quiet">git {value.gitVersion}</span>
            </>
          }
        />
        <List title={t("remotes")} of={value.remotes}>
          {({ name, url, pushUrls }) => (
            <>
              <code>{name}</code>
              <span className="ht-quiet">{joinFacts([url, ...pushUrls], " ↑ ")}</span>
            </>
          )}
        </List>
      </>
    ),
  };
};

/** The working tree and the index, in groups. */
export const describeStatus: Describe<Status> = (value, t) => {
  const { branch, head, upstream, operation, conflicted } = value;
  const groups = (["staged", "unstaged", "untracked"] as const)
    .map((group) => value[group].total && t(`${group}Count`, value[group].total));
  const isClean = !groups.some(Boolean) && conflicted.total === 0;
  return {
    facts: [
      nameHead(branch, head, t),
      isClean && t("clean"),
      ...groups,
      compareUpstream(upstream, t),
    ],
    states: [
      operation && t("inProgress", t(`git.${operation}`)),
      conflicted.total && t("conflictCount", conflicted.total),
    ],
    body: !isClean && (() => (
      <>
        <List title={t("conflicts")} of={conflicted}>
          {({ path, kind }) => (
            <>
              <FileLink path={path} />
              <span data-tone="bad">{t(kind)}</span>
            </>
          )}
        </List>
        <Changes title={t("staged")} of={value.staged} />
        <Changes title={t("unstaged")} of={value.unstaged} />
        <Paths title={t("untracked")} of={value.untracked} />
      </>
    )),
  };
};

/** A page of history. */
export const describeLog: Describe<Log> = (
  { commits, next, shallow, renamesUnknown },
  t,
  args,
) => ({
  facts: [
    t("commitCount", commits.length),
    args.integer("skip") && t("continued"),
    shallow && t("shallow"),
  ],
  states: [next !== null && t("moreFollow"), renamesUnknown && t("renamesUnknown")],
  body: commits.length > 0 && (() => <Commits title={t("commits")} of={{ items: commits }} />),
});

/** The branches, and how each stands to its upstream. */
export const describeBranches: Describe<BranchList> = ({ branches, detached }, t) => ({
  facts: [
    detached ? nameHead(null, detached, t) : branches.items.find(({ current }) => current)?.name,
    t("branchCount", branches.total),
  ],
  body: branches.total > 0 && (() => (
    <List title={t("branches")} of={branches}>
      {({ name, current, hash, upstream }) => (
        <>
          <code className="ht-hash">{hash?.slice(0, 7)}</code>
          <code>{name}</code>
          {current && <span data-tone="good">{t("current")}</span>}
          <span className="ht-quiet">{compareUpstream(upstream, t)}</span>
        </>
      )}
    </List>
  )),
});
