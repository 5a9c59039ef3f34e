import type { Files } from "../files.ts";

/** Files in a map, for trials that are too many to put on disk. A file's text is its version. */
export function memoryFiles(texts: Map<string, string>): Files {
  return {
    resolve: (path) => Promise.resolve({ path, displayPath: path }),
    stat({ path }) {
      const text = texts.get(path);
      return Promise.resolve(
        text === undefined ? undefined : { type: "file", version: text, size: text.length },
      );
    },
    read: ({ path }) => Promise.resolve(new TextEncoder().encode(texts.get(path))),
    async *stream({ path }) {
      yield texts.get(path)!;
    },
    write({ path }, text, version) {
      if (texts.get(path) !== version) return Promise.resolve(undefined);
      texts.set(path, text);
      return Promise.resolve(text);
    },
  };
}
