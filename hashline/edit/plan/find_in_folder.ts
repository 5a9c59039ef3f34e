import { mapAhead } from "../../../support/map_ahead.ts";
import { Objection } from "../../anchors/resolve.ts";
import type { Call } from "../../call.ts";
import type { FileTarget } from "../../files.ts";
import { LIMITS } from "../../limits.ts";
import { nameSome } from "../../name_some.ts";
import { findKnownEncodings } from "../../search/known_encodings.ts";
import { listFiles } from "../../search/list_files.ts";
import { describeOtherEncodings, describeUnmarkedUtf16 } from "../../search/passed_over.ts";
import type { Document } from "../../text/document.ts";
import { UTF_8 } from "../../text/encoding.ts";
import { openIfText } from "../file_changes.ts";
import type { TextRange } from "./find_text.ts";
import { findEvery } from "./locate_text.ts";
import type { TextEdit } from "./request.ts";

/** Files named in a notice. */
const MAX_NAMED = 10;
/** Characters of `old_string` by which ripgrep picks the files to open. */
const PROBE_LENGTH = 200;

/** The occurrences of a text in a folder, and what a result must say of files that were left out. */
export interface FolderMatches {
  files: { document: Document; ranges: TextRange[] }[];
  notices: string[];
}

/**
 * Finds `old_string` in every file of a folder that a search would reach.
 *
 * @throws {Objection} If it is nowhere, or in too many files.
 */
export async function findInFolder(
  call: Call,
  path: string,
  edit: TextEdit,
): Promise<FolderMatches> {
  const found: FolderMatches = { files: [], notices: [] };
  const longestLine = edit.oldString.split(/[\r\n\0]/).reduce((a, b) =>
    b.length > a.length ? b : a
  );
  const where = { path, include: edit.include };
  const containing = [...longestLine].slice(0, PROBE_LENGTH).join("");
  const holding = await listFiles(call, {
    ...where,
    containing,
    consequence: "left unchanged unless named",
    onNotice: (notice) => found.notices.push(notice),
  });
  const known = await findKnownEncodings(call, where, edit.oldString);
  found.notices.push(...await describeOtherEncodings(call, where, edit.oldString, UTF_8, known));
  const candidates = [...new Set([...holding, ...known.keys()])].sort();

  const skipped: string[] = [];
  let characters = 0;
  for await (const { file, document } of mapAhead(candidates, (each) => tryToOpen(call, each))) {
    call.signal?.throwIfAborted();
    if (!document) skipped.push(file.displayPath);
    const ranges = document ? findEvery(document, edit) : [];
    if (!document || ranges.length === 0) continue;
    found.files.push({ document, ranges });
    characters += document.text.length;
    if (found.files.length > LIMITS.replacedFiles || characters > LIMITS.fileBytes) {
      const message = `old_string is in over ${LIMITS.replacedFiles} files, or in files of over ` +
        `${LIMITS.fileBytes / 2 ** 20} MiB together. Narrow file_path or include.`;
      throw new Objection("E_TOO_LARGE", message);
    }
  }
  if (skipped.length) {
    found.notices.push(
      `Left unchanged, as binary, not UTF-8 or too large: ${nameSome(skipped, MAX_NAMED)}.`,
    );
  }
  if (found.files.length) return found;
  const query = ["--fixed-strings", `--regexp=${containing}`];
  found.notices.push(...await describeUnmarkedUtf16(call, where, query));
  const cause = `old_string${edit.word ? ", as a word," : ""} is in no file of ${path}` +
    `${edit.include ? ` that fits ${edit.include}` : ""}. Ignored files are not searched.`;
  throw new Objection("E_NO_MATCH", [cause, ...found.notices, "Check it with grep."].join(" "));
}

/** A file, with its text unless it is binary, in an unknown encoding or too large. */
async function tryToOpen(
  call: Call,
  path: string,
): Promise<{ file: FileTarget; document?: Document }> {
  const file = await call.files.resolve(path);
  return { file, document: await openIfText(call, file) };
}
