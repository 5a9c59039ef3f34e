/** Moves a file, and has the server fix the imports that the move would break. */
import { lstatSync } from "node:fs";
import { basename, dirname, extname, join, resolve } from "node:path";
import type { WorkspaceEdit } from "vscode-languageserver-protocol";
import { expandPath } from "../../../support/expand_path.ts";
import { toDisplayPath } from "../../display_path.ts";
import type { FileTarget } from "../../files.ts";
import { nameSome } from "../../name_some.ts";
import type { ChangeResult } from "../../results.ts";
import { listFiles } from "../../search/list_files.ts";
import type { Workspace } from "../../workspace.ts";
import { isLspError, LspError } from "../errors.ts";
import type { Turn } from "../project/project.ts";
import { moduleWord } from "../project/word_index.ts";
import { toUri } from "../server/positions.ts";
import { ChangeDraft } from "./change_draft.ts";
import { namesFile } from "./names_file.ts";
import { MAX_NAMED_FILES, prepareSearch } from "./navigate.ts";
import type { Scope } from "./scope.ts";
import { toEditParts } from "./workspace_edit.ts";
import { writeChange } from "./write_change.ts";

interface Move {
  from: FileTarget;
  to: FileTarget;
}

/**
 * Moves a file and fixes its imports, as one batch. Where no server can fix them, the file is moved
 * all the same, and the result says so.
 *
 * @param newName A bare name keeps the file in its folder. Anything else is a path like `path`.
 */
export async function renameFile(
  scope: Scope,
  path: string,
  newName: string,
): Promise<ChangeResult> {
  const { workspace } = scope;
  const move = await resolveMove(workspace, path, newName);
  if (move.from.path === move.to.path) return await workspace.apply([]);
  try {
    const request = { operation: "rename_file", path } as const;
    return await writeChange(scope, request, (turn) => proposeMove(turn, workspace, move));
  } catch (error) {
    if (!isLspError(error, "E_LSP_NO_SERVER") && !isLspError(error, "E_LSP_UNSUPPORTED")) {
      throw error;
    }
    const cause = error.message.split(/(?<=\.) /)[0];
    const own = dirname(move.from.path) === dirname(move.to.path) ? "" : ", nor the file's own";
    const word = moduleWord(move.from.path);
    const users = await findUsers(workspace, move, [word], ["--word-regexp"]);
    const notices = [
      `No imports were fixed${own}. ${cause}`,
      users.length > 0 ? `Check ${list(workspace, users)}.` : `No other file holds "${word}".`,
    ];
    const result = await workspace.apply([{
      kind: "move",
      path: move.from.path,
      to: move.to.path,
    }]);
    return { ...result, notices: [notices.join(" "), ...result.notices] };
  }
}

async function resolveMove(workspace: Workspace, path: string, newName: string): Promise<Move> {
  const { files, root } = workspace;
  const refuse = (message: string) => new LspError("E_LSP_ARGUMENT", message);
  const from = await files.resolve(path);
  const type = (await files.stat(from))?.type;
  if (type === "directory") {
    throw refuse(
      `${from.displayPath} is a folder, and only files can be renamed. Rename each file in it, ` +
        "with the new folder and a final slash as its new name.",
    );
  }
  // The workspace has the words for a file that is missing.
  if (type !== "file") await workspace.open(path);
  if (lstatSync(resolve(root, expandPath(path)), { throwIfNoEntry: false })?.isSymbolicLink()) {
    throw refuse(`${path} is a link. Name the file that it leads to, ${from.displayPath}.`);
  }

  const isBare = !/[\\/]/.test(newName);
  const given = isBare ? join(dirname(from.path), newName) : newName;
  let to = await files.resolve(given);
  if (/[\\/]$/.test(newName) || (await files.stat(to))?.type === "directory") {
    to = await files.resolve(join(to.path, basename(from.path)));
  }
  if (to.path === from.path && basename(given).toLowerCase() === basename(to.path).toLowerCase()) {
    // On a disk that ignores case, the new spelling has been resolved to the old one.
    const path = join(dirname(to.path), basename(given));
    return { from, to: { path, displayPath: toDisplayPath(root, path) } };
  }
  if (to.path !== from.path && await files.stat(to)) {
    throw refuse(`${to.displayPath} exists, and a move never overwrites. Give another name.`);
  }
  const ending = extname(from.path);
  if (ending && !extname(to.path)) {
    throw refuse(
      `"${newName}" has no ending. Give "${newName}${ending}", or "${newName}/" for a folder.`,
    );
  }
  return { from, to };
}

async function proposeMove(turn: Turn, workspace: Workspace, move: Move): Promise<ChangeDraft> {
  const { server, signal } = turn;
  const [from, to] = [move.from.path, move.to.path];
  // A server may register the request only while it loads.
  await server.loaded(from, signal);
  if (!server.offers.fixesImportsOf(from)) {
    throw new LspError("E_LSP_UNSUPPORTED", `${server.launch.name} cannot do that.`);
  }
  const { trouble, broken } = server.progress;
  if (broken) throw new LspError("E_LSP_REFUSED", `${trouble} Mend that before a rename.`);
  // `a/index.ts` is imported as "./a" and as "./index".
  const names = new Set([moduleWord(from), basename(from, extname(from))]);
  for (const name of names) await prepareSearch(turn, from, { name });

  const change = new ChangeDraft(turn, workspace);
  const params = { files: [{ oldUri: toUri(from), newUri: toUri(to) }] };
  await change.addFrom(async () => {
    const edit = await server.ask<WorkspaceEdit>("workspace/willRenameFiles", params, signal);
    return toEditParts(edit ?? {});
  });
  const fixed = change.drafts();
  // The protocol applies the server's edit first. A server may have put the move into it.
  if (change.tree.files.get(to)?.origin !== from) {
    change.tree.apply({ kind: "rename", path: from, to });
  }

  const asPaths = [...names].map((name) => `/${name}`);
  const left: string[] = [];
  for (const path of await findUsers(workspace, move, [basename(from), ...asPaths])) {
    if (fixed.has(path)) continue;
    const document = await workspace.open(path).catch(() => undefined);
    if (!document || namesFile(document.text, path, from)) left.push(path);
  }
  if (left.length > 0) {
    change.notices.push(`The old path may still stand in ${list(workspace, left)}.`);
  } else if (fixed.size === 0) change.notices.push(`${server.launch.name} found no import to fix.`);
  return change;
}

/** The other files of any kind that hold one of these texts. */
async function findUsers(
  workspace: Workspace,
  { from }: Move,
  [containing, ...others]: string[],
  flags: string[] = [],
): Promise<string[]> {
  const args = [...flags, "--glob=!node_modules", ...others.map((text) => `--regexp=${text}`)];
  const paths = await listFiles(workspace, {
    containing: containing || basename(from.path),
    args: [...args, "--no-binary"],
  });
  return paths.filter((path) => path !== from.path);
}

function list({ root }: Workspace, paths: string[]): string {
  return nameSome(paths.map((path) => toDisplayPath(root, path)), MAX_NAMED_FILES);
}
