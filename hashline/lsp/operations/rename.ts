import type { Position, Range, TextEdit, WorkspaceEdit } from "vscode-languageserver-protocol";
import { isInside } from "../../../support/is_inside.ts";
import { nameSome } from "../../name_some.ts";
import { LspError } from "../errors.ts";
import { toDisplayPath } from "../../display_path.ts";
import { groupBy } from "../../group_by.ts";
import type { Turn } from "../project/project.ts";
import { readLeniently } from "../project/read_text.ts";
import { wordsOf } from "../project/word_index.ts";
import { hasOddBreaks, LineMap, toPath, toUri } from "../server/positions.ts";
import { ChangeDraft, isDependency } from "./change_draft.ts";
import { askLocations, findOccurrence, isName, type Occurrence, type Subject } from "./locate.ts";
import {
  askReferences,
  describeOutOfReach,
  findLeftOut,
  MAX_MENTIONS,
  MAX_NAMED_FILES,
  prepareSearch,
} from "./navigate.ts";
import type { Scope } from "./scope.ts";
import {
  type EditPart,
  type FileEdits,
  isFileEdits,
  refuseEdit,
  toEditParts,
} from "./workspace_edit.ts";

/** Proposes a rename throughout the project. */
export async function rename(
  turn: Turn,
  subject: Subject,
  newName: string,
  { workspace, remedies }: Scope,
): Promise<ChangeDraft> {
  const { root } = workspace;
  const { project, server, signal } = turn;
  // Some servers write whatever they are given.
  if (project.language.custom ? /\s/.test(newName) : !isName(newName)) {
    throw new LspError(
      "E_LSP_ARGUMENT",
      `${JSON.stringify(newName)} is not a valid name. ${remedies.giveBareName}`,
    );
  }
  const occurrence = await findOccurrence(turn, subject);
  const { name, at } = occurrence;
  const change = new ChangeDraft(turn, workspace);
  if (name === newName) return change;
  if (!await prepareSearch(turn, subject.path, occurrence)) {
    throw new LspError(
      "E_LSP_LIMIT",
      `Over ${MAX_MENTIONS} files hold "${name}", too many to be sure of a whole rename. ` +
        remedies.renameAnotherWay,
    );
  }
  const { trouble, broken } = server.progress;
  if (broken) throw new LspError("E_LSP_REFUSED", `${trouble} Mend that before a rename.`);
  if (trouble) change.notices.push(trouble);
  const cannot = new LspError(
    "E_LSP_REFUSED",
    `${server.launch.name} cannot rename "${name}" here. Name a symbol that this project declares.`,
  );
  const { prepareProvider } =
    server.offers.get<{ prepareProvider: boolean }>("textDocument/rename") ??
      {};
  if (prepareProvider && !await server.ask("textDocument/prepareRename", at, signal)) throw cannot;
  if (await isForeign(turn, subject, occurrence)) throw cannot;
  await change.addFrom(async () => {
    const parts = await renameThroughAliases(turn, occurrence, newName);
    const files = parts.filter(isFileEdits);
    const passedOver = server.launch.renamesIncludedOnly && files.length > 0
      ? await renamePassedOver(turn, occurrence, newName, files)
      : [];
    for (const file of [...files, ...passedOver]) await assertOnTarget(turn, file, name);
    return [...passedOver, ...parts];
  }, (file) => isOnTarget(turn, file, name));
  if (change.isEmpty) throw cannot;
  const drafts = change.drafts();

  const list = (paths: string[]) =>
    nameSome(paths.map((path) => toDisplayPath(root, path)), MAX_NAMED_FILES);
  const left = await findLeftOut(turn, name, (path) => {
    const draft = drafts.get(path);
    return draft !== undefined && !wordsOf(draft.text).has(name);
  });
  if (left.length > 0) {
    change.notices.push(
      `"${name}" remains in ${list(left)}: as text, another symbol or an unresolved use.`,
      ...server.diagnostics.describeConfiguration(root, left),
    );
  }
  const clashes = [...drafts].filter(([, { before }]) => wordsOf(before).has(newName));
  if (clashes.length > 0) {
    const where = list(clashes.map(([path]) => path));
    change.notices.push(`"${newName}" was already in ${where}; check that the two do not clash.`);
  }
  const why = "the rename did not reach";
  change.notices.push(...await describeOutOfReach(turn, root, name, drafts.keys(), why));
  return change;
}

/**
 * Whether the name is a member or a built-in that is declared outside the project. Deno would
 * rename its uses alone. Other names from outside are imports, which can be given an alias.
 */
async function isForeign(turn: Turn, { text }: Subject, { at }: Occurrence): Promise<boolean> {
  if (!turn.server.offers.get("textDocument/definition")) return false;
  const definitions = await askLocations(turn, "textDocument/definition", at);
  const isMember =
    text[new LineMap(text, turn.server.lineBreaks).offsetAt(at.position) - 1] === ".";
  return definitions.length > 0 && definitions.every(({ uri }) => {
    const path = toPath(uri);
    const outside = path === undefined || isDependency(turn, path);
    return uri.startsWith("deno:/asset/") || isMember && outside;
  });
}

