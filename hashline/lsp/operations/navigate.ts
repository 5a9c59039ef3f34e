/** The questions that change nothing. */
import type {
  CallHierarchyIncomingCall,
  CallHierarchyItem,
  Location,
  WorkspaceSymbol,
} from "vscode-languageserver-protocol";
import { toDisplayPath } from "../../display_path.ts";
import { nameSome } from "../../name_some.ts";
import type { Turn } from "../project/project.ts";
import { toPath } from "../server/positions.ts";
import { askHover, askLocations, findOccurrence, type Occurrence, type Subject } from "./locate.ts";
import { findUnresolvedUses } from "./unresolved_uses.ts";

/** The most files that are opened so that a server searches them. */
export const MAX_MENTIONS = 2000;
/** The most files that a notice names. */
export const MAX_NAMED_FILES = 20;
/** The most that are named for a doubt alone. */
const MAX_DOUBTFUL_FILES = 8;
const FEW_MENTIONS = 30;
const MAX_HOVER_CHARACTERS = 4000;

/** A location, with a remark for its row. */
export interface NotedLocation extends Location {
  note?: string;
}

/** Locations, and what the reader must know about them. */
export interface Answer {
  locations: NotedLocation[];
  notices: string[];
}

const METHODS = {
  definition: "textDocument/definition",
  type_definition: "textDocument/typeDefinition",
  implementation: "textDocument/implementation",
  references: "textDocument/references",
} as const;

/**
 * Makes a search for a name cover the whole project. Most servers search only what the open files
 * lead them to, which misses sibling packages and tests that the configuration leaves out; so each
 * file that holds the name is opened, unless the server shows that it knows it.
 *
 * @returns Whether they were few enough for that.
 */
export async function prepareSearch(
  turn: Turn,
  path: string,
  { name, at }: Pick<Occurrence, "name"> & Partial<Occurrence>,
): Promise<boolean> {
  const { project, server, signal } = turn;
  const { loadsProject, listsFilesLate } = server.launch;
  const mentions = loadsProject
    ? []
    : await project.files.words.mentioning(name, signal, { generated: listsFilesLate });
  const unseen = new Set(mentions.filter((path) => !server.documents.get(path)));
  if (at && unseen.size > FEW_MENTIONS && server.offers.get("textDocument/references")) {
    // One request costs less than opening many files, and a file in its answer is loaded.
    await server.loaded(path, signal);
    for (const { uri } of await askReferences(turn, at)) unseen.delete(toPath(uri) ?? uri);
  }
  if (unseen.size <= MAX_MENTIONS) await project.files.open(server, unseen);
  await server.loaded(path, signal);
  return unseen.size <= MAX_MENTIONS;
}

/** The references to a symbol, its declaration among them. */
export function askReferences(turn: Turn, at: Occurrence["at"]): Promise<Location[]> {
  return askLocations(turn, METHODS.references, { ...at, context: { includeDeclaration: true } });
}

/** Answers `definition`, `type_definition`, `implementation`, `references` and `callers`. */
export async function navigate(
  turn: Turn,
  operation: keyof typeof METHODS | "callers",
  subject: Subject,
  root: string,
): Promise<Answer> {
  const occurrence = await findOccurrence(turn, subject);
  const { name, at } = occurrence;
  if (operation === "definition" || operation === "type_definition") {
    return { locations: await askLocations(turn, METHODS[operation], at), notices: [] };
  }
  const complete = await prepareSearch(turn, subject.path, occurrence);
  let locations: NotedLocation[];
  if (operation === "callers") locations = await findCallers(turn, occurrence);
  else if (operation === "references") locations = await askReferences(turn, at);
  else locations = await askLocations(turn, METHODS[operation], at);
  const notices = [
    ...complete ? await describeUnresolved(turn, root, name, subject.path, locations) : [],
    ...await describeGaps(turn, root, name, complete, locations),
  ];
  return { locations, notices };
}

/** The source files that hold `name`, apart from those that the server has `dealtWith`. */
export async function findLeftOut(
  { project, signal }: Turn,
  name: string,
  dealtWith: (path: string) => boolean,
): Promise<string[]> {
  return (await project.files.words.mentioning(name, signal)).filter((path) => !dealtWith(path));
}

/** Names the files whose uses a search from `origin` may have missed, and the cause if known. */
async function describeUnresolved(
  turn: Turn,
  root: string,
  name: string,
  origin: string,
  found: readonly Location[],
): Promise<string[]> {
  const reached = new Set(found.map(({ uri }) => toPath(uri)));
  const missing = await findLeftOut(turn, name, (path) => reached.has(path));
  const { paths, unasked } = await findUnresolvedUses(turn, name, origin, missing);
  if (paths.length === 0) return [];
  const list = nameSome(paths.map((path) => toDisplayPath(root, path)), MAX_DOUBTFUL_FILES);
  const rest = unasked > 0 ? `, and perhaps in ${unasked} others` : "";
  return [
    `"${name}" is unresolved in ${list}${rest}, so uses may be missing. Check with grep.`,
    ...turn.server.diagnostics.describeConfiguration(root, paths),
  ];
}

