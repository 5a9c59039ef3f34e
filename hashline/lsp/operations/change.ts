/** Carries out a request that changes files: asks the server, and writes its answer. */
import { toDisplayPath } from "../../display_path.ts";
import type { Proposal } from "../../edit/apply.ts";
import { nameSome } from "../../name_some.ts";
import type { ChangeResult } from "../../results.ts";
import { listFiles } from "../../search/list_files.ts";
import { LspError } from "../errors.ts";
import type { Turn } from "../project/project.ts";
import type { LspRequest } from "../results.ts";
import type { ChangeDraft } from "./change_draft.ts";
import { applyAction } from "./code_actions.ts";
import { refuseEdit } from "./file_draft.ts";
import { format } from "./format.ts";
import type { Subject } from "./locate.ts";
import { rename } from "./rename.ts";
import type { Scope } from "./scope.ts";
import { withSubject } from "./with_subject.ts";

/** Times that a change is worked out while other files keep changing under it. */
const ATTEMPTS = 3;
const EMBEDDED_CODE = [
  "--no-require-git",
  "--word-regexp",
  "--glob=!node_modules",
  "--type-add=embedded:*.{vue,svelte,astro,mdx,ipynb}",
  "--type=embedded",
];

/** Writes what the server proposes, as one batch. */
export async function change(scope: Scope, request: LspRequest): Promise<ChangeResult> {
  const { operation, newName, action } = request;
  const propose = (turn: Turn, subject: Subject) =>
    operation === "rename"
      ? rename(turn, subject, newName!, scope.remedies)
      : operation === "format"
      ? format(turn, subject)
      : applyAction(turn, subject, action!);
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const planned = await withSubject(scope, request, async (turn, subject) => {
      const drafted = await propose(turn, subject);
      const files = await toProposals(scope, drafted);
      await turn.project.files.poll();
      // A use of the name that appeared meanwhile would be left behind.
      const current = operation !== "rename" || turn.epoch === turn.project.files.epoch;
      return current && files && { files, drafted, root: turn.project.root };
    }, operation === "rename");
    if (!planned) continue;
    const { files, root, drafted: { notices, renamed } } = planned;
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
  changed: readonly Proposal[],
): Promise<string[]> {
  const paths = (await listFiles(workspace, { path: root, containing: name, args: EMBEDDED_CODE }))
    .filter((path) => !changed.some(({ document }) => document.path === path));
  if (paths.length === 0) return [];
  const list = nameSome(paths.map((path) => toDisplayPath(workspace.root, path)), 5);
  return [`"${name}" also stands in ${list}, which the rename did not reach. Check with grep.`];
}

/** The drafts as splices of the workspace's documents, or `undefined` if one has moved on. */
async function toProposals(
  { workspace }: Scope,
  { drafts }: ChangeDraft,
): Promise<Proposal[] | undefined> {
  const files = new Map<string, Proposal & { text: string }>();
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
