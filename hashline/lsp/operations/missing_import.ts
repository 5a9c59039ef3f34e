import type {
  CodeAction,
  CompletionItem,
  CompletionList,
  CompletionOptions,
  Range,
} from "vscode-languageserver-protocol";
import type { Turn } from "../project/project.ts";
import { LineMap, toUri } from "../server/positions.ts";
import { askDeclared, isName, type Subject } from "./locate.ts";

/** The most modules that are offered for one name. */
const MAX_IMPORTS = 5;
/** The most files that hold the name, and that the server is made to look at. */
const MAX_ANALYSED = 200;

/**
 * Fixes that import the name at `range`, for a server that has no such action. pyright is one: it
 * offers imports only when the name is completed, as an edit that comes with the completion.
 */
export async function findImports(
  turn: Turn,
  subject: Subject,
  range: Range,
): Promise<CodeAction[]> {
  const { project, server, signal } = turn;
  const offer = server.offers.get<CompletionOptions>("textDocument/completion");
  const lines = new LineMap(subject.text, server.lineBreaks);
  const name = subject.text.slice(lines.offsetAt(range.start), lines.offsetAt(range.end));
  if (!offer || !isName(name)) return [];
  // pyright offers the names of only those files that it has analysed.
  const mentions = (await project.files.words.mentioning(name, signal)).slice(0, MAX_ANALYSED);
  await project.files.open(server, mentions);
  for (const path of mentions) {
    if (server.documents.get(path) && server.offers.get("textDocument/documentSymbol")) {
      await askDeclared(turn, path);
    }
  }
  const uri = toUri(subject.path);
  const params = { textDocument: { uri }, position: range.end };
  const answer = await server.ask<CompletionList | CompletionItem[]>(
    "textDocument/completion",
    params,
    signal,
  );
  const items = Array.isArray(answer) ? answer : answer?.items ?? [];
  const actions: CodeAction[] = [];
  for (const item of items.filter(({ label }) => label === name).slice(0, MAX_IMPORTS)) {
    const resolved = item.additionalTextEdits || !offer.resolveProvider
      ? item
      : await server.ask<CompletionItem>("completionItem/resolve", item, signal);
    const edits = resolved?.additionalTextEdits ?? [];
    // Some imports need the name itself written otherwise, as `module.name`.
    const spelled = resolved?.textEdit?.newText ?? resolved?.insertText ?? name;
    if (edits.length === 0 || spelled !== name) continue;
    const statement = edits.map(({ newText }) => newText).join(" ").trim();
    const source = item.labelDetails?.description ?? statement;
    actions.push({
      title: `Add import of ${name}: ${/\bimport\b/.test(statement) ? statement : source}`,
      kind: "quickfix",
      edit: { changes: { [uri]: edits } },
    });
  }
  return actions;
}
