// Runs a task of deno.json with the pinned Deno, which npm fetches on first use.
// Usage: node scripts/task.mjs TASK [ARGUMENT…], from an npm script.
import { spawnSync } from "node:child_process";
import process from "node:process";
import { fileURLToPath } from "node:url";

const DENO = "deno@2.9.6";

const config = fileURLToPath(new URL("../deno.json", import.meta.url));
const args = [
  "-y",
  "--prefer-offline",
  DENO,
  "task",
  "-q",
  "--config",
  config,
  ...process.argv.slice(2),
];
// On Windows npx is a batch file, which only a shell can start.
const shell = process.platform === "win32";
const { status, error } = spawnSync("npx", shell ? args.map((arg) => `"${arg}"`) : args, {
  // npx sets INIT_CWD anew, and tasks resolve the user's paths against it. A build has none.
  cwd: process.argv[2] === "build" ? undefined : process.env.INIT_CWD,
  stdio: "inherit",
  shell,
});
if (error) throw error;
process.exit(status ?? 1);
