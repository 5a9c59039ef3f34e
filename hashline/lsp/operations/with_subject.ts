import { statSync } from "node:fs";
import type { Document } from "../../text/document.ts";
import type { Turn } from "../project/project.ts";
import type { LspRequest } from "../results.ts";
import type { Subject } from "./locate.ts";
import type { Scope } from "./scope.ts";

/** Runs `work` in a turn of the file's server, with the file open and its anchor resolved. */
export async function withSubject<T>(
  { workspace, servers, sandbox }: Scope,
  { path = "", anchor, symbol }: LspRequest,
  work: (turn: Turn, subject: Subject, document: Document) => Promise<T>,
  thorough = false,
): Promise<T> {
  const target = await workspace.files.resolve(path);
  // No server is started for a file that is not there.
  if (!statSync(target.path, { throwIfNoEntry: false })?.isFile()) await workspace.open(path);
  const project = servers.project(target.path, sandbox);
  return await project.use({ signal: workspace.signal, thorough }, async (turn) => {
    // Read within the turn, so that the server is never given a text older than it has.
    const { document, line } = anchor
      ? await workspace.locate(path, anchor)
      : { document: await workspace.open(path), line: undefined };
    const { displayPath, text } = document;
    await project.files.open(turn.server, [document.path]);
    turn.server.documents.open(document.path, text);
    return await work(turn, { path: document.path, displayPath, text, line, symbol }, document);
  });
}
