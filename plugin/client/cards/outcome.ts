/**
 * What a card can say of a call that has no value. The host keeps only an error's code and text.
 *
 * @module
 */
import type { Call } from "../host/cards.tsx";
import type { Translate } from "../messages.ts";
import type { View } from "./view.ts";

/** Our codes for something that went wrong. Every other one is a request that was turned down. */
const FAULT =
  /_(FAILED|PARTIAL_WRITE|STATE|HOST|TIMEOUT|CRASHED|NETWORK|AUTH|SIGNING|MISSING|PARSER|GRAMMAR)$/;
/** How `git_commit` opens an error that came after its commit. */
const COMMITTED = /^Error: \[\w+\] The call [\w ]+, but the commit was made/;
/** The line above the first row of a file in a refusal. */
const FILE_HEADING = /^(?!\w+(?::\d+)?\||\w+:\d+\W|\s|Error: )(.+)\n\w+(?::\d+\W|\|)/gm;

/** How far a call has come, or how it ended. */
export type State = "running" | "done" | "stopped" | "refused" | "failed";

/** Tells a refusal from a failure. */
export function stateOf({ state, code = "" }: Call): State {
  if (state !== "error") return state;
  return code.startsWith("E_") && !FAULT.test(code) ? "refused" : "failed";
}

/** The cause of an error, and what the call may have done all the same. */
export function describeOutcome(call: Call, writes: boolean, t: Translate): View {
  return {
    facts: [],
    excerpt: call.state === "error" ? causeOf(call.text) : undefined,
    states: [
      COMMITTED.test(call.text) && t("committed"),
      writes && call.isOutcomeUnknown && t("outcomeUnknown"),
    ],
  };
}

/** The files whose rows a refusal shows. An edit by anchors need not name any itself. */
export function filesInRefusal({ state, text }: Call): string[] {
  return state === "error" ? [...text.matchAll(FILE_HEADING)].map(([, path]) => path) : [];
}

/** An error's first line, or all of them if that only opens a list. */
function causeOf(text: string): string {
  const lines = text.replace(/^Error: (\[\w+\] )?/, "").split("\n");
  return lines[0].endsWith(":") ? `${lines[0]} ${lines.slice(1).join("; ")}` : lines[0];
}
