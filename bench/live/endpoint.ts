/**
 * A model behind a Chat Completions endpoint, as the player of a session.
 *
 * @module
 */
import { setTimeout as sleep } from "node:timers/promises";
import type { Reply, RequestBody } from "../../tests/driver/mod.ts";
import type { Player } from "../session/session.ts";

const ATTEMPTS = 4;
const FIRST_RETRY_MS = 1000;
const REQUEST_TIMEOUT_MS = 10 * 60_000;

/** Where the model is, and how long it may go on. */
export interface Endpoint {
  /** What comes before `/chat/completions`. */
  url: string;
  key: string;
  /** Defaults to the model that DSH asks for. */
  model?: string;
  /** After this many messages, a session is stopped and judged as it stands. */
  maxMessages: number;
}

/** Makes the player of one session. It passes on each of DSH's requests, but does not stream. */
export function playFromEndpoint(endpoint: Endpoint): Player {
  let messages = 0;
  return async (request) => {
    if (messages === endpoint.maxMessages) return { stopped: `stopped at ${messages} messages` };
    messages++;
    return await ask(endpoint, request);
  };
}

/** @throws If the endpoint refuses the request, or stays busy. */
async function ask({ url, key, model }: Endpoint, request: RequestBody): Promise<Reply> {
  const body = { ...request, ...model && { model }, stream: false, stream_options: undefined };
  for (let attempt = 1;; attempt++) {
    const response = await fetch(`${url.replace(/\/+$/, "")}/chat/completions`, {
      method: "POST",
      headers: { "authorization": `Bearer ${key}`, "content-type": "application/json" },
      body: JSON.stringify(body),
      redirect: "error",
      signal: AbortSignal.timeout(REQUEST_TIMEOUT_MS),
    });
    const text = await response.text();
    const message = response.ok && JSON.parse(text).choices?.[0]?.message;
    if (message) {
      return {
        content: message.content ?? undefined,
        reasoning_content: message.reasoning_content ?? undefined,
        tool_calls: message.tool_calls ?? undefined,
      };
    }
    const isBusy = response.status === 429 || response.status >= 500;
    if (!isBusy || attempt === ATTEMPTS) {
      const answer = text.replaceAll(key, "***").slice(0, 500);
      throw new Error(`${url} answered ${response.status}: ${answer}`);
    }
    await sleep(FIRST_RETRY_MS * 4 ** (attempt - 1));
  }
}