/**
 * Says where a search for a name did not look.
 *
 * @param root The folder that paths in messages start from.
 * @param complete What {@linkcode prepareSearch} returned.
 */
async function describeGaps(
  turn: Turn,
  root: string,
  name: string,
  complete: boolean,
  found: readonly Location[],
): Promise<string[]> {
  const reached = found.flatMap(({ uri }) => toPath(uri) ?? []);
  const notices = await describeOutOfReach(turn, root, name, reached, "the server does not read");
  if (complete) return notices;
  return [
    `Over ${MAX_MENTIONS} files hold "${name}", so only the parts of the project that the ` +
    "server had loaded were searched. Check the rest with grep.",
    ...notices,
  ];
}

/**
 * Names the components, notebooks and oversized files that hold `name`, unless they were `reached`.
 *
 * @param why Ends the sentence '"total" also stands in cart.vue, which'.
 */
export async function describeOutOfReach(
  { project, signal }: Turn,
  root: string,
  name: string,
  reached: Iterable<string>,
  why: string,
): Promise<string[]> {
  const paths = new Set(await project.files.words.outOfReach(name, signal));
  for (const path of reached) paths.delete(path);
  if (paths.size === 0) return [];
  const list = nameSome([...paths].map((path) => toDisplayPath(root, path)), MAX_NAMED_FILES);
  return [`"${name}" also stands in ${list}, which ${why}. Check with grep.`];
}

async function findCallers({ server, signal }: Turn, { at }: Occurrence): Promise<NotedLocation[]> {
  const locations: NotedLocation[] = [];
  const items = await server.ask<CallHierarchyItem[]>(
    "textDocument/prepareCallHierarchy",
    at,
    signal,
  );
  for (const item of items ?? []) {
    const calls = await server.ask<CallHierarchyIncomingCall[]>(
      "callHierarchy/incomingCalls",
      { item },
      signal,
    );
    for (const { from: { uri, name, kind, selectionRange }, fromRanges } of calls ?? []) {
      // Kinds 1 and 2 are a file and a module, which the heading already names.
      const note = kind > 2 ? `in ${name.slice(0, 100)}` : undefined;
      for (const range of fromRanges.length > 0 ? fromRanges : [selectionRange]) {
        locations.push({ uri, range, note });
      }
    }
  }
  return locations;
}

/** A symbol's type and documentation, or nothing. */
export async function hover(turn: Turn, subject: Subject): Promise<string> {
  const { at } = await findOccurrence(turn, subject);
  const text = await askHover(turn, at);
  if (text.length <= MAX_HOVER_CHARACTERS) return text;
  const head = text.slice(0, MAX_HOVER_CHARACTERS).replace(/\p{Surrogate}$/u, "");
  return `${head}\n(${text.length - head.length} more characters; see the definition)`;
}

/** The project's declarations whose names hold `query`; `exact` are those that equal it. */
export async function searchSymbols(
  turn: Turn,
  path: string,
  query: string,
  root: string,
): Promise<{ exact: NotedLocation[]; similar: NotedLocation[]; notices: string[] }> {
  const complete = await prepareSearch(turn, path, { name: query });
  const found = await turn.server.ask<WorkspaceSymbol[]>(
    "workspace/symbol",
    { query },
    turn.signal,
  );
  const start = { line: 0, character: 0 };
  const toLocation = ({ location }: WorkspaceSymbol) => ({
    range: { start, end: start },
    ...location,
  });
  const isExact = ({ name }: WorkspaceSymbol) => name === query || name.endsWith(`.${query}`);
  // Servers match scattered letters too, which buries what was asked for.
  const last = query.split(/\.|::/).at(-1)!.toLowerCase();
  const matches = (found ?? []).filter(({ name }) => name.toLowerCase().includes(last));
  // Deno adds the declarations of its built-in library, which are no files.
  const symbols = matches.filter(({ location }) => !location.uri.startsWith("deno:"));
  const notices = await describeGaps(turn, root, query, complete, symbols.map(toLocation));
  const { name, maxSymbols = Infinity } = turn.server.launch;
  // Servers put the best matches first, so a list that ends in poor ones holds all the good ones.
  if (matches.length >= maxSymbols) {
    notices.push(`${name} stops at ${maxSymbols} symbols. Give more of the name, or use grep.`);
  }
  return {
    notices,
    exact: symbols.filter(isExact).map(toLocation),
    similar: symbols.filter((symbol) => !isExact(symbol)).map(toLocation),
  };
}
