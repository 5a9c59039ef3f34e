import { relative, resolve } from "node:path";
import { isInside } from "../../support/is_inside.ts";
import { type Call, openDocument } from "../call.ts";
import { UTF_8 } from "../text/encoding.ts";
import { dependsOnEncoding } from "./passed_over.ts";
import { Scope, type ScopeOptions } from "./scope.ts";

/**
 * The files of a search that were read in an encoding, in which a search as UTF-8 could miss `pattern`.
 *
 * @returns The encoding of each, by the absolute path that the search gives it.
 */
export async function findKnownEncodings(
  call: Call,
  where: ScopeOptions,
  pattern: string,
): Promise<Map<string, string>> {
  const { encodings } = call.store;
  const { path: place = "." } = where;
  const known = new Map<string, string>();
  const real = (await call.files.resolve(place)).path;
  const inside = encodings.paths().filter((path) =>
    isInside(real, path) && dependsOnEncoding(pattern, encodings.of(path)!.encoding)
  );
  if (inside.length === 0) return known;

  const reached = new Set(await new Scope(call, where).list(["--files"]));
  for (const path of inside.map((each) => resolve(call.root, place, relative(real, each)))) {
    if (!reached.has(path)) continue;
    // Someone may have converted it since.
    const encoding = (await openDocument(call, path).catch(() => undefined))?.content.encoding;
    if (encoding && encoding !== UTF_8) known.set(path, encoding);
  }
  return known;
}
