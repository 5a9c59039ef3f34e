/**
 * The entry behind `dsh-handtools/plugin/tables`.
 *
 * @module
 */
import { loadRow } from "../../host/row.ts";

export const { name, Config, apply } = await loadRow(
  "md-fix-tables",
  "dsh-md-fix-tables",
  () => import("./mod.ts"),
);
