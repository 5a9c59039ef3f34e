/**
 * The entry behind `dsh-handtools/plugin/hashline`.
 *
 * @module
 */
import { loadRow } from "../../host/row.ts";

export const { name, Config, apply } = await loadRow(
  "hashline",
  "dsh-hashline-edittool",
  () => import("./mod.ts"),
);
