import { cpSync, existsSync } from "node:fs";
import { join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { ROOT, run } from "../../scripts/run.ts";
import { scratchFolder } from "./workspace.ts";

/** Makes a repository of the working tree as it is now, with nothing installed or built. */
export async function freshCheckout(): Promise<string> {
  const cwd = scratchFolder();
  const { stdout } = await run([
    "git",
    "ls-files",
    "-z",
    "--cached",
    "--others",
    "--exclude-standard",
  ]);
  for (const path of stdout.split("\0")) {
    if (path && existsSync(join(ROOT, path))) cpSync(join(ROOT, path), join(cwd, path));
  }
  const identity = ["-c", "user.name=test", "-c", "user.email=test@example.invalid"];
  await run(["git", "init", "-q"], { cwd });
  await run(["git", "add", "-A"], { cwd });
  await run(
    ["git", ...identity, "commit", "-q", "--no-gpg-sign", "--no-verify", "-m", "Snapshot"],
    { cwd },
  );
  return cwd;
}

let packed: Promise<{ folder: string; tarball: string }> | undefined;

/** Runs the real `npm pack` in a fresh checkout, once for each test file. */
export function packedCheckout(): Promise<{ folder: string; tarball: string }> {
  return packed ??= freshCheckout().then(async (folder) => {
    await run(["npm", "pack"], { cwd: folder });
    return { folder, tarball: join(folder, `${manifest.name}-${manifest.version}.tgz`) };
  });
}
