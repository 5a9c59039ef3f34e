import { isFailure } from "../../tests/driver/mod.ts";
import { type Exchange, formatReply } from "./exchange.ts";

/** The price of a token, where one of new input costs 1. */
const PRICE = { held: 0.1, fresh: 1, written: 4 };

/** What a session cost. All but the first three are in tokens. */
export interface Bill {
  /** Messages of the model that held calls. */
  messages: number;
  calls: number;
  failedCalls: number;
  /** Calls and words of the model. */
  written: number;
  /** Results, and whatever else the host added after the user's request. */
  results: number;
  /** The first request's system prompt and schemas. */
  prompt: number;
  /** The priced sum over all requests. */
  total: number;
}

/**
 * Prices a session as a provider with a prefix cache does. Input that an earlier request held costs
 * a tenth, as does the first prompt; the model's own last message is new input to the next request.
 *
 * With a prompt of 1,000 tokens, a task of 50, one call of 20, its result of 300 and an answer of
 * 5, the first request costs 100 + 50 + 80 and the second 105 + 320 + 20.
 */
export function billOf(exchanges: readonly Exchange[], count: (text: string) => number): Bill {
  const bill = {
    messages: 0,
    calls: 0,
    failedCalls: 0,
    written: 0,
    results: 0,
    prompt: 0,
    total: 0,
  };
  let promptTokens = 0;
  /** The tokens of each message in the request. */
  let history: number[] = [];
  for (const [index, { prompt, kept, added, reply }] of exchanges.entries()) {
    if (prompt) promptTokens = count(prompt.system) + count(JSON.stringify(prompt.tools));
    const addedTokens = added.map((message) => count(formatReply(message)));
    history = [...history.slice(0, kept), ...addedTokens];
    const input = promptTokens + sum(history);
    // A prompt that changes on the way leaves no prefix to reuse.
    const held = prompt && index > 0 ? 0 : input - sum(addedTokens);
    const written = count(formatReply(reply));
    bill.total += PRICE.held * held + PRICE.fresh * (input - held) + PRICE.written * written;

    bill.written += written;
    bill.calls += reply.tool_calls?.length ?? 0;
    if (reply.tool_calls?.length) bill.messages++;
    if (index === 0) {
      bill.prompt = promptTokens;
      continue;
    }
    const firstResult = added.findLastIndex(({ role }) => role === "assistant") + 1;
    bill.results += sum(addedTokens.slice(firstResult));
    bill.failedCalls += added.slice(firstResult).filter(({ content }) => isFailure(content)).length;
  }
  return { ...bill, total: Math.round(bill.total) };
}

function sum(values: readonly number[]): number {
  return values.reduce((total, value) => total + value, 0);
}
