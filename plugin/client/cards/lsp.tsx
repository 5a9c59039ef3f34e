import type { LspAnswer, LspResult } from "../../../tools/hashline/lsp/values.ts";
import type { Translate } from "../messages.ts";
import { countProblems, describeChange, showProblems } from "./change.tsx";
import { Files, List, Text } from "./parts.tsx";
import { showHits } from "./search.tsx";
import type { Describe } from "./view.ts";

/** A language server's answer, or the change that it made. */
export const describeLsp: Describe<LspResult> = (value, t) => {
  if (value.kind === "change") return describeChange(value, t);
  const { files, problems, text = "", actions = [], notices } = value;
  return {
    facts: [summarize(value, t)],
    warning: countProblems(problems, t),
    notices,
    body: [files, problems, text, actions].some(({ length }) => length > 0) && (() => (
      <>
        <Text title={t("result")} text={text} />
        <List title={t("actions")} of={{ items: actions }}>{(title) => title}</List>
        <Files files={[...files.map(showHits), ...showProblems(problems, t)]} />
      </>
    )),
  };
};

function summarize({ checked, actions, text, totalLines, totalFiles }: LspAnswer, t: Translate) {
  if (checked) {
    const { errors, warnings, files } = checked;
    return t("checked", t("errors", errors), t("warnings", warnings), t("files", files));
  }
  if (actions) return t("actionCount", actions.length);
  if (text) return text.split("\n").find((line) => !/^(```|\s*$)/.test(line));
  return totalLines === 0 ? t("nothing") : t("places", totalLines, t("files", totalFiles));
}
