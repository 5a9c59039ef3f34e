import type { LspAnswer, LspResult } from "../../../tools/hashline/lsp/values.ts";
import type { Translate } from "../messages.ts";
import { countProblems, describeChange, showProblems } from "./change.tsx";
import { Files, List, Text } from "./parts.tsx";
import { describePage, showHits } from "./search.tsx";
import { countNotices, type Describe } from "./view.ts";

/** A language server's answer, or the change that it made. */
export const describeLsp: Describe<LspResult> = (value, t, args) => {
  if (value.kind === "change") {
    const change = describeChange(value, t, args);
    // The subject has the new name, so the old one belongs beside it.
    return value.operation === "rename_file" && change.path === ""
      ? { ...change, path: undefined }
      : change;
  }
  const { files, problems, text = "", actions = [], notices } = value;
  const notes = value.operation === "diagnostics" ? "problems" : "places";
  return {
    facts: [
      !text && summarize(value, t),
      describePage(value, value.totalLines, t, args),
      countNotices(notices, t),
    ],
    excerpt: text.split("\n").find((line) => !/^(```|\s*$)/.test(line)),
    states: [value.nextSkip !== undefined && t("moreFollow"), countProblems(value, t)],
    notices,
    body: [files, problems, text, actions].some(({ length }) => length > 0) && (() => (
      <>
        <Text title={t("result")} text={text} />
        <List title={t("actions")} of={{ items: actions }}>{(title) => title}</List>
        <Files
          files={[...files.map((file) => showHits(file, notes)), ...showProblems(problems, t)]}
        />
      </>
    )),
  };
};

function summarize({ checked, actions, totalLines, totalFiles }: LspAnswer, t: Translate): string {
  if (checked?.files === 0) return t("noneChecked");
  if (checked) {
    const { errors, warnings, files } = checked;
    return t("checked", t("errors", errors), t("warnings", warnings), t("files", files));
  }
  if (actions) return t("actionCount", actions.length);
  return totalLines === 0 ? t("nothing") : t("places", totalLines, t("files", totalFiles));
}
