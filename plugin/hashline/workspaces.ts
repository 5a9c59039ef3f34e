/**
 * Builds the workspace of one call from the host's services. Loaded on the first call.
 *
 * @module
 */
import type { ToolExecution } from "@deepseek-ai/dsh-tools";
import { formatRows, type Row, type RowSettings, Workspace } from "../../hashline/mod.ts";
import type { WorkspaceOptions } from "../../hashline/mod.ts";
import { hostFiles } from "../host/files.ts";
import type { OnCut } from "../host/history.ts";
import { type Policy, sessionFolder } from "../host/session.ts";
import { confinedSpawn } from "../host/spawn.ts";
import { transformWrite } from "../host/transform.ts";
import type { Toolkit } from "./extension.ts";

/** The calling agent's workspace, and what to do if the host cuts the call's result short. */
export function openWorkspace(
  kit: Toolkit,
  exec: ToolExecution,
  policy: Policy,
  options: Pick<WorkspaceOptions, "store" | "agent" | "checks">,
): { workspace: Workspace; onCut: OnCut } {
  const { ctx } = kit;
  const settings = kit.settings();
  const files = hostFiles(ctx, exec, policy);
  const shown: [path: string, rows: Row[]][] = [];
  const workspace = new Workspace({
    ...options,
    root: sessionFolder(exec),
    settings,
    files,
    observations: files,
    // The workspace starts only ripgrep, which cannot write. The host's grep does not confine it.
    spawn: confinedSpawn(ctx, undefined),
    signal: exec.signal,
    outliner: kit.outliner,
    transform: async ({ path, displayPath }, text) =>
      (await transformWrite(ctx, { exec, path, displayPath, text }))?.text ?? text,
    onShown: (path, rows) => shown.push([path, rows]),
  });
  const onCut: OnCut = (remaining) => {
    for (const [path, rows] of shown) {
      const hidden = rows.filter((row) => !isPrinted(row, `${remaining}\n`, settings));
      workspace.retract(path, hidden).catch(() => {});
    }
  };
  return { workspace, onCut };
}

function isPrinted(row: Row, text: string, settings: RowSettings): boolean {
  if (settings.outputFormat === "json") return text.includes(JSON.stringify(row));
  return (["all", "none"] as const).some((lineNumbers) => {
    const [line] = formatRows([row], { ...settings, lineNumbers }).split("\n");
    return text.includes(`\n${line}\n`);
  });
}
