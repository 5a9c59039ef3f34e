import { sep } from "node:path";
import { Refusal } from "../../errors.ts";
import type { Files } from "../../files.ts";

/** A slip in a path: what shows it, what it is called, and the path without it where that is known. */
interface Slip {
  sign: RegExp;
  cause: string;
  correct?: (path: string) => string;
}

const HOME = /^(\$HOME|\$\{HOME\}|%USERPROFILE%|\$env:USERPROFILE)(?=[\\/])/;

const SLIPS: Slip[] = [
  { sign: /^\s|\s$/, cause: "begins or ends in white space", correct: (path) => path.trim() },
  { sign: /^(["'`]).*\1$/s, cause: "is in quotes", correct: (path) => path.slice(1, -1) },
  { sign: /[\p{Cc}\u200B\uFEFF]/u, cause: "holds a control character" },
  { sign: HOME, cause: "holds a variable", correct: (path) => path.replace(HOME, "~") },
  // In lower case it is a route's parameter, as in `$id/edit.tsx`.
  { sign: /^(\$[A-Z_]+|\$\{\w+\}|\$\(\w+\)|%\w+%|~\w+)[\\/]/, cause: "needs a shell to expand it" },
  { sign: /^[a-z][a-z+]+:\/\//i, cause: "is a URL" },
  { sign: /\*/, cause: "is a pattern" },
  { sign: /\/$/, cause: "names a folder" },
  ...sep === "/"
    ? [
      { sign: /^[A-Za-z]:[\\/]/, cause: "names a Windows drive" },
      {
        sign: /\\/,
        cause: "has backslashes, which separate no folders here",
        correct: (path: string) => path.replaceAll("\\", "/"),
      },
    ]
    : [],
];

/**
 * Guards against creating a file under a name that nobody means, such as `$HOME/a`, `src\a.txt` on
 * Linux, or one that ends in a line break. A file or folder that really has such a name wins.
 *
 * @throws {Refusal} With the path to use, where that is known.
 */
export async function assertPathIsMeant(files: Files, path: string): Promise<void> {
  if (!findSlip(path)) return;
  const names = path.split("/");
  let existing = 0;
  for (; existing < names.length; existing++) {
    const head = names.slice(0, existing + 1).join("/") || "/";
    if (head.includes("\0") || !await files.stat(await files.resolve(head))) break;
  }
  const slip = findSlip(existing ? ["x", ...names.slice(existing)].join("/") : path);
  if (!slip) return;

  let corrected: string | undefined = path;
  // One slip can hide another, as in `$HOME\a`.
  for (const { sign, correct } of SLIPS) {
    if (corrected !== undefined && sign.test(corrected)) corrected = correct?.(corrected);
  }
  const remedy = corrected ? `Use ${JSON.stringify(corrected)}.` : "Send the file's plain path.";
  const message = `The path ${JSON.stringify(path)} ${slip.cause}. ${remedy}`;
  throw new Refusal("E_BAD_REQUEST", message);
}

function findSlip(path: string): Slip | undefined {
  // A file URL is expanded before it is used.
  return SLIPS.find(({ sign }) => sign.test(path.replace(/^file:\/\/(localhost)?(?=\/)/i, "")));
}
