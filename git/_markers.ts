import { Buffer } from "node:buffer";
import type { Call } from "./_call.ts";
import { type RawPath, showPath } from "./_paths.ts";
import { namePaths } from "./wording.ts";

const MAX_REPORT_BYTES = 1024 * 1024;

/**
 * Warns of conflict markers that a diff adds, which git stages and commits without a word.
 *
 * @param command A diff command and what it compares.
 * @param matters Which files to speak of.
 */
export async function markerWarnings(
  call: Call,
  command: readonly string[],
  matters: (path: RawPath) => boolean = () => true,
): Promise<string[]> {
  const chunks: Buffer[] = [];
  let size = 0;
  // The check exits with 2 when it finds something.
  await call.attempt([...command, "--check", "--no-color", "--no-ext-diff", "--no-relative"], {
    config: ["core.whitespace=-trailing-space,-space-before-tab"],
    consume: (chunk) => chunks.push(chunk) > 0 && (size += chunk.length) < MAX_REPORT_BYTES,
  });
  const lines = new Map<RawPath, string[]>();
  const report = Buffer.concat(chunks).toString("latin1");
  for (const [, path, line] of report.matchAll(/^(.*):(\d+): leftover conflict marker$/gm)) {
    if (!lines.has(path!)) lines.set(path!, []);
    lines.get(path!)!.push(line!);
  }
  const places = [...lines].filter(([path]) => matters(path))
    .map(([path, [first]]) => `${showPath(call.location, path)}:${first}`);
  return places.length > 0 ? [`Conflict markers remain at ${namePaths(places)}.`] : [];
}
