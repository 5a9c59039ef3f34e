import { resolve } from "node:path";
import process from "node:process";

/** Resolves a path from the command line. npm runs a script in the checkout, not where the user is. */
export function usersPath(path: string): string {
  return resolve(process.env.INIT_CWD ?? ".", path);
}
