import type { Diff } from "../../../tools/git/values.ts";
import { diffLines } from "../code/line.ts";
import { parsePatch } from "../code/patch.ts";
import type { Translate } from "../messages.ts";
import { Changes, Paths } from "./git_parts.tsx";
import { Files, type ShownFile } from "./parts.tsx";
import type { Describe } from "./view.ts";

/** A page of a diff: its patch, then the changed files that are not on this page. */
export const describeDiff: Describe<Diff> = (value, t) => {
  const { files, compared, next, untracked } = value;
  return {
    counts: value,
    facts: [
      files.total === 0 ? t("noChange") : t("files", files.total),
      compared === "staged" && t("staged"),
      next !== null && t("moreFollow"),
    ],
    body: Boolean(files.total || untracked?.total) && (() => {
      const patched = showPatch(value, t);
      const paths = new Set(patched.map(({ path }) => path));
      const items = files.items.filter(({ path }) => !paths.has(path));
      const total = files.total - (value.patch ? paths.size : value.skip);
      return (
        <>
          <Files files={patched} />
          <Changes title={t(value.patch ? "otherPages" : "changes")} of={{ items, total }} />
          {untracked && <Paths title={t("untracked")} of={untracked} />}
        </>
      );
    }),
  };
};

function showPatch({ patch, continues, files }: Diff, t: Translate): ShownFile[] {
  return parsePatch(patch, continues).map(({ path, hunks, remarks }) => {
    const file = files.items.find((file) => file.path === path);
    return {
      path,
      lines: diffLines(hunks),
      counts: file,
      remarks: [
        file && file.kind !== "modified" && t(file.kind),
        file?.oldPath && t("from", file.oldPath),
        file?.added === null && t("binary"),
        path === continues && t("continued"),
        ...remarks,
      ],
    };
  });
}
