/**
 * Reads places: files, parts of them, declarations wherever they are, and folders.
 *
 * @module
 */
import { Buffer } from "node:buffer";
import { Budget } from "../anchors/show.ts";
import { type Call, openDocument } from "../call.ts";
import { Refusal } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import type { ReadManyResult, ReadResult } from "../results.ts";
import { suggestNames } from "../search/close_names.ts";
import type { Transaction } from "../state/transaction.ts";
import { toEncoding } from "../text/encoding.ts";
import { CodedError } from "../../support/coded_error.ts";
import { listFolder } from "./folder.ts";
import { assertReadOptions, type ReadOptions } from "./options.ts";
import { findPlace, type Place } from "./place.ts";
import { assertOffset, type Part, selectInFile, selectInFolder } from "./select.ts";
import { mergeSelections } from "./selection.ts";
import { measurePart, shareFairly, showPart } from "./show_part.ts";
import { streamPage } from "./stream_page.ts";

/** What a file's heading and footer, or a failure's code, take besides their path or message. */
const FRAME_BYTES = 70;

/**
 * Reads places under one budget. A place that fails does not stop the others.
 *
 * @throws {Refusal} If every place fails.
 */
export async function readPlaces(
  call: Call,
  transaction: Transaction,
  places: readonly string[],
  options: ReadOptions,
): Promise<ReadManyResult> {
  assertReadOptions(options);
  if (places.length === 0 || places.length > LIMITS.places) {
    const message = `A read takes 1 to ${LIMITS.places} places, not ${places.length}.`;
    throw new Refusal("E_BAD_REQUEST", message);
  }
  const share = Math.floor(call.resultBytes / places.length);
  /** By path. Folders, and files that are too large to hold, are already results. */
  const chosen = new Map<string, Part[] | ReadResult>();
  const failures: { place: string; error: CodedError }[] = [];
  for (const text of new Set(places)) {
    try {
      const place = await findPlace(call.files, text);
      const outcome = await choose(call, place, options, share, places.length === 1);
      if (!Array.isArray(outcome)) chosen.set(text, outcome);
      for (const part of Array.isArray(outcome) ? outcome : []) {
        const earlier = chosen.get(part.document.path);
        chosen.set(part.document.path, [...Array.isArray(earlier) ? earlier : [], part]);
      }
    } catch (error) {
      call.signal?.throwIfAborted();
      failures.push({ place: text, error: toFailure(text, error) });
    }
  }

  if (chosen.size === 0) throw joinFailures(failures.map(({ error }) => error));

  const entries = [...chosen.values()].map((each) => Array.isArray(each) ? mergeParts(each) : each);
  const parts = entries.filter((entry) => "selection" in entry);
  const said = [
    ...entries.map((entry) => "selection" in entry ? describePart(entry) : JSON.stringify(entry)),
    ...failures.map(({ error }) => error.message),
  ];
  const room = said.reduce(
    (left, text) => left - Buffer.byteLength(text) - FRAME_BYTES,
    call.resultBytes,
  );
  const shares = said.length === 1
    ? [call.resultBytes]
    : shareFairly(Math.max(room, 0), parts.map((part) => measurePart(call, transaction, part)));
  const files = entries.map((entry) =>
    "selection" in entry ? showPart(call, transaction, entry, options, shares.shift()!) : entry
  );
  return {
    files,
    failures: failures.map(({ place, error: { code, message } }) => ({ place, code, message })),
    notices: [],
  };
}

/** The file system's errors, such as a circle of links, have a code too. A defect has none. */
function toFailure(place: string, cause: unknown): CodedError {
  if (cause instanceof CodedError) return cause;
  if (!(cause instanceof Error && "code" in cause)) throw cause;
  const message = `${place} cannot be read (${cause.message}). Inspect it in the shell.`;
  return new Refusal("E_NOT_FILE", message, { cause });
}

function joinFailures([first, ...others]: readonly CodedError[]): CodedError {
  if (others.length === 0) return first;
  const message = [first, ...others].map((error) => error.message).join("\n");
  return first instanceof Refusal
    ? new Refusal(first.code, message)
    : new CodedError(first.code, message);
}

/**
 * @param bytes The size of a result that is made at once.
 * @param isAlone Whether it is the only place. Among several, a UTF-8 file ignores `encoding`.
 */
async function choose(
  call: Call,
  place: Place,
  options: ReadOptions,
  bytes: number,
  isAlone: boolean,
): Promise<Part[] | ReadResult> {
  const { file } = place;
  if (place.isFolder) {
    const symbol = place.symbol || options.symbol;
    return symbol ? await selectInFolder(call, place, symbol) : await listFolder(call, file, bytes);
  }
  const decoding = options.encoding
    ? { encoding: toEncoding(options.encoding), certain: isAlone || undefined }
    : undefined;
  try {
    const document = await openDocument(call, file, Infinity, decoding);
    return [{ document, selection: await selectInFile(call, document, place, options) }];
  } catch (error) {
    if (!(error instanceof Refusal)) throw error;
    if (error.code === "E_TOO_LARGE") return await readHugeFile(call, place, options, bytes);
    if (error.code !== "E_NOT_FOUND") throw error;
    call.observations?.record(file, undefined);
    throw await suggestNames(call, file);
  }
}

async function readHugeFile(
  call: Call,
  { file, line, ranges }: Place,
  options: ReadOptions,
  bytes: number,
): Promise<ReadResult> {
  const offset = line ?? ranges?.[0][0] ?? options.offset ?? 1;
  const asked = ranges ? ranges.at(-1)![1] - offset + 1 : options.limit ?? Infinity;
  const limit = Math.min(asked, call.pageLines ?? Infinity, LIMITS.pageLines);
  const page = await streamPage(call, file, offset, limit, new Budget(bytes, call.settings));
  assertOffset(file, offset, page.totalLines);
  return page;
}

/** If the file changed between two of its places, the lines are those of the later version. */
function mergeParts(parts: readonly Part[]): Part {
  const last = parts.at(-1)!;
  const selections = parts.map(({ selection }) => selection);
  return { ...last, selection: mergeSelections(last.document.lines, selections) };
}

/** The text that goes with a part's rows: its path, twice if the read goes on, and its notices. */
function describePart({ document, selection }: Part): string {
  return document.displayPath.repeat(2) + selection.notices.join("\n");
}
