/**
 * The frame of every card: a summary line that expands.
 *
 * @module
 */
import { Component, type ReactNode, useState } from "react";
import type { Call } from "../host/cards.tsx";
import { DisclosureRow, icon, StateDot } from "../host/primitives.ts";
import type { MessageKey, Translate } from "../messages.ts";
import { PageContext, usePage } from "../page.ts";
import { Arguments } from "./arguments.ts";
import { describeOutcome, stateOf } from "./outcome.ts";
import { joinFacts, Section, Text } from "./parts.tsx";
import { Summary } from "./summary.tsx";
import { type Tool, TOOLS } from "./tools.ts";
import type { View } from "./view.ts";

/** A call of one of our tools. */
export function Card({ call }: { call: Call }): ReactNode {
  const page = usePage();
  const { t } = page;
  const [isOpen, setOpen] = useState(false);
  const name = call.tool as MessageKey;
  const tool = TOOLS[name]!;
  const args = new Arguments(call.args);
  const view = describeValue(tool, call, t, args) ??
    describeOutcome(call, tool.writes?.(args) ?? false, t);
  const state = stateOf(call);
  const Icon = icon(tool.icon);
  // Git names files from the folder that it was asked about.
  const openFile = (path: string, line?: number) =>
    page.openFile(joinFacts([!isAbsolute(path) && args.text("repo"), path], "/"), line);
  const text = <Transcript call={call} />;
  return (
    <div className="ht-card" data-handtools-card={name} data-state={state}>
      <DisclosureRow
        icon={state === "done" || state === "running"
          ? <Icon size={14} />
          : <StateDot state={state === "failed" ? "error" : "warning"} />}
        title={t(tool.title?.(args) ?? name)}
        open={isOpen}
        onToggle={() => setOpen(!isOpen)}
        expandable
        expandOnRowClick
        keepContentWhenOpen
        rowClassName="ht-summary"
        collapsedContent={<Summary call={call} tool={tool} args={args} view={view} />}
      >
        <div className="ht-body">
          <div className="ht-scroll" tabIndex={0} role="group" aria-label={t("details")}>
            <PageContext.Provider value={{ ...page, openFile }}>
              {view.body
                ? (
                  <Fallback to={text}>
                    <Body draw={view.body} />
                  </Fallback>
                )
                : text}
            </PageContext.Provider>
          </div>
          {view.body && view.notices?.map((notice, index) => <p key={index}>{notice}</p>)}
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

/** What the tool's value says, unless there is none or it is malformed. */
function describeValue(
  tool: Tool,
  { data }: Call,
  t: Translate,
  args: Arguments,
): View | undefined {
  if (!data) return undefined;
  try {
    const view = tool.describe(data as never, t, args);
    const { path, excerpt, facts, states = [], notices = [], counts } = view;
    // This throws now on what React could not draw later.
    for (const texts of [[path, excerpt], facts, states, notices]) joinFacts(texts);
    const isCount = (count: unknown) => count === null || Number.isFinite(count);
    return !counts || [counts.added, counts.removed].every(isCount) ? view : undefined;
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

function isAbsolute(path: string): boolean {
  return /^([a-z]:)?[/\\]/i.test(path);
}
