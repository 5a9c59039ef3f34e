const CODES = ["ENOSPC", "EDQUOT", "EFBIG"];
/** Deno's `writeSync` throws the system's words for those, without a code. */
const WORDS = /^(No space left|Dis[ck] quota exceeded|File too large|There is not enough space)/;

/** Whether a write failed for want of room: on the disk, in a quota, or under a file size limit. */
export function isDiskFull(error: unknown): boolean {
  if (!(error instanceof Error)) return false;
  return CODES.includes((error as NodeJS.ErrnoException).code ?? "") || WORDS.test(error.message);
}
