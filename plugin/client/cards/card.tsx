/**
 * The frame of every card: a summary line that expands.
 *
 * @module
 */
import { Component, type ReactNode, useState } from "react";
import type { Call } from "../host/cards.tsx";
import { DisclosureRow, icon, StateDot } from "../host/primitives.ts";
import type { Translate } from "../messages.ts";
import { PageContext, usePage } from "../page.ts";
import { FileLink, joinFacts, LineCounts, Section, Text } from "./parts.tsx";
import { type Tool, TOOLS } from "./tools.ts";
import type { View } from "./view.ts";

/** Our codes for something that went wrong. Every other one is a request that was turned down. */
const FAULT =
  /_(FAILED|PARTIAL_WRITE|STATE|HOST|TIMEOUT|CRASHED|NETWORK|AUTH|SIGNING|MISSING|PARSER|GRAMMAR)$/;
/** Characters of a summary's part, which is more than any window has room for. */
const MAX_SUMMARY = 300;

/** A call of one of our tools. */
export function Card({ call }: { call: Call }): ReactNode {
  const page = usePage();
  const { t } = page;
  const [isOpen, setOpen] = useState(false);
  const tool = TOOLS[call.tool as keyof typeof TOOLS] as Tool<unknown>;
  const view = describe(tool, call, t);
  const state = stateOf(call);
  const Icon = icon(tool.icon);
  const given = (key: string) => typeof call.args[key] === "string" ? call.args[key] as string : "";
  const subject = firstLine(tool.subject.map(given).filter(Boolean).join(" "));
  const path = view?.path ?? given("file_path");
  const outcome = state === "refused" || state === "failed"
    ? causeOf(call.text)
    : view?.summary.slice(0, MAX_SUMMARY);
  // Git names files from the folder that it was asked about.
  const openFile = (path: string, line?: number) =>
    page.openFile(given("repo") && !isAbsolute(path) ? `${given("repo")}/${path}` : path, line);
  const text = <Transcript call={call} />;
  return (
    <div className="ht-card" data-handtools-card={call.tool} data-state={state}>
      <DisclosureRow
        icon={state === "done" || state === "running"
          ? <Icon size={14} />
          : <StateDot state={state === "failed" ? "error" : "warning"} />}
        title={t(call.tool as keyof typeof TOOLS)}
        open={isOpen}
        onToggle={() => setOpen(!isOpen)}
        expandable
        expandOnRowClick
        keepContentWhenOpen
        rowClassName="ht-summary"
        collapsedContent={
          <>
            {subject && <span className="ht-subject">{subject}</span>}
            {path && <FileLink path={path} />}
            {view?.counts && <LineCounts {...view.counts} />}
            {state !== "done" && <span className="ht-state">{t(state)}</span>}
            {outcome && <span className="ht-quiet">{outcome}</span>}
            {view?.warning ? <span className="ht-state ht-warning">{view.warning}</span> : null}
          </>
        }
      >
        <div className="ht-body">
          <div className="ht-scroll" tabIndex={0} role="group" aria-label={t("details")}>
            <PageContext.Provider value={{ ...page, openFile }}>
              {view?.body
                ? (
                  <Fallback to={text}>
                    <Body draw={view.body} />
                  </Fallback>
                )
                : text}
            </PageContext.Provider>
          </div>
          {view?.body && view.notices?.map((notice, index) => <p key={index}>{notice}</p>)}
        </div>
        {call.inspect && (
          <button type="button" className="ht-inspect" onClick={call.inspect}>
            {t("inspect")}
          </button>
        )}
      </DisclosureRow>
    </div>
  );
}

function stateOf({ state, code = "" }: Call) {
  if (state !== "error") return state;
  return code.startsWith("E_") && !FAULT.test(code) ? "refused" : "failed";
}

/** What the tool's value says, unless there is none or it is malformed. */
function describe(tool: Tool<unknown>, { data }: Call, t: Translate) {
  if (!data) return undefined;
  try {
    const view: View = tool.describe(data, t);
    joinFacts([view.path, view.warning, ...view.notices ?? []]);
    const isCount = (count: unknown) => count === null || typeof count === "number";
    if (view.counts && ![view.counts.added, view.counts.removed].every(isCount)) return undefined;
    return { ...view, summary: joinFacts(view.facts) };
  } catch {
    return undefined;
  }
}

function Body({ draw }: { draw(): ReactNode }) {
  return draw();
}

/** Shows `to` if malformed data makes its children throw. */
class Fallback extends Component<{ to: ReactNode; children: ReactNode }> {
  override state = { hasFailed: false };

  static getDerivedStateFromError() {
    return { hasFailed: true };
  }

  override render() {
    return this.state.hasFailed ? this.props.to : this.props.children;
  }
}

/** What the model read and what it sent, as they are. */
function Transcript({ call: { args, text } }: { call: Call }) {
  const { t } = usePage();
  const given = Object.entries(args);
  return (
    <>
      <Text title={t("result")} text={text} />
      {(given.length > 0 || !text) && (
        <Section title={t("arguments")}>
          <dl>
            {given.flatMap(([key, value]) => [
              <dt key={`${key}:`}>{key}</dt>,
              <dd key={`${key}=`}>
                {typeof value === "string" ? value : JSON.stringify(value, null, 2)}
              </dd>,
            ])}
          </dl>
        </Section>
      )}
    </>
  );
}

/** An error's first line, or all of them if that only opens a list. */
function causeOf(text: string): string {
  const message = text.replace(/^Error: (\[\w+\] )?/, "").slice(0, MAX_SUMMARY);
  return firstLine(message).endsWith(":")
    ? message.replace(/:?\n/g, (end) => end[1] ? ": " : "; ")
    : firstLine(message);
}

function firstLine(text: string): string {
  return text.slice(0, MAX_SUMMARY).split("\n")[0];
}

function isAbsolute(path: string): boolean {
  return /^([a-z]:)?[/\\]/i.test(path);
}
