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

/** The models that Codex 0.177 knows, for which it allows 10,000 tokens of four bytes. */
const CODEX_MODELS = [
  "gpt-5.5",
  ...["sol", "terra", "luna"].map((name) => `gpt-5.6-${name}`),
  ...["6-astra", "6-sol", "6-luna", "6.1-sol", "6.1-terra", "6.2-astra", "6.2-sol", "6.3-astra"]
    .map((name) => `gpt-${name}`),
];

/** By the name that a client gives itself. */
const LIMITS: [name: RegExp, limit: Limit][] = [
  [/^gemini-cli/, { bytes: 39_000 }],
  [/^opencode/, { bytes: 50_000, lines: 2000 }],
  // It counts 25,000 tokens, and a token of dense text can be a single byte.
  [/^claude-code/, { bytes: 25_000 }],
  [/^dsh-mcp-client$/, { bytes: 50_000 }],
];

/**
 * A client's limit, or a careful one if it is unknown.
 *
 * @param meta The `_meta` of the call.
 */
export function limitOf(client = "", meta: Record<string, unknown> = {}): Limit {
  const turn = meta["x-codex-turn-metadata"] as { model?: string } | undefined;
  if (CODEX_MODELS.includes(turn?.model ?? "")) return { bytes: 40_000 };
  return LIMITS.find(([name]) => name.test(client))?.[1] ?? CAREFUL;
}
