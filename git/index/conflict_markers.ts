import { Buffer } from "node:buffer";
import { readFileSync } from "node:fs";
import { diskPath, type RawPath, showPath, statPath } from "../paths.ts";
import type { Call } from "../process/call.ts";
import { namePaths } from "../wording.ts";

const MAX_REPORT_BYTES = 1024 * 1024;
const MAX_PROSE_BYTES = 16 * 1024 * 1024;
/** Up to this much, reading files is quicker than starting git. */
const GLANCE = { files: 50, bytes: 4 * 1024 * 1024 };

/** False if a glance at these working-tree files shows that none has a marker. */
export function mayHoldMarkers({ location }: Call, paths: readonly RawPath[]): boolean {
  let bytes = 0;
  try {
    return paths.length > GLANCE.files || paths.some((path) => {
      const stats = statPath(location, path);
      if (!stats?.isFile()) return false;
      return (bytes += stats.size) > GLANCE.bytes ||
        /^([<=>|])\1{6}/m.test(readFileSync(diskPath(location, path), "latin1"));
    });
  } catch {
    return true;
  }
}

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
  const places = [...lines].filter(([path, at]) => matters(path) && !onlyUnderlines(call, path, at))
    .map(([path, [first]]) => `${showPath(call.location, path)}:${first}`);
  return places.length > 0 ? [`Conflict markers remain at ${namePaths(places)}.`] : [];
}

/** In prose, git takes the underline of a seven-letter heading for a marker. */
function onlyUnderlines({ location }: Call, path: RawPath, numbers: string[]): boolean {
  const stats = /\.(md|markdown|mdx|rst|adoc|txt)$/i.test(path) && statPath(location, path);
  if (!stats || !stats.isFile() || stats.size > MAX_PROSE_BYTES) return false;
  const lines = readFileSync(diskPath(location, path), "latin1").split("\n");
  return numbers.every((number) => lines[Number(number) - 1]?.startsWith("="));
}
