import type { ChangeResult } from "../../results.ts";
import { LspError } from "../errors.ts";
import type { Turn } from "../project/project.ts";
import { isRename, type LspRequest } from "../results.ts";
import type { ChangeDraft } from "./change_draft.ts";
import type { Subject } from "./locate.ts";
import type { Scope } from "./scope.ts";
import { withSubject } from "./with_subject.ts";

/** Times that a change is worked out while other files keep changing under it. */
const ATTEMPTS = 3;

/** Writes what `propose` gets from the server, as one batch. */
export async function writeChange(
  scope: Scope,
  request: LspRequest,
  propose: (turn: Turn, subject: Subject) => Promise<ChangeDraft>,
): Promise<ChangeResult> {
  // A rename must reach every use, so it fails if one may have appeared meanwhile.
  const thorough = isRename(request);
  for (let attempt = 0; attempt < ATTEMPTS; attempt++) {
    const planned = await withSubject(scope, request, async (turn, subject) => {
      const change = await propose(turn, subject);
      const proposals = await change.toProposals();
      await turn.project.files.poll();
      const current = !thorough || turn.epoch === turn.project.files.epoch;
      return current && proposals && { proposals, notices: change.notices };
    }, thorough);
    if (!planned) continue;
    const result = await scope.workspace.apply(planned.proposals, {
      isPredictable: isRename(request),
    });
    return { ...result, notices: [...planned.notices, ...result.notices] };
  }
  throw new LspError(
    "E_LSP_STALE",
    "Files kept changing while the server worked; nothing was written. Try again once they rest.",
  );
}
