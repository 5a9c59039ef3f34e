import { dirname, sep } from "node:path";
import { setTimeout as delay } from "node:timers/promises";
import type {
  Diagnostic,
  DocumentDiagnosticReport,
  PublishDiagnosticsParams,
} from "vscode-languageserver-protocol";
import { abortable } from "../../../support/abortable.ts";
import { isInside } from "../../../support/is_inside.ts";
import { toDisplayPath } from "../../display_path.ts";
import { isLspError, LspError } from "../errors.ts";
import type { Documents, OpenDocument, ServerParts } from "./documents.ts";
import { toPath, toUri } from "./positions.ts";
import { Condition } from "./condition.ts";

/** How long a server that has parsed a file may take to publish its diagnostics. */
const PUBLISH_MS = 5000;
/** How long a server must stay quiet before a list without a version is taken as its last. */
const QUIET_MS = 200;
/** Of a configuration's errors, one about a missing file tends to be the cause of the others. */
const SOMETHING_MISSING = /cannot (read|find)|not found/i;

interface TsserverDiagnostic {
  start: { line: number; offset: number };
  end: { line: number; offset: number };
  text: string;
  code?: number;
  category: string;
}

/** Gets diagnostics that are known to belong to the current text, by pull or by push. */
export class Diagnostics {
  readonly #server: ServerParts & { documents: Documents };
  readonly #arrived = new Condition();
  /** From rust-analyzer's last build, whose results outlive versions. */
  readonly #built = new Map<string, Diagnostic[]>();
  /** The main error in each file that is no source, such as `tsconfig.json` or `go.mod`. */
  readonly #misconfigured = new Map<string, Diagnostic>();
  /** What was pulled for each open text, and for which revision of all files. */
  #answers = new WeakMap<OpenDocument, { revision: number; items: Diagnostic[] }>();
  /** The open texts that the server is known to have parsed. */
  readonly #parsed = new WeakSet<OpenDocument>();
  #answered = false;

