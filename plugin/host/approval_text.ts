/**
 * What the user reads when asked. The host joins its lines and shows the start, so the first
 * sentence holds all that a decision needs.
 *
 * @module
 */
import type { Context } from "@deepseek-ai/cordis";
import { reveal } from "../../support/reveal.ts";
import type { Loss } from "../../tools/git/values.ts";

/** The web UI's languages. */
export type Language = "en" | "zh";

/** A call that asks for a wider sandbox mode. */
export interface EscalationRequest {
  tool: string;
  mode: string;
  /** The files and folders that it is known to write. */
  paths: string[];
  /** Whether it may write others too, as an undo or a rename does. */
  hasOthers: boolean;
  /** The model's own words. */
  justification: string;
}

/** Paths named before the reason. The rest follow it. */
const FIRST_PATHS = 5;

const OPERATIONS_IN_CHINESE = {
  "merge": "合并",
  "rebase": "变基",
  "am": "应用补丁",
  "cherry-pick": "拣选",
  "revert": "还原",
  "bisect": "二分查找",
};

/** The host's settings service. DSH 0.1.7 removed `get`. */
interface SettingsService {
  get?(namespace: string): unknown;
  describe?(): { ns: string; value: unknown }[];
}

/** The language that the user chose in Settings. One that only the browser chose is not known here. */
export function languageOf(ctx: Context): Language {
  const settings: SettingsService | undefined = ctx.get("settings");
  const locale = settings?.get
    ? settings.get("locale")
    : settings?.describe?.().find(({ ns }) => ns === "locale")?.value;
  return Object(locale).preference === "zh" ? "zh" : "en";
}

/** Such as "edit asks for workspace-write to write /shop/a.ts. Its reason: …". */
export function describeEscalation(request: EscalationRequest, language: Language): string {
  const { tool, mode, hasOthers } = request;
  const paths = request.paths.map(reveal);
  const justification = reveal(request.justification.trim().replace(/\r?\n/g, " "));
  const [first, rest] = [paths.slice(0, FIRST_PATHS), paths.slice(FIRST_PATHS)];
  if (language === "zh") {
    const what = [
      ...first,
      rest.length > 0 && `另外 ${rest.length} 个文件`,
      hasOthers && (paths.length > 0 ? "可能还有其他文件" : "调用中未列出的文件"),
    ];
    return `${tool} 请求 ${mode} 权限，以写入 ${join(what, "、")}。\n理由：${justification}` +
      (rest.length > 0 ? `\n其余文件：${rest.join("、")}。` : "");
  }
  const what = [
    ...first,
    rest.length > 0 && `and ${rest.length} more`,
    hasOthers &&
    (paths.length > 0 ? "and perhaps other files" : "files that the call does not name"),
  ];
  return `${tool} asks for ${mode} to write ${join(what, ", ")}.\nIts reason: ${justification}` +
    (rest.length > 0 ? `\nThe rest: ${rest.join(", ")}.` : "");
}

/** What a git operation would discard. The library words it in English. */
export function describeLoss(loss: Loss, language: Language): string {
  if (language === "en") return loss.summary;
  const { files, commits, untracked } = loss;
  const list = (items: string[], total: number, separator: string) =>
    join([...items, total > items.length && `另有 ${total - items.length} 个`], separator);
  const subjects = commits.items.map(({ shortHash, subject, author }) =>
    `${shortHash} ${subject}（${author}）`
  );
  const lines = [
    `在 ${loss.repository} 中，${gistInChinese(loss)}`,
    untracked > 0 && `其中 ${untracked} 个文件未被 git 跟踪（或已被忽略），只有撤销才能恢复。`,
    loss.autostash && "合并时搁置的改动会存入 `git stash list`。",
    files.total > 0 && `${files.total} 个文件：${list(files.items, files.total, "、")}。`,
    commits.total > 0 && `${commits.total} 个提交：${list(subjects, commits.total, "；")}。`,
  ];
  return join(lines.map((line) => line && reveal(line)), "\n");
}

function gistInChinese(loss: Loss): string {
  const { action, target, commits, files, operation } = loss;
  const branch = loss.branch ?? "HEAD";
  const remote = loss.remoteBranches.join("、");
  const discards = `会丢弃 ${commits.total} 个提交，以及 ${files.total} 个文件中未提交的改动` +
    (operation ? `，并结束进行中的${OPERATIONS_IN_CHINESE[operation]}` : "");
  switch (action) {
    case "hard-reset":
      return `将 ${branch} 硬重置到 ${target} ${discards}。此操作可以撤销。`;
    case "undo-reset":
      return `撤销 ${branch} 的重置${discards}。这些是重置之后的工作，再撤销一次即可找回。`;
    case "amend-pushed":
      return `修补会取代已在 ${remote} 上的 1 个提交，因此下次须强制推送。`;
    case "force-push":
      return commits.total === 0
        ? `强制推送到 ${remote} 不会丢弃提交，普通推送即可。`
        : `强制推送会从 ${remote} 丢弃 ${commits.total} 个提交。`;
  }
}

function join(parts: (string | false)[], separator: string): string {
  return parts.filter(Boolean).join(separator);
}
