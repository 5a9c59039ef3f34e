import { lstatSync, readdirSync, readFileSync, readlinkSync } from "node:fs";
import { join } from "node:path";

/** Every folder, link and file under `root`, with each file's mode and bytes, for comparing. */
export function snapshot(root: string, folder = ""): Record<string, string> {
  const found: Record<string, string> = {};
  for (const name of readdirSync(join(root, folder)).sort()) {
    const path = folder + name;
    const absolute = join(root, path);
    const info = lstatSync(absolute);
    if (info.isSymbolicLink()) found[path] = `link to ${readlinkSync(absolute)}`;
    else if (info.isDirectory()) {
      Object.assign(found, { [path]: "folder" }, snapshot(root, `${path}/`));
    } else found[path] = `${(info.mode & 0o7777).toString(8)} ${readFileSync(absolute, "latin1")}`;
  }
  return found;
}
