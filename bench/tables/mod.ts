/**
 * Times the table fixer as a library, as a command and inside DSH.
 *
 * `--documents FOLDER` takes the real documents from that folder instead of from the packages
 * that DSH installs. `--only` picks one of `library`, `modes`, `scale` and `hook`.
 *
 * @module
 */
import { realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";
import { HOST, installHost } from "../../scripts/setup.ts";
import { installPeers } from "../peers.ts";
import { benchHook } from "./hook.ts";
import { readDocuments } from "./inputs.ts";
import { benchLibrary } from "./library.ts";
import { benchModes, benchScale } from "./processes.ts";

const { values } = parseArgs({
  options: { documents: { type: "string" }, only: { type: "string" } },
  // `npm run bench` passes the same options to every feature's benchmark.
  strict: false,
}) as { values: { documents?: string; only?: string } };

await installHost();
const peers = await installPeers(import.meta.dirname!);
const folder = values.documents ?? join(HOST, "node_modules");
const documents = readDocuments(
  realpathSync(resolve(process.env.INIT_CWD ?? ".", folder)),
);

const parts = {
  library: benchLibrary,
  modes: benchModes,
  scale: benchScale,
  hook: benchHook,
};
for (const [name, bench] of Object.entries(parts)) {
  if ((values.only ?? name) === name) await bench(documents, peers);
}
