/** Reads commits. */
import type { Call } from "../process/call.ts";
import { Buffer } from "node:buffer";
import { redact } from "../redact.ts";
import type { Bounded, Commit } from "../types.ts";

const MAX_FIELD_CHARS = 300;

/** The start of a `git log` that prints what {@linkcode parseCommits} reads, whatever is configured. */
export const LOG: readonly string[] = [
  "log",
  "-z",
  "--no-show-signature",
  "--no-color",
  "--no-decorate",
  "--encoding=UTF-8",
  "--format=%H%n%h%n%aN%n%aI%n%s",
];

function clip(text: string): string {
  if (text.length <= MAX_FIELD_CHARS) return text;
  return `${[...text.slice(0, MAX_FIELD_CHARS + 1)].slice(0, -1).join("")}…`;
}

export function parseCommits(output: string): Commit[] {
  return output.split("\0").filter(Boolean).map((record) => {
    const [hash = "", shortHash = "", author = "", date = "", subject = ""] = record.split("\n");
    return { hash, shortHash, author: clip(author), date, subject: clip(redact(subject)) };
  });
}

export function noCommits(): Bounded<Commit> {
  return { items: [], total: 0, truncated: false };
}

export async function readCommit(call: Call, hash: string): Promise<Commit> {
  return parseCommits((await call.run([...LOG, "-1", hash, "--"])).toString())[0]!;
}

/** A commit's message after its subject. Past `maxBytes` it is cut, and says so. */
export async function readBody(call: Call, hash: string, maxBytes: number): Promise<string> {
  const output = await call.run([...LOG, "--format=%b", "-1", hash, "--"]);
  const body = Buffer.from(redact(output.toString().slice(0, -1)).trimEnd());
  if (body.length <= maxBytes) return body.toString();
  // A character that the cut split is left out.
  const start = new TextDecoder().decode(body.subarray(0, maxBytes), { stream: true });
  return `${start}\n[message cut: ${body.length - Buffer.byteLength(start)} more bytes]`;
}

/** The commits that `tip` has and none of `others` has. Those may have been collected as garbage. */
export async function commitsOnlyIn(
  call: Call,
  tip: string | null,
  others: readonly (string | null)[],
): Promise<Bounded<Commit>> {
  if (tip === null || others.includes(tip)) return noCommits();
  const input = [tip, ...others.filter(Boolean).map((hash) => `^${hash}`), ""].join("\n");
  const { maxEntries } = call.limits;
  const output = await call.run([...LOG, `-${maxEntries + 1}`, "--ignore-missing", "--stdin"], {
    input,
  });
  const commits = call.bound(
    parseCommits(output.toString()),
    ({ shortHash, subject, author }) => shortHash + subject + author,
  );
  if (commits.total <= maxEntries) return commits;
  const [total] = await call.lines(["rev-list", "--count", "--ignore-missing", "--stdin"], {
    input,
  });
  return { ...commits, total: Number(total) };
}
