import type { FormattingOptions, TextEdit } from "vscode-languageserver-protocol";
import { indentUnit } from "../../text/indentation.ts";
import type { Turn } from "../project/project.ts";
import { toUri } from "../server/positions.ts";
import { ChangeDraft } from "./change_draft.ts";
import type { Subject } from "./locate.ts";
import type { Scope } from "./scope.ts";

/** Proposes the server's formatting of a whole file. */
export async function format(
  turn: Turn,
  { path, text }: Subject,
  { workspace }: Scope,
): Promise<ChangeDraft> {
  const params = { textDocument: { uri: toUri(path) }, options: optionsFor(text) };
  const edits = await turn.server.ask<TextEdit[]>("textDocument/formatting", params, turn.signal);
  const change = new ChangeDraft(turn, workspace);
  await change.add([{ kind: "edit", path, edits: edits ?? [] }]);
  return change;
}

/** The indentation that a text mostly uses, for servers that have no configuration of their own. */
function optionsFor(text: string): FormattingOptions {
  const unit = indentUnit(text) ?? "  ";
  return unit.includes("\t")
    ? { tabSize: 4, insertSpaces: false }
    : { tabSize: unit.length, insertSpaces: true };
}
