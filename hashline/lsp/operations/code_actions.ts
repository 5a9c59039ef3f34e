import type {
  CodeAction,
  CodeActionOptions,
  Command,
  ExecuteCommandOptions,
} from "vscode-languageserver-protocol";
import { LspError } from "../errors.ts";
import type { Turn } from "../project/project.ts";
import { rangesTouch, toUri } from "../server/positions.ts";
import { ChangeDraft } from "./change_draft.ts";
import { refuseEdit, toFileEdits } from "./file_draft.ts";
import { findRange, type Subject } from "./locate.ts";

/** The actions for a line or symbol, or else for the whole file, by title. Fixes come first. */
export async function listActions(turn: Turn, subject: Subject): Promise<Map<string, CodeAction>> {
  const { server, signal } = turn;
  const range = findRange(turn, subject);
  const wholeFile = !subject.line && !subject.symbol;
  const diagnostics = (await server.diagnostics.of(subject.path, signal) ?? [])
    .filter((diagnostic) => rangesTouch(diagnostic.range, range));
  const offered = await server.ask<(CodeAction | Command)[]>("textDocument/codeAction", {
    textDocument: { uri: toUri(subject.path) },
    range,
    context: { diagnostics, only: wholeFile ? ["source"] : undefined, triggerKind: 1 },
  }, signal);
  const rank = ({ kind, isPreferred }: CodeAction) =>
    isPreferred ? 0 : kind?.startsWith("quickfix") ? 1 : 2;
  const actions = (offered ?? [])
    .map((it) =>
      (typeof it.command === "string" ? { title: it.title, command: it } : it) as CodeAction
    )
    .filter(({ disabled, kind, edit, command }) =>
      !disabled &&
      // A command that the server does not run is meant for an editor's own interface.
      (edit || !command || runs(turn, command)) &&
      !server.launch.hiddenActions?.test(kind ?? "")
    )
    .sort((a, b) => rank(a) - rank(b));
  const byTitle = new Map<string, CodeAction>();
  for (const action of actions) {
    const plain = action.title.replace(/\s+/g, " ").trim().slice(0, 200);
    let title = plain;
    for (let count = 2; byTitle.has(title); count++) title = `${plain} (${count})`;
    byTitle.set(title, action);
  }
  return byTitle;
}

/** Proposes the action with this title, or the only one whose title holds it. */
export async function applyAction(
  turn: Turn,
  subject: Subject,
  title: string,
): Promise<ChangeDraft> {
  const { server, signal } = turn;
  const change = new ChangeDraft(turn);
  let action!: CodeAction;
  await change.addFrom(async () => {
    action = choose(await listActions(turn, subject), title);
    if (
      !action.edit && server.offers.get<CodeActionOptions>("codeAction/resolve")?.resolveProvider
    ) {
      action = await server.ask<CodeAction>("codeAction/resolve", action, signal) ?? action;
    }
    return toFileEdits(action.edit ?? {});
  });
  if (action.command && runs(turn, action.command)) await run(turn, action.command, change);
  else if (action.command && change.drafts.size === 0) {
    throw refuseEdit(`"${action.title}" needs an editor to run ${action.command.command}`);
  }
  return change;
}

function runs({ server }: Turn, { command }: Command): boolean {
  const offer = server.offers.get<ExecuteCommandOptions>("workspace/executeCommand");
  return offer?.commands?.includes(command) ?? false;
}

/** Runs a command. Its edits go into the change, as into an editor's unsaved files. */
async function run({ server, signal }: Turn, command: Command, change: ChangeDraft): Promise<void> {
  let failure: unknown;
  let edits: Promise<unknown> = Promise.resolve();
  server.onEdit = (edit) => {
    const added = edits.then(async () => {
      await change.add(toFileEdits(edit));
      change.preview("text");
    });
    edits = added.catch((error) => failure ??= error);
    return added;
  };
  try {
    change.preview("text");
    const params = { command: command.command, arguments: command.arguments };
    await server.ask("workspace/executeCommand", params, signal);
  } catch (error) {
    failure ??= error;
  } finally {
    server.onEdit = undefined;
    await edits;
    change.preview("before");
  }
  if (failure) throw failure;
}

function choose(actions: ReadonlyMap<string, CodeAction>, wanted: string): CodeAction {
  const titles = [...actions.keys()];
  const matches = actions.has(wanted)
    ? [wanted]
    : titles.filter((title) => title.toLowerCase().includes(wanted.toLowerCase()));
  if (matches.length === 1) return actions.get(matches[0]!)!;
  const choices = (matches.length > 0 ? matches : titles).slice(0, 30).join("\n");
  throw new LspError(
    matches.length > 0 ? "E_LSP_AMBIGUOUS" : "E_LSP_ARGUMENT",
    `${matches.length || "No"} actions here match ${JSON.stringify(wanted)}. ` +
      (choices ? `Give one of these titles:\n${choices}` : "Check the anchor and symbol."),
  );
}
