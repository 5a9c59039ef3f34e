/**
 * What each known client passes on to its model. It cuts a longer result without telling the server.
 *
 * @module
 */

/** The most that one result may hold. */
export interface Limit {
  bytes: number;
  lines?: number;
}

/** Codex allows this for a model that it does not know, which is the least of any client. */
const CAREFUL: Limit = { bytes: 10_000 };

/** By the name that a client gives itself. */
const LIMITS: [name: RegExp, limit: Limit][] = [
  [/^gemini-cli/, { bytes: 39_000 }],
  [/^opencode/, { bytes: 50_000, lines: 2000 }],
  // It counts 25,000 tokens, and a token of dense text can be a single byte.
  [/^claude-code/, { bytes: 25_000 }],
  [/^dsh-mcp-client$/, { bytes: 50_000 }],
];

/** A client's limit, or a careful one if it is unknown. */
export function limitOf(client = ""): Limit {
  return LIMITS.find(([name]) => name.test(client))?.[1] ?? CAREFUL;
}
