/**
 * Builds, packs and installs the plugin once for each state of the source, and lends that install
 * to any number of DSH homes.
 *
 * @module
 */
import { createHash } from "node:crypto";
import { existsSync, readFileSync } from "node:fs";
import {
  cp,
  mkdir,
  mkdtemp,
  readdir,
  rename,
  rm,
  stat,
  symlink,
  utimes,
  writeFile,
} from "node:fs/promises";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import manifest from "../../package.json" with { type: "json" };
import { ROOT, run, type RunOptions } from "../../scripts/run.ts";
import { DENO, DSH, HOST, installHost, TOOLS_ENV } from "../../scripts/setup.ts";
import { listSources } from "../../scripts/sources.ts";

/** One of DSH's shipped profiles. */
export type Profile = "headless" | "web";

/** What the plugin needs at run time besides `dist/`. */
const ASSETS = ["cordis.patch.yml", "icon.svg", "locale"];
/** Longer than a played session, which imports from its install until it ends. */
const KEEP_MS = 3 * 60 * 60_000;

/** Outside the checkout, whose `node_modules` would hide an undeclared dependency. */
const CACHE = join(tmpdir(), `dsh-handtools-${digest([ROOT, HOST])}`);

/** Runs DSH's command line, such as `["plugin", "--profile", "web", "add", spec]`, on `home`. */
export async function dsh(
  home: string,
  args: readonly string[],
  options: RunOptions = {},
): ReturnType<typeof run> {
  await installHost();
  return await run([...DSH, ...args], {
    ...options,
    env: { ...TOOLS_ENV, DSH_HOME: home, ...options.env },
  });
}

/** The packed plugin, as `npm pack` makes it but without declarations and docs. */
export async function packedPlugin(): Promise<string> {
  const folder = await cached(`package-${await sourceState()}`, async (folder) => {
    await run([
      DENO,
      "run",
      "-A",
      "scripts/build.ts",
      "--no-declarations",
      "--out",
      join(folder, "dist"),
    ]);
    for (const path of ASSETS) await cp(join(ROOT, path), join(folder, path), { recursive: true });
    await writeFile(join(folder, "package.json"), JSON.stringify({ ...manifest, scripts: {} }));
    await run(["npm", "pack"], { cwd: folder });
  });
  return join(folder, `${manifest.name}-${manifest.version}.tgz`);
}

/** The file of the `dsh-handtools` command, as npm installs it on a machine without DSH. */
export async function installedCommand(): Promise<string> {
  const tarball = await packedPlugin();
  const folder = await cached(`npm-${digest([readFileSync(tarball)])}`, async (cwd) => {
    await writeFile(join(cwd, "package.json"), "{}");
    await run(["npm", "install", "--no-audit", "--no-fund", tarball], { cwd });
  });
  return join(folder, "node_modules", manifest.name, manifest.bin["dsh-handtools"]);
}

/**
 * Gives `home` a profile that has the plugin, unless it has that profile already.
 *
 * @param tarball The plugin to install. Defaults to this checkout's.
 */
export async function lendProfile(home: string, profile: Profile, tarball?: string): Promise<void> {
  const target = join(home, "profiles", profile);
  if (existsSync(target)) return;
  const spec = tarball ?? await packedPlugin();
  const installed = await cached(`${profile}-${digest([readFileSync(spec)])}`, async (home) => {
    await dsh(home, ["plugin", "--profile", profile, "add", spec]);
    // This makes the links through which the plugin finds the host's packages.
    await dsh(home, ["--profile", profile, "--dump-config"]);
  });
  const source = join(installed, "profiles", profile);
  await mkdir(target, { recursive: true });
  for (const name of await readdir(source)) {
    if (name === "node_modules") await symlink(join(source, name), join(target, name), "junction");
    else await cp(join(source, name), join(target, name), { recursive: true });
  }
}

async function sourceState(): Promise<string> {
  const locales = await readdir(join(ROOT, "locale"));
  const paths = [
    ...listSources(),
    ...ASSETS.filter((path) => path !== "locale"),
    ...locales.map((name) => `locale/${name}`),
    "package.json",
    "scripts/build.ts",
  ];
  return digest(paths.flatMap((path) => [path, readFileSync(join(ROOT, path))]));
}

function digest(parts: readonly (string | Uint8Array)[]): string {
  return parts.reduce((hash, part) => hash.update(part), createHash("sha256")).digest("hex").slice(
    0,
    12,
  );
}

/** Returns the folder `name`, which `fill` makes if need be. Test processes may race to do so. */
async function cached(name: string, fill: (folder: string) => Promise<void>): Promise<string> {
  const folder = join(CACHE, name);
  if (!existsSync(folder)) {
    await mkdir(dirname(folder), { recursive: true, mode: 0o700 });
    await removeUnused();
    const draft = await mkdtemp(`${folder}-`);
    try {
      await fill(draft);
      await rename(draft, folder);
    } catch (error) {
      await rm(draft, { recursive: true, force: true });
      if (!existsSync(folder)) throw error;
    }
  }
  await utimes(folder, new Date(), new Date());
  return folder;
}

async function removeUnused(): Promise<void> {
  for (const name of await readdir(CACHE)) {
    const path = join(CACHE, name);
    const { mtimeMs } = await stat(path).catch(() => ({ mtimeMs: Infinity }));
    if (mtimeMs < Date.now() - KEEP_MS) await rm(path, { recursive: true, force: true });
  }
}
