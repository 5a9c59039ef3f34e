/**
 * Keeps a batch from overwriting a change that was made after it was planned.
 *
 * A batch is planned without a lock, as only its plan says which files it needs. It then takes their
 * lock and checks them. If one has changed, it is planned again with the lock held, so that another
 * of our processes cannot get in between a second time.
 *
 * @module
 */

import { type Call, openDocument } from "../../call.ts";
import { Refusal } from "../../errors.ts";
import type { FileTarget } from "../../files.ts";
import type { Document } from "../../text/document.ts";

/** Times that a batch is planned again. Programs that take no lock can outrun every attempt. */
const RETRIES = 8;

/** A file changed between its validation and its write. Everything is as it was. */
export class Conflict extends Refusal {
  /** What the next attempt should hold from its start. */
  readonly paths: readonly string[];

  constructor({ path, displayPath }: FileTarget, paths: readonly string[] = [path]) {
    super(
      "E_STALE",
      `${displayPath} changed just now. Nothing was written. Send the request again.`,
    );
    this.paths = paths;
  }
}

/** Runs `attempt` until it meets no {@linkcode Conflict}. It must use the call that it is given. */
export async function retryOnConflict<T>(
  call: Call,
  attempt: (call: Call) => Promise<T>,
): Promise<T> {
  const held = new Set<string>();
  for (let retries = 0;; retries++) {
    try {
      if (held.size === 0) return await attempt(call);
      return await exclusive(call, [...held], () => attempt({ ...call, held }));
    } catch (error) {
      if (!(error instanceof Conflict) || retries === RETRIES) throw error;
      for (const path of error.paths) held.add(path);
    }
  }
}

/** Runs `work` while none of our processes can change these files. */
export function withFilesHeld<T>(
  call: Call,
  files: readonly FileTarget[],
  work: () => Promise<T>,
): Promise<T> {
  const paths = files.map(({ path }) => path);
  const { held } = call;
  if (!held) return exclusive(call, paths, work);
  // Waiting for more while holding some could deadlock, so the batch starts again with them all.
  const loose = files.find(({ path }) => !held.has(path));
  return loose ? Promise.reject(new Conflict(loose, paths)) : work();
}

/**
 * Whether a file still is as a document has it. The text is compared too, as a version can recur
 * when several writes fall within one tick of the file system's clock.
 */
export async function isUnchanged(call: Call, document: Document): Promise<boolean> {
  if (document.version === undefined) return !await call.files.stat(document);
  const { encoding, byteHash } = document.content;
  const now = await openDocument(call, document, Infinity, { encoding, certain: true })
    .catch(() => undefined);
  return now?.version === document.version && now.content.byteHash === byteHash;
}

function exclusive<T>(call: Call, paths: readonly string[], work: () => Promise<T>): Promise<T> {
  return call.files.exclusive ? call.files.exclusive(paths, work, call.signal) : work();
}
