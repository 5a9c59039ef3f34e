import type { PublishDiagnosticsParams } from "vscode-languageserver-protocol";
import type { Connection } from "./connection.ts";
import type { FileChanges } from "./file_changes.ts";
import type { Launch } from "./launch.ts";
import type { Offers } from "./offers.ts";
import { hasOddBreaks, toUri } from "./positions.ts";
import type { Progress } from "./progress.ts";

/** Gives the protocol's name for a file's language, or `undefined` for a file of another. */
export type LanguageOf = (path: string) => string | undefined;

/** The parts of a server that its open files depend on. */
export interface ServerParts {
  launch: Launch;
  connection: Connection;
  offers: Offers;
  progress: Progress;
}

/** A file as the server was last given it. */
export interface OpenDocument {
  text: string;
  version: number;
  /** The {@linkcode Documents.revision} for which the server is sure to publish diagnostics. */
  revision: number | undefined;
  /** The diagnostics that the server has pushed for this version. */
  published?: PublishDiagnosticsParams;
}

/** The files that are open in a server. Their text overrides what is on disk. */
export class Documents {
  /** Grows whenever the server's view of any file changes, which may change any answer. */
  revision = 0;
  readonly #server: ServerParts;
  readonly languageOf: LanguageOf;
  /** In order of last use. */
  readonly #open = new Map<string, OpenDocument>();
  /** Shared by all files, so that a reopened one never repeats a version. */
  #version = 0;

  constructor(server: ServerParts, languageOf: LanguageOf) {
    this.#server = server;
    this.languageOf = languageOf;
  }

  get(path: string): OpenDocument | undefined {
    return this.#open.get(path);
  }

  /** The open files, least recently used first. */
  paths(): string[] {
    return [...this.#open.keys()];
  }

  /** Whether the server takes files of this kind. */
  accepts(path: string): boolean {
    return this.languageOf(path) !== undefined;
  }

  /** Opens a file with the text that it has on disk, or brings its text up to date. */
  open(path: string, text: string): void {
    const document = this.#open.get(path);
    if (document && document.text !== text) this.change(new Map([[path, text]]));
    else if (!document) this.#send(path, text);
    const current = this.#open.get(path)!;
    this.#open.delete(path);
    this.#open.set(path, current);
  }

  /** Gives files new texts, as one revision. */
  change(texts: ReadonlyMap<string, string>): void {
    const changed = [...texts].filter(([path, text]) => this.#open.get(path)?.text !== text);
    if (changed.length > 0) this.revision++;
    for (const [path, text] of changed) this.#send(path, text);
  }

  /** Reports changes on disk, as one revision. `texts` has those of files that are to be open. */
  changeOnDisk(changes: FileChanges, texts: ReadonlyMap<string, string | undefined>): void {
    const { connection, offers, launch, progress } = this.#server;
    const sync = offers.declared.textDocumentSync;
    this.revision++;
    for (const [path, text] of texts) if (text === undefined) this.close(path);
    connection.notify("workspace/didChangeWatchedFiles", {
      changes: [...changes].map(([path, type]) => ({ uri: toUri(path), type })),
    });
    const save = typeof sync === "object" ? sync.save : undefined;
    for (const [path, text] of texts) {
      if (text === undefined) continue;
      this.#send(path, text);
      if (!save) continue;
      connection.notify("textDocument/didSave", {
        textDocument: { uri: toUri(path) },
        text: save !== true && save.includeText ? text : undefined,
      });
      if (launch.rustAnalyzer) progress.expectBuild();
    }
  }

  close(path: string): void {
    if (!this.#open.delete(path)) return;
    this.#server.connection.notify("textDocument/didClose", { textDocument: { uri: toUri(path) } });
  }

  #send(path: string, text: string): void {
    const { connection, offers } = this.#server;
    const sync = offers.declared.textDocumentSync;
    const takesChanges = Boolean(typeof sync === "object" ? sync.change : sync);
    // typescript-language-server would keep the tail of a text whose lines it has miscounted.
    if (!takesChanges || hasOddBreaks(this.#open.get(path)?.text ?? "")) this.close(path);
    // A server may skip a text that it has not got to, and then find nothing new in the next.
    const overtakes = this.#open.has(path) && !this.#open.get(path)!.published;
    const textDocument = { uri: toUri(path), version: ++this.#version };
    if (this.#open.has(path)) {
      connection.notify("textDocument/didChange", { textDocument, contentChanges: [{ text }] });
    } else {
      connection.notify("textDocument/didOpen", {
        textDocument: { ...textDocument, languageId: this.languageOf(path), text },
      });
    }
    const revision = overtakes ? undefined : this.revision;
    this.#open.set(path, { text, version: textDocument.version, revision });
  }
}