  constructor(server: ServerParts & { documents: Documents }) {
    this.#server = server;
    const { connection, documents, launch, offers } = server;
    // A new provider may know of more.
    offers.onChange = () => this.#answers = new WeakMap();
    connection.closed.then((error) => this.#arrived.fail(error));
    connection.onRequest("workspace/diagnostic/refresh", () => {
      this.#answers = new WeakMap();
    });
    connection.onNotification<PublishDiagnosticsParams>("textDocument/publishDiagnostics", (it) => {
      const path = toPath(it.uri);
      if (path === undefined) return;
      if (launch.rustAnalyzer) this.#built.set(path, it.diagnostics);
      const errors = it.diagnostics.filter(isError);
      const error = errors.find((each) => SOMETHING_MISSING.test(describe(each))) ?? errors[0];
      if (error && !documents.accepts(path)) this.#misconfigured.set(path, error);
      else this.#misconfigured.delete(path);
      const document = documents.get(path);
      if (!document || (it.version ?? document.version) !== document.version) return;
      document.published = it;
      this.#arrived.notify();
    });
  }

  /** Whether the server can be asked for diagnostics, instead of sending them when it likes. */
  get pulls(): boolean {
    return Boolean(
      this.#server.launch.tsserver || this.#server.offers.get("textDocument/diagnostic"),
    );
  }

  /** The diagnostics of an open file, or `undefined` if the server does not say. */
  async of(path: string, signal: AbortSignal): Promise<Diagnostic[] | undefined> {
    const items = await this.live(path, signal);
    // A server that could not load its project still sends a list, with nothing in it.
    if (this.#server.progress.broken && !items?.some(isError)) return undefined;
    if (!items || !this.#server.launch.rustAnalyzer) return items;
    if (!await this.#server.progress.built(signal)) return items.length > 0 ? items : undefined;
    await this.#roundTrip(signal);
    const built = this.#built.get(path) ?? [];
    const repeats = ({ severity, range }: Diagnostic) =>
      built.some((it) => it.severity === severity && it.range.start.line === range.start.line);
    return [...built, ...items.filter((item) => !repeats(item))];
  }

  /** Those of several open files, leaving out the files on which the server does not report. */
  async ofAll(paths: readonly string[], signal: AbortSignal): Promise<Map<string, Diagnostic[]>> {
    const found = new Map<string, Diagnostic[]>();
    // Pulls go one at a time, since a server may drop all but the newest.
    const batches = this.pulls ? paths.map((path) => [path]) : [paths];
    for (const batch of batches) {
      // Every wait must have ended before the turn does, so none is left behind by a failure.
      const results = await Promise.allSettled(batch.map((path) => this.of(path, signal)));
      results.forEach((result, index) => {
        if (result.status === "rejected") throw result.reason;
        if (result.value) found.set(batch[index]!, result.value);
      });
    }
    return found;
  }

  /**
   * A notice, if the server has found an error in a configuration file above one of `paths`.
   *
   * @param root The folder that paths in messages start from.
   */
  describeConfiguration(root: string, paths: readonly string[]): string[] {
    for (const [file, error] of this.#misconfigured) {
      if (!paths.some((path) => isInside(dirname(file), path))) continue;
      const message = describe(error).replaceAll(root + sep, "");
      return [
        `${toDisplayPath(root, file)} is broken, which may be the cause: ${message} ` +
        "Mend it, or run the project's install or generate step.",
      ];
    }
    return [];
  }

  /** What the last build found, by file. Only rust-analyzer builds. */
  lastBuild(): ReadonlyMap<string, Diagnostic[]> {
    return new Map(this.#built);
  }

  /** As {@linkcode of}, but only those computed from the open text, without a build. */
  async live(path: string, signal: AbortSignal): Promise<Diagnostic[] | undefined> {
    const { documents, progress } = this.#server;
    const { revision } = documents;
    const known = this.#answers.get(documents.get(path)!);
    if (known?.revision === revision) return known.items;
    await progress.started(signal);
    // A pushing server may turn out to be a pulling one, by registering while it loads.
    const pushed = this.pulls ? undefined : await this.#awaitPush(path, signal);
    const items = this.pulls ? await this.#pull(path, signal) : pushed;
    this.#answered = true;
    if (items && this.pulls) this.#answers.set(documents.get(path)!, { revision, items });
    return items;
  }

  /** Waits for the sign that the project is loaded and that the open files have been read. */
  async parsed(path: string, signal: AbortSignal): Promise<void> {
    const { documents, launch } = this.#server;
    if (!this.#answered) await this.live(path, signal);
    if (this.pulls || launch.followsDisk) return;
    await Promise.all(documents.paths().map((path) => this.#parse(path, signal)));
  }

  /** Asks every provider that selects the file. With none, its diagnostics are unknown. */
  async #pull(path: string, signal: AbortSignal): Promise<Diagnostic[] | undefined> {
    const { launch, connection, offers, documents } = this.#server;
    if (launch.tsserver) return await this.#pullFromTsserver(path, signal);
    const identifiers = offers.diagnosticProviders(path, documents.languageOf(path));
    if (identifiers.length === 0) return undefined;
    let items: Diagnostic[] = [];
    const nameOf = ({ range, message }: Diagnostic) => JSON.stringify([range, message]);
    for (const identifier of identifiers) {
      const report = await connection.request<DocumentDiagnosticReport>(
        "textDocument/diagnostic",
        { textDocument: { uri: toUri(path) }, identifier },
        signal,
      );
      if (report?.kind !== "full") {
        throw new LspError("E_LSP_REFUSED", `${launch.name} sent no diagnostics. Try again.`);
      }
      const known = new Set(items.map(nameOf));
      items = items.concat(report.items.filter((item) => !known.has(nameOf(item))));
    }
    return items;
  }

  async #pullFromTsserver(path: string, signal: AbortSignal): Promise<Diagnostic[]> {
    const kinds = ["syntacticDiagnosticsSync", "semanticDiagnosticsSync"];
    const replies = await Promise.all(
      kinds.map((kind) =>
        this.#server.connection.request<{ body?: TsserverDiagnostic[] } | null>(
          "workspace/executeCommand",
          {
            command: "typescript.tsserverRequest",
            arguments: [kind, { file: toUri(path) }],
          },
          signal,
        )
      ),
    );
    const position = ({ line, offset }: TsserverDiagnostic["start"]) => ({
      line: line - 1,
      character: offset - 1,
    });
    return replies.flatMap((reply) => {
      if (!reply?.body) {
        throw new LspError(
          "E_LSP_UNSUPPORTED",
          "typescript-language-server gave no diagnostics. Update it to 4.4 or later.",
        );
      }
      return reply.body.map(({ start, end, text, code, category }): Diagnostic => ({
        range: { start: position(start), end: position(end) },
        message: text,
        code,
        source: "typescript",
        severity: category === "error" ? 1 : category === "warning" ? 2 : 4,
      }));
    });
  }

  async #awaitPush(path: string, signal: AbortSignal): Promise<Diagnostic[] | undefined> {
    const { documents } = this.#server;
    const { revision, text } = documents.get(path)!;
    if (revision !== documents.revision) {
      // Something has changed since. Servers need not publish an unchanged list, so silence
      // proves nothing; but all publish for a file that is opened.
      documents.close(path);
      try {
        await this.#roundTrip(signal);
      } finally {
        documents.open(path, text);
      }
    }
    await this.#parse(path, signal);
    const document = documents.get(path)!;
    const arrived = () => document.published !== undefined || this.pulls;
    if (!await this.#arrived.until(arrived, signal, PUBLISH_MS)) return undefined;
    for (;;) {
      const { published } = document;
      if (typeof published?.version === "number" || this.pulls) return published?.diagnostics;
      await abortable(delay(QUIET_MS), signal);
      if (published === document.published) return published?.diagnostics;
    }
  }

  /** A server lists a file's symbols only once it has parsed it. */
  async #parse(path: string, signal: AbortSignal): Promise<void> {
    const document = this.#server.documents.get(path)!;
    if (this.#parsed.has(document) || document.published) return;
    await this.#ask("textDocument/documentSymbol", { textDocument: { uri: toUri(path) } }, signal);
    this.#parsed.add(document);
  }

  /** Servers must answer an unknown `$/` request, and do so after what they have already sent. */
  #roundTrip(signal: AbortSignal): Promise<void> {
    return this.#ask("$/handtools/ping", {}, signal);
  }

  async #ask(method: string, params: unknown, signal: AbortSignal): Promise<void> {
    try {
      await this.#server.connection.request(method, params, signal);
    } catch (error) {
      if (!isLspError(error, "E_LSP_UNSUPPORTED") && !isLspError(error, "E_LSP_REFUSED")) {
        throw error;
      }
    }
  }
}

/** Whether a diagnostic is an error. The protocol leaves one without a severity to the client. */
export function isError({ severity }: Diagnostic): boolean {
  return (severity ?? 1) === 1;
}

/** Whether a diagnostic is an error or a warning, rather than a hint. */
export function isProblem({ severity }: Diagnostic): boolean {
  return (severity ?? 1) <= 2;
}

/** A message without what it quotes: "Cannot find module . [2307]" for any missing module. */
export function kindOf(message: string): string {
  return message.replace(/(?<!\w)(["'`]).*?\1/g, "");
}

/** Whether an error may be about an import that leads nowhere. Servers have no common code for it. */
export function isImportFailure(message: string): boolean {
  return /module|import|include|file|resolve/i.test(kindOf(message));
}

/** A diagnostic in one line of bounded length. */
export function describe({ message, code, severity }: Diagnostic): string {
  const text = (typeof message === "string" ? message : message.value).replace(/\s+/g, " ").trim();
  const short = text.length > 400 ? `${text.slice(0, 400).replace(/\p{Surrogate}$/u, "")}…` : text;
  return `${severity === 2 ? "warning: " : ""}${short}${code ? ` [${code}]` : ""}`;
}
