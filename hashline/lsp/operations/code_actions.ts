import type {
  CodeAction,
  CodeActionOptions,
  Command,
  ExecuteCommandOptions,
} from "vscode-languageserver-protocol";
import { groupBy } from "../../group_by.ts";
import { LspError } from "../errors.ts";
import type { Turn } from "../project/project.ts";
import { describe, isError } from "../server/diagnostics.ts";
import { rangesTouch, toUri } from "../server/positions.ts";
import { ChangeDraft } from "./change_draft.ts";
import { findRange, type Subject } from "./locate.ts";
import { findImports } from "./missing_import.ts";
import type { Scope } from "./scope.ts";
import { refuseEdit, toEditParts } from "./workspace_edit.ts";

/** The most errors on a line or symbol for which imports are sought. */
const MAX_IMPORTED_NAMES = 3;

/** What can be done at a place. */
export interface Actions {
  /** Fixes come first. */
  byTitle: Map<string, CodeAction>;
  /** Why there is no fix, if there is none. */
  notices: string[];
}

/** The actions for a line or symbol, or else for the whole file. */
export async function listActions(turn: Turn, subject: Subject): Promise<Actions> {
  const { server, signal } = turn;
  const inFile = await server.diagnostics.of(subject.path, signal);
  const range = findRange(turn, subject, inFile?.filter(isError) ?? []);
  const wholeFile = !subject.line && !subject.symbol;
  const diagnostics = (inFile ?? []).filter((diagnostic) => rangesTouch(diagnostic.range, range));
  const only = wholeFile ? ["quickfix", "source"] : undefined;
  const offered = await server.ask<(CodeAction | Command)[]>("textDocument/codeAction", {
    textDocument: { uri: toUri(subject.path) },
    range,
    context: { diagnostics, only, triggerKind: 1 },
  }, signal) ?? [];
  const errors = diagnostics.filter(isError);
  if (!offered.some(({ title }) => /^(add|update)? ?import\b/i.test(title))) {
    const distinct = [...groupBy(errors, describe).values()].slice(0, MAX_IMPORTED_NAMES);
    for (const [error] of distinct) offered.push(...await findImports(turn, subject, error.range));
  }
  const rank = ({ kind, isPreferred }: CodeAction) =>
    isPreferred ? 0 : kind?.startsWith("quickfix") ? 1 : 2;
  const actions = offered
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
  for (const [title, namesakes] of groupBy(actions, titleOf)) {
    // A fix is offered again for each error that it mends.
    const effects = groupBy(
      namesakes,
      ({ edit, command, data }) => JSON.stringify(edit ?? command ?? data),
    );
    [...effects.values()].forEach(([action], index) => {
      byTitle.set(index === 0 ? title : `${title} (${index + 1})`, action);
    });
  }

  const { name } = server.launch;
  const notices: string[] = [];
  if (!inFile) notices.push(`Errors, and so their fixes, are unknown: ${name} did not report.`);
  else if (errors.length > 0 && !actions.some((action) => rank(action) < 2)) {
    notices.push(
      `${name} has no fix for \`${describe(errors[0])}\`. It can import a name only from files ` +
        "and packages that this file's configuration includes.",
    );
  } else if (errors.length === 0 && actions.length === 0) {
    notices.push(`${name} sees no error here, so it offers no fix.`);
  }
  return { byTitle, notices };
}

function titleOf({ title }: CodeAction): string {
  return title.replace(/\s+/g, " ").trim().slice(0, 200);
}

/** Proposes the action with this title, or the only one whose title holds it. */
export async function applyAction(
  turn: Turn,
  subject: Subject,
  title: string,
  { workspace }: Scope,
): Promise<ChangeDraft> {
  const { server, signal } = turn;
  const change = new ChangeDraft(turn, workspace);
  let action!: CodeAction;
  await change.addFrom(async () => {
    action = choose(await listActions(turn, subject), title);
    if (
      !action.edit && server.offers.get<CodeActionOptions>("codeAction/resolve")?.resolveProvider
    ) {
      action = await server.ask<CodeAction>("codeAction/resolve", action, signal) ?? action;
    }
    return toEditParts(action.edit ?? {});
  });
  if (action.command && runs(turn, action.command)) await run(turn, action.command, change);
  else if (action.command && change.isEmpty) {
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
      await change.add(toEditParts(edit));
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

function choose({ byTitle: actions, notices }: Actions, wanted: string): CodeAction {
  const titles = [...actions.keys()];
  const matches = actions.has(wanted)
    ? [wanted]
    : titles.filter((title) => title.toLowerCase().includes(wanted.toLowerCase()));
  if (matches.length === 1) return actions.get(matches[0]!)!;
  const choices = (matches.length > 0 ? matches : titles).slice(0, 30).join("\n");
  throw new LspError(
    matches.length > 0 ? "E_LSP_AMBIGUOUS" : "E_LSP_ARGUMENT",
    `${matches.length || "No"} actions here match ${JSON.stringify(wanted)}. ` +
      (choices
        ? `Give one of these titles:\n${choices}`
        : notices[0] ?? "Check the anchor and symbol."),
  );
}
