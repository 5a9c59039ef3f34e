import type { ReactNode } from "react";
import type { Call } from "../host/cards.tsx";
import { usePage } from "../page.ts";
import type { Arguments } from "./arguments.ts";
import { filesInRefusal, stateOf } from "./outcome.ts";
import { FileLink, joinFacts, LineCounts } from "./parts.tsx";
import type { Tool } from "./tools.ts";
import type { View } from "./view.ts";

/** Characters of a summary's part, which is more than any window has room for. */
const MAX_CHARACTERS = 300;
/** Files named where the value does not say which one a call is about. */
const MAX_FILES = 2;
/** The end of a place such as `a.ts:10-40` or `a.ts#Cart`, which is no file to open. */
const PLACE = /#[^/\\]+$|:\d[\d:-]*$/;

/** What a card says beside its title. A state or a count is never cut: the row wraps instead. */
export function Summary(
  { call, tool, args, view }: { call: Call; tool: Tool; args: Arguments; view: View },
): ReactNode {
  const { t } = usePage();
  const state = stateOf(call);
  const parts = tool.subject?.map((part) =>
    typeof part === "string" ? args.text(part) : part(args, t)
  );
  const subject = firstLine(joinFacts(parts ?? [], " "));
  const named = view.path === undefined && tool.namesFiles
    ? [...new Set([...args.files(), ...filesInRefusal(call)])]
    : [];
  const files = view.path ? [view.path] : named;
  const others = files.length > MAX_FILES && t("moreFiles", files.length - MAX_FILES);
  const facts = joinFacts([others, ...view.facts]);
  const states = [state !== "done" && t(state), ...view.states ?? []].filter(Boolean);
  return (
    <>
      {subject && <span className="ht-subject" title={subject}>{subject}</span>}
      {files.slice(0, MAX_FILES).map((path) =>
        !view.path && PLACE.test(path)
          ? <span key={path} className="ht-subject" title={path}>{path}</span>
          : <FileLink key={path} path={path} />
      )}
      {view.counts && <LineCounts {...view.counts} />}
      {facts && <span className="ht-quiet">{facts}</span>}
      {states.map((text, index) => <span key={index} className="ht-state">{text}</span>)}
      {view.excerpt && <span className="ht-excerpt">{firstLine(view.excerpt)}</span>}
    </>
  );
}

function firstLine(text: string): string {
  const [line] = text.split("\n", 1);
  return line.length > MAX_CHARACTERS ? `${line.slice(0, MAX_CHARACTERS)}…` : line;
}
