/** Carries out a request that changes files: asks the server, and writes its answer. */
import type { SpliceProposal } from "../../edit/apply.ts";
import type { ChangeResult } from "../../results.ts";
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

/** Writes what the server proposes, as one batch. */
export async function change(scope: Scope, request: LspRequest): Promise<ChangeResult> {
  const { operation, newName, action } = request;
  const propose = (turn: Turn, subject: Subject) =>
    operation === "rename"
      ? rename(turn, subject, newName!, scope)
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
      return current && files && { files, notices: drafted.notices };
    }, operation === "rename");
    if (!planned) continue;
    const { files, notices } = planned;
    const result = await scope.workspace.apply(files);
    return { ...result, notices: [...notices, ...result.notices] };
  }
  throw new LspError(
    "E_LSP_STALE",
    "Files kept changing while the server worked; nothing was written. Try again once they rest.",
  );
}

/** The drafts as splices of the workspace's documents, or `undefined` if one has moved on. */
async function toProposals(
  { workspace }: Scope,
  { drafts }: ChangeDraft,
): Promise<SpliceProposal[] | undefined> {
  const files = new Map<string, SpliceProposal & { text: string }>();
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
