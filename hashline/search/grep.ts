import { type Call, openDocument } from "../call.ts";
import { Refusal } from "../errors.ts";
import type { FileTarget } from "../files.ts";
import { LIMITS } from "../limits.ts";
import { toEncoding, UTF_8 } from "../text/encoding.ts";
import { suggestNames } from "./close_names.ts";
import { HitOutlines } from "./hit_outlines.ts";
import { findHits, type HitPage, searchDecoded } from "./hits.ts";
import { findKnownEncodings } from "./known_encodings.ts";
import type { GrepOptions } from "./options.ts";
import { describeOtherEncodings, describeUnmarkedUtf16 } from "./passed_over.ts";
import { Scope } from "./scope.ts";

/** A page of hits, and the outlines that were begun while it was being found. */
export interface Search extends HitPage {
  outlines: HitOutlines;
}

/** Runs the search, which needs no turn at the store. */
export async function searchFiles(
  call: Call,
  pattern: string,
  options: GrepOptions,
): Promise<Search> {
  const {
    path = ".",
    include,
    literal,
    ignoreCase,
    context = 0,
    before = 0,
    after = 0,
    skip = 0,
    limit = 0,
  } = options;
  if (!pattern || pattern.includes("\0")) {
    throw new Refusal(
      "E_BAD_PATTERN",
      "pattern is empty or holds a NUL. Send a regular expression.",
    );
  }
  if (
    ![context, before, after, skip, limit].every((count) => Number.isInteger(count) && count >= 0)
  ) {
    throw new Refusal(
      "E_BAD_REQUEST",
      "context, before, after, skip and limit count lines. Send whole numbers from 0 up.",
    );
  }
  const target = await call.files.resolve(path);
  if (!await call.files.stat(target)) {
    const isGlob = path.includes("*") && !include;
    if (isGlob) return await searchFiles(call, pattern, { ...options, path: ".", include: path });
    throw await suggestNames(call, target);
  }
  const encoding = options.encoding
    ? toEncoding(options.encoding)
    : await rememberedEncoding(call, target);
  const query = [
    `--regexp=${pattern}`,
    "--crlf",
    ...literal ? ["--fixed-strings"] : [],
    ...ignoreCase ? ["--ignore-case"] : [],
    ...encoding === UTF_8 ? [] : [`--encoding=${encoding}`],
  ];
  const where = { path: target.displayPath, include };
  const scope = new Scope(call, where);
  const known = encoding === UTF_8 && !scope.isFile
    ? await findKnownEncodings(call, where, pattern)
    : new Map();
  const decoded = await searchDecoded(call, query, known);
  const count = options.filesOnly ? 0 : Math.min(limit || Infinity, LIMITS.pageHits);
  const outlines = new HitOutlines(call, options);
  const [page, encodings] = await Promise.all([
    findHits(
      call,
      scope,
      query,
      { skip, count },
      decoded,
      (...found) => outlines.anticipate(...found),
    ),
    describeOtherEncodings(call, where, pattern, encoding, decoded),
  ]);
  page.notices.push(...scope.describeWithheld(), ...encodings);
  if (page.totalHits === 0 && encoding === UTF_8) {
    page.notices.push(...await describeUnmarkedUtf16(call, where, query));
  }
  if (include && page.totalHits === 0 && (await scope.list(["--files"])).length === 0) {
    page.notices.push(
      `No file fits include "${include}", apart from ignored ones.` +
        (include.includes("/") ? " Its folders start at the workspace or at path." : ""),
    );
  }
  if (page.totalHits === 0 && !literal && pattern.includes("\\|")) {
    page.notices.push('In this regex, \\| is the character itself, and | means "or".');
  }
  return { ...page, outlines };
}

/** A file that was read in an encoding is searched in it too, if it is named alone. */
async function rememberedEncoding(call: Call, file: FileTarget): Promise<string> {
  if (!call.store.encodings.of(file.path)) return UTF_8;
  return (await openDocument(call, file).catch(() => undefined))?.content.encoding ?? UTF_8;
}
