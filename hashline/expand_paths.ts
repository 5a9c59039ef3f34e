import { expandPath } from "../support/expand_path.ts";
import type { Files } from "./files.ts";

/** The same files, with `~` and `file://` understood. A file that really has such a name wins. */
export function withExpandedPaths(files: Files): Files {
  const resolve: Files["resolve"] = async (path) => {
    const literal = await files.resolve(path);
    const expanded = expandPath(path);
    return expanded === path || await files.stat(literal) ? literal : await files.resolve(expanded);
  };
  // A copy would lose the methods of a class, and the optional ones must stay absent.
  return new Proxy({} as Files, {
    get(_, key: keyof Files) {
      const member = key === "resolve" ? resolve : files[key];
      return typeof member === "function" ? member.bind(files) : member;
    },
  });
}
