/** Reads the configuration of remotes. */
import { GitError } from "../git_error.ts";
import type { Call } from "../process/call.ts";
import { secretsOf } from "../redact.ts";

export interface RemoteConfig {
  /** The names of the remotes. */
  remotes: string[];
  /** Every value of a key. Its section and name are lower case. */
  all(key: string): string[];
  /** The value that wins. */
  get(key: string): string | undefined;
}

/** Reads the configuration, and tells the call which secrets it holds. */
export async function readRemoteConfig(call: Call): Promise<RemoteConfig> {
  const values = new Map<string, string[]>();
  const remotes = new Set<string>();
  for (const record of (await call.run(["config", "--list", "-z"])).toString().split("\0")) {
    const [, key = "", value = "true"] = /^([^\n]*)(?:\n(.*))?$/s.exec(record)!;
    if (!values.has(key)) values.set(key, []);
    values.get(key)!.push(value);
    const remote = /^remote\.(.+)\.(?:push)?url$/.exec(key)?.[1];
    if (remote !== undefined) remotes.add(remote);
    call.secrets.push(...secretsOf(key), ...secretsOf(value));
    const header = key.endsWith(".extraheader") ? /(?<!\S)\S{8,}$/.exec(value) : null;
    if (header) call.secrets.push(header[0]);
  }
  return {
    remotes: [...remotes],
    all: (key) => values.get(key) ?? [],
    get: (key) => values.get(key)?.at(-1),
  };
}

/**
 * The remote that was asked for, or else the first preferred one that exists.
 * A URL is never accepted: it could name a helper program, or hold a password.
 */
export function chooseRemote(
  { remotes }: RemoteConfig,
  asked: string | undefined,
  preferred: readonly (string | undefined)[],
): string {
  const usable = remotes.filter((name) => !name.startsWith("-"));
  const choices = asked ? [asked] : [...preferred, "origin", usable.length === 1 ? usable[0] : ""];
  const remote = choices.find((name) => name !== undefined && usable.includes(name));
  if (remote !== undefined) return remote;
  const message = usable.length === 0
    ? "This repository has no remote. Ask the user which one to add."
    : `${asked ? "No remote has that name" : "No remote is the default"}. Set \`remote\` to one ` +
      `of: ${usable.slice(0, 50).join(", ")}.`;
  throw new GitError("E_GIT_NO_REMOTE", message);
}
