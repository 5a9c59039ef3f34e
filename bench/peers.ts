import { createRequire } from "node:module";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { installPackages } from "../scripts/setup.ts";

/** The packages that one benchmark folder declares. */
export interface Peers {
  /** The folder's `node_modules`. */
  modules: string;
  /** Imports one of them. */
  load<Module>(specifier: string): Promise<Module>;
}

/** Installs a folder's `package.json` if need be: `await installPeers(import.meta.dirname!)`. */
export async function installPeers(folder: string): Promise<Peers> {
  const modules = await installPackages(folder);
  const { resolve } = createRequire(join(modules, "../package.json"));
  return { modules, load: (specifier) => import(pathToFileURL(resolve(specifier)).href) };
}
