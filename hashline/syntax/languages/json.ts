import { by } from "./declarations.ts";
import type { Definition } from "./definition.ts";

/** JSON, with or without comments. */
export const JSON: Definition = {
  name: "json",
  extensions: [".json", ".jsonc"],
  embeddedGrammar: () => import("./grammars/json.ts"),
  isIncidental: true,
  dialect: { contexts: [{ code: "…" }, { code: "{…}" }], spellings: ['"…"', '"…":0'] },
  declarations: { pair: by("key", "key") },
  isData: true,
  reader: () => import("../readers/json.ts"),
};
