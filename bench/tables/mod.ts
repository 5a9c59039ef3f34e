/**
 * Times the table fixer as a library and as a command.
 *
 * `--documents FOLDER` takes the real documents from that folder instead of from the packages
 * that DSH installs.
 *
 * @module
 */
import { realpathSync } from "node:fs";
import { join, resolve } from "node:path";
import process from "node:process";
import { parseArgs } from "node:util";
import { HOST, installHost } from "../../scripts/setup.ts";
import { installPeers } from "../peers.ts";
import { readDocuments } from "./inputs.ts";
import { benchLibrary } from "./library.ts";
import { benchProcesses } from "./processes.ts";

const { values } = parseArgs({
  options: { documents: { type: "string" } },
  // `npm run bench` passes the same options to every feature's benchmark.
  strict: false,
}) as { values: { documents?: string } };

await installHost();
const peers = await installPeers(import.meta.dirname!);
const folder = values.documents ?? join(HOST, "node_modules");
const documents = readDocuments(
  realpathSync(resolve(process.env.INIT_CWD ?? ".", folder)),
);

await benchLibrary(documents, peers);
await benchProcesses(documents, peers);
