import type { ChangeResult } from "../../results.ts";
import type { LspRequest } from "../results.ts";
import { applyAction } from "./code_actions.ts";
import { format } from "./format.ts";
import { rename } from "./rename.ts";
import { renameFile } from "./rename_file.ts";
import type { Scope } from "./scope.ts";
import { writeChange } from "./write_change.ts";

/** Carries out a request that changes files. */
export function change(scope: Scope, request: LspRequest): Promise<ChangeResult> {
  const { operation, path = "", newName = "", action = "" } = request;
  if (operation === "rename_file") return renameFile(scope, path, newName);
  return writeChange(scope, request, (turn, subject) => {
    if (operation === "rename") return rename(turn, subject, newName, scope);
    if (operation === "format") return format(turn, subject, scope);
    return applyAction(turn, subject, action, scope);
  });
}