/** Renames the references, spelled the same, in the project's files that are not among `files`. */
async function renamePassedOver(
  turn: Turn,
  { name, at }: Occurrence,
  newText: string,
  files: readonly FileEdits[],
): Promise<FileEdits[]> {
  const { documents, lineBreaks } = turn.server;
  const references = groupBy(await askReferences(turn, at), ({ uri }) => toPath(uri) ?? uri);
  for (const { path } of files) references.delete(path);
  return [...references].flatMap(([path, locations]) => {
    const text = documents.get(path)?.text;
    if (text === undefined || isDependency(turn, path)) return [];
    if (turn.project.files.words.isIgnored(path)) return [];
    const lines = new LineMap(text, lineBreaks);
    const edits = locations.map(({ range }) => ({ range, newText })).filter(({ range }) =>
      spelling(text, lines, range) === name
    );
    return edits.length > 0 ? [{ kind: "edit", path, edits }] : [];
  });
}

/** Whether each edit replaces exactly the name in the file's text. */
async function isOnTarget(turn: Turn, { path, edits }: FileEdits, name: string): Promise<boolean> {
  const text = await textOf(turn, path) ?? "";
  const lines = new LineMap(text, turn.server.lineBreaks);
  return edits.every(({ range }) => spelling(text, lines, range) === name);
}

/** Where servers disagree on what ends a line, an edit must be seen to land on the name. */
async function assertOnTarget(turn: Turn, file: FileEdits, name: string): Promise<void> {
  const text = turn.server.documents.get(file.path)?.text ?? "";
  if (!hasOddBreaks(text) || await isOnTarget(turn, file, name)) return;
  throw refuseEdit(`${file.path} has a lone CR or a Unicode line break, which misleads the server`);
}

async function textOf({ server }: Turn, path: string): Promise<string | undefined> {
  return server.documents.get(path)?.text ?? (await readLeniently([path])).get(path);
}

function spelling(text: string, lines: LineMap, { start, end }: Range): string {
  return text.slice(lines.offsetAt(start), lines.offsetAt(end));
}

/**
 * TypeScript stops a rename at a module's edge, writing `old as new` in an import and `new as old`
 * in an export. This carries it across. The setting that turns those aliases off would also rename
 * the key in `{ old }`, and break whoever reads it.
 */
async function renameThroughAliases(
  turn: Turn,
  { name, at }: Occurrence,
  newName: string,
): Promise<EditPart[]> {
  const { server, signal } = turn;
  const ask = async (uri: string, position: Position) => {
    const params = { textDocument: { uri }, position, newName };
    return toEditParts(
      await server.ask<WorkspaceEdit>("textDocument/rename", params, signal) ?? {},
    );
  };
  const [imported, exported] = [`${name} as ${newName}`, `${newName} as ${name}`];
  const keyOf = (path: string, { range: { start } }: TextEdit) =>
    `${start.line}:${start.character} ${path}`;
  const keysOf = (files: FileEdits[], ...texts: string[]) =>
    files.flatMap(({ path, edits }) =>
      edits.filter(({ newText }) => texts.includes(newText)).map((edit) => keyOf(path, edit))
    );
  const parts = await ask(at.textDocument.uri, at.position);
  const local = parts.filter(isFileEdits);
  if (local.length < parts.length || keysOf(local, imported, exported).length === 0) return parts;

  const files = [...local];
  if (keysOf(local, imported).length > 0) {
    const [definition] = await askLocations(turn, "textDocument/definition", at);
    const path = definition && toPath(definition.uri);
    const text = path && isInside(turn.project.root, path) && !isDependency(turn, path)
      ? await textOf(turn, path)
      : undefined;
    // A name from a package, or one that is already an alias, can only be aliased here.
    if (text === undefined) return local;
    const offset = new LineMap(text, server.lineBreaks).offsetAt(definition!.range.start);
    if ([...wordsOf(text.slice(offset, offset + name.length + 2))][0] !== name) return local;
    files.push(...(await ask(definition!.uri, definition!.range.start)).filter(isFileEdits));
  }
  const merged = new Map<string, FileEdits>();
  const crossed = new Set<string>();
  // `files` grows as exports are crossed.
  for (const { path, version, edits } of files) {
    for (const edit of edits) {
      const key = keyOf(path, edit);
      // Where two renames meet, both sides of the alias have the new name.
      const known = merged.get(key)?.edits[0].newText ?? edit.newText;
      const newText = known === edit.newText ? known : newName;
      merged.set(key, { kind: "edit", path, version, edits: [{ ...edit, newText }] });
      if (edit.newText !== exported || crossed.has(key)) continue;
      crossed.add(key);
      files.push(...(await ask(toUri(path), edit.range.start)).filter(isFileEdits));
    }
  }
  return [...groupBy(merged.values(), ({ path }) => path).values()]
    .map((files) => ({ ...files[0], edits: files.flatMap(({ edits }) => edits) }));
}
