/**
 * The entry behind `dsh-handtools/plugin/git`.
 *
 * @module
 */
import { loadRow } from "../../host/row.ts";

export const { name, Config, apply } = await loadRow(
  "git-tools",
  "dsh-git-tools",
  () => import("./mod.ts"),
);
