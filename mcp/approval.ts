/**
 * Asks the user about a loss, by elicitation.
 *
 * The call ends with the question, and is made again with the answer: by the client in the 2026
 * protocol, and by the SDK in earlier ones. Nothing is held meanwhile.
 *
 * @module
 */
import { createHash } from "node:crypto";
import {
  type ClientCapabilities,
  inputRequired,
  type InputRequiredResult,
  type ServerContext,
} from "@modelcontextprotocol/server";
import type { GitContext } from "../tools/git/mod.ts";

/** Ends a call that needs the user's answer. */
export class Question extends Error {
  /** What to send in place of the call's result. */
  readonly result: InputRequiredResult;

  constructor(key: string, message: string) {
    super(message);
    const request = inputRequired.elicit({
      message,
      requestedSchema: { type: "object", properties: {} },
    });
    this.result = inputRequired({ inputRequests: { [key]: request } });
  }
}

/** Where a client cannot ask, `confirm` suffices, because a snapshot keeps what is discarded. */
export function approverOf(
  { mcpReq }: ServerContext,
  { elicitation }: ClientCapabilities = {},
): GitContext["approve"] {
  const canAsk = elicitation && (elicitation.form || !elicitation.url);
  return (loss, state) => {
    if (!canAsk) return Promise.resolve("unasked");
    // If the repository has changed since the question, the answer is under another key.
    const key = createHash("sha256").update(state).digest("hex");
    const answer = mcpReq.inputResponses?.[key] as { action?: string } | undefined;
    if (!answer) return Promise.reject(new Question(key, `${loss.summary}\nGo ahead?`));
    return Promise.resolve(answer.action === "accept");
  };
}
