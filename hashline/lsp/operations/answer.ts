/** Answers a request that changes nothing: finds its subject, asks the server, and shows rows. */
import { Refusal } from "../../errors.ts";
import type { Document } from "../../text/document.ts";
import { isLspError } from "../errors.ts";
import type { Turn } from "../project/project.ts";
import type { AnswerBody, LspRequest } from "../results.ts";
import { toUri } from "../server/positions.ts";
import { listActions } from "./code_actions.ts";
import { askDeclared } from "./locate.ts";
import { hover, navigate, type NotedLocation } from "./navigate.ts";
import { groupByLine, showPage } from "./page.ts";
import type { Scope } from "./scope.ts";
import { surveyDiagnostics } from "./survey_diagnostics.ts";
import { surveySymbols } from "./survey_symbols.ts";
import { withSubject } from "./with_subject.ts";

const MAX_ACTIONS = 50;
const NO_ROWS = { files: [], totalLines: 0, totalFiles: 0 };

/** Answers a request that changes nothing. */
export async function answer(scope: Scope, request: LspRequest): Promise<AnswerBody> {
  const { operation, path, symbol, skip } = request;
  const show = async (
    { server }: Turn,
    document: Document,
    locations: NotedLocation[],
    notices: string[] = [],
  ) => {
    const page = await showPage(
      scope.workspace,
      groupByLine(locations, server.lineBreaks),
      skip,
      document,
    );
    const { trouble, broken } = server.progress;
    if (trouble && (broken || locations.length === 0)) notices.push(trouble);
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
      const { byTitle, notices } = await withSubject(scope, request, listActions);
      const titles = [...byTitle.keys()];
      const more = titles.length - MAX_ACTIONS;
      if (more > 0) notices.push(`${more} more are not listed. Narrow them with symbol.`);
      return { ...NO_ROWS, actions: titles.slice(0, MAX_ACTIONS), notices };
    }
    case "rename":
    case "rename_file":
    case "format":
      throw new TypeError(`${operation} changes files`);
    default:
      return await withSubject(scope, request, async (turn, subject, document) => {
        const { locations, notices } = await navigate(
          turn,
          operation,
          subject,
          scope.workspace.root,
        );
        return await show(turn, document, locations, notices);
      });
  }
}

/** Without a working server, a file's symbols come from its outline. */
async function outlineInstead(
  { workspace }: Scope,
  path: string,
  error: unknown,
): Promise<AnswerBody> {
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
