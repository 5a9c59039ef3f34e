/** Carries out a request: finds its subject, asks the server, and shows or writes the answer. */
import { statSync } from "node:fs";
import { nameSome } from "../name_some.ts";
import { toDisplayPath } from "../display_path.ts";
import type { Proposal as FileProposal } from "../edit/apply.ts";
import { Refusal } from "../errors.ts";
import type { ChangeResult } from "../results.ts";
import { listFiles } from "../search/ripgrep.ts";
import type { Document } from "../text/document.ts";
import { applyAction, listActions } from "./_code_actions.ts";
import { refuseEdit } from "./_draft.ts";
import { format } from "./_format.ts";
import { askDeclared, type Subject } from "./_locate.ts";
import { hover, navigate, type Place } from "./_navigate.ts";
import { showPage, toHits } from "./_page.ts";
import { toUri } from "./_positions.ts";
import type { Turn } from "./_project.ts";
import type { Proposal } from "./_proposal.ts";
import { rename } from "./_rename.ts";
import type { Scope } from "./_scope.ts";
import { surveyDiagnostics, surveySymbols } from "./_survey.ts";
import { isLspError, LspError } from "./errors.ts";
import type { Found, LspRequest } from "./results.ts";

/** Times that a change is worked out while other files keep changing under it. */
const ATTEMPTS = 3;
const MAX_ACTIONS = 50;
const EMBEDDED_CODE = [
  "--no-require-git",
  "--word-regexp",
  "--glob=!node_modules",
  "--type-add=embedded:*.{vue,svelte,astro,mdx,ipynb}",
  "--type=embedded",
];
const NO_ROWS = { files: [], totalLines: 0, totalFiles: 0 };

/** Answers a request that changes nothing. */
export async function answer(scope: Scope, request: LspRequest): Promise<Found> {
  const { operation, path, symbol, skip } = request;
  const show = async (
    { server }: Turn,
    document: Document,
    places: Place[],
    notices: string[] = [],
  ) => {
    const page = await showPage(scope.workspace, toHits(places, server.lineBreaks), skip, document);
    const { trouble, broken } = server.progress;
    if (trouble && (broken || places.length === 0)) notices.push(trouble);
    return { ...page, notices: [...page.notices, ...notices] };
  };
  switch (operation) {
    case "diagnostics":
      return await surveyDiagnostics(scope, path, skip);
    case "symbols":
      if (symbol) return await surveySymbols(scope, path, symbol, skip);
      return await withSubject(scope, request, async (turn, { path }, document) => {
        const declared = (await askDeclared(turn, path)).filter(({ local }) => !local);
        return await show(
          turn,
          document,
          declared.map(({ range }) => ({ uri: toUri(path), range })),
        );
      }).catch((error) => outlineInstead(scope, path!, error));
    case "hover":
      return { ...NO_ROWS, text: await withSubject(scope, request, hover), notices: [] };
    case "code_actions": {
      const titles = [...(await withSubject(scope, request, listActions)).keys()];
      const more = titles.length - MAX_ACTIONS;
      const notices = more > 0 ? [`${more} more are not listed. Narrow them with symbol.`] : [];
      return { ...NO_ROWS, actions: titles.slice(0, MAX_ACTIONS), notices };
    }
    case "rename":
    case "format":
      throw new TypeError(`${operation} changes files`);
    default:
      return await withSubject(scope, request, async (turn, subject, document) => {
        const { places, notices } = await navigate(turn, operation, subject);
        return await show(turn, document, places, notices);
      });
  }
}

/** Writes what the server proposes, as one batch. */
export async function change(scope: Scope, request: LspRequest): Promise<ChangeResult> {
  const { operation, newName, action } = request;
  const propose = (turn: Turn, subject: Subject) =>
    operation === "rename"
      ? rename(turn, subject, newName!)
      : operation === "format"
      ? format(turn, subject)
      : applyAction(turn, subject, action!);
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const planned = await withSubject(scope, request, async (turn, subject) => {
      const proposal = await propose(turn, subject);
      const files = await toFileProposals(scope, proposal);
      await turn.project.poll();
      // A use of the name that appeared meanwhile would be left behind.
      const current = operation !== "rename" || turn.epoch === turn.project.epoch;
      return current && files && { files, proposal, root: turn.project.root };
    }, operation === "rename");
    if (!planned) continue;
    const { files, root, proposal: { notices, renamed } } = planned;
    if (renamed) notices.push(...await findEmbeddedUses(scope, root, renamed, files));
    const result = await scope.workspace.apply(files);
    return { ...result, notices: [...notices, ...result.notices] };
  }
  throw new LspError(
    "E_LSP_STALE",
    "Files kept changing while the server worked; nothing was written. Try again once they rest.",
  );
}

/** Names the components and notebooks that hold `name`, as their code is hidden from the server. */
async function findEmbeddedUses(
  { workspace }: Scope,
  root: string,
  name: string,
  changed: readonly FileProposal[],
): Promise<string[]> {
  const paths = (await listFiles(workspace, { path: root, containing: name, args: EMBEDDED_CODE }))
    .filter((path) => !changed.some(({ document }) => document.path === path));
  if (paths.length === 0) return [];
  const list = nameSome(paths.map((path) => toDisplayPath(workspace.root, path)), 5);
  return [`"${name}" also stands in ${list}, which the rename did not reach. Check with grep.`];
}

/** The drafts as splices of the workspace's documents, or `undefined` if one has moved on. */
async function toFileProposals(
  { workspace }: Scope,
  { drafts }: Proposal,
): Promise<FileProposal[] | undefined> {
  const files = new Map<string, FileProposal & { text: string }>();
  for (const [path, draft] of drafts) {
    const document = await workspace.open(path);
    if (document.text !== draft.before) return undefined;
    // A link gives one file two names.
    if ((files.get(document.path)?.text ?? draft.text) !== draft.text) {
      throw refuseEdit(`The server's edits to ${document.displayPath} disagree`);
    }
    files.set(document.path, { document, splices: draft.splices(), text: draft.text });
  }
  return [...files.values()];
}

/** Runs `work` in a turn of the file's server, with the file open and its anchor resolved. */
async function withSubject<T>(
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
    await project.open(turn.server, [document.path]);
    turn.server.documents.open(document.path, text);
    return await work(turn, { path: document.path, displayPath, text, line, symbol }, document);
  });
}

/** Without a working server, a file's symbols come from its outline. */
async function outlineInstead({ workspace }: Scope, path: string, error: unknown): Promise<Found> {
  const codes = ["E_LSP_NO_SERVER", "E_LSP_CRASHED", "E_LSP_UNSUPPORTED"] as const;
  if (!codes.some((code) => isLspError(error, code))) throw error;
  const outline = await workspace.read(path, { outline: true }).catch((refusal) => {
    throw refusal instanceof Refusal && refusal.code === "E_NO_OUTLINE" ? error : refusal;
  });
  const { rows, notices, nextOffset } = outline;
  return {
    files: rows.length > 0 ? [{ path: outline.path, rows }] : [],
    totalLines: rows.length,
    totalFiles: Math.min(rows.length, 1),
    notices: [
      `This is the outline. ${(error as Error).message}`,
      ...nextOffset ? [`It goes on: read with outline and offset ${nextOffset}.`] : [],
      ...notices,
    ],
  };
}
