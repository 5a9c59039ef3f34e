/**
 * The file tools: time and memory beside DSH's built-ins, and the time of what those cannot do.
 *
 * `--only files,grep,forms` runs some of the parts.
 *
 * @module
 */
import { parseArgs } from "node:util";
import { installPeers } from "../peers.ts";
import { timeFiles } from "./files.ts";
import { timeForms } from "./forms.ts";
import { timeGrep } from "./grep.ts";

const { values } = parseArgs({ strict: false, options: { only: { type: "string" } } });
const parts: Record<string, () => Promise<void>> = {
  files: timeFiles,
  grep: timeGrep,
  forms: timeForms,
};

await installPeers(import.meta.dirname!);
for (const name of values.only ? String(values.only).split(",") : Object.keys(parts)) {
  if (!parts[name]) throw new RangeError(`--only takes ${Object.keys(parts)}, not "${name}"`);
  await parts[name]();
}
