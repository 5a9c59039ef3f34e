/**
 * Boots the real DSH against the scripted model, and stops it again.
 *
 * @module
 */
import { spawn } from "node:child_process";
import { once } from "node:events";
import { rm, writeFile } from "node:fs/promises";
import { join } from "node:path";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { DSH, installHost, TOOLS_ENV } from "../../scripts/setup.ts";
import { adaptToHost, saveSettings } from "./hosts.ts";
import { startModel, type Turn } from "./model.ts";
import { lendProfile, type Profile } from "./profile.ts";
import { type Files, scratchFolder } from "./workspace.ts";

/** Telemetry, web search, other model providers and the extra request that titles a session. */
const SWITCHED_OFF = [
  "session-telemetry-otel",
  "web-search-deepseek",
  "tool-web",
  "llm-pi-ai",
  "session-title-llm",
];
const INHERITED = /^(PATHEXT|SYSTEMROOT|COMSPEC|LANG|TEMP|TMP)$/i;

/** How to boot DSH. */
export interface DriveOptions {
  /** The agent's folder. By default, a scratch folder that holds `files`. */
  workspace?: string;
  /** The default workspace's files. */
  files?: Files;
  /** Whether to install this checkout's plugin, or the path of a tarball. Defaults to true. */
  plugin?: boolean | string;
  /** What the user asks of the headless profile. */
  prompt?: string;
  /** Patch rows, such as `{ id: "hashline", disabled: true }` or `{ id, config }`. */
  patch?: readonly object[];
  /** Further Cordis plugins, each as the source of an ES module that imports only built-ins. */
  extraPlugins?: readonly string[];
  /** Such as `DSH_TOOLS_MODE=code` or `DSH_PERMISSION_MODE=read-only`. Little is inherited. */
  env?: Record<string, string>;
  /** A `DSH_HOME` to use and keep, for restarts or a prepared `settings.yaml`. */
  home?: string;
  /** Defaults to two minutes, not counting the plugin's installation. */
  timeoutMs?: number;
}

/** A running DSH. */
export interface Host {
  /** The folder that DSH was started in. */
  workspace: string;
  /** Its `DSH_HOME`. */
  home: string;
  /** Its process id. */
  pid: number;
  /** When it was started, by `performance.now()`. */
  startedAt: number;
  /** What it has printed so far. */
  output(): string;
  /** Replaces the user's settings, given as in `hashline: { ast: false }`. They apply shortly. */
  saveSettings(yaml: string): void;
  /** Resolves to the next turn that any agent opens, such as a sub-agent's. */
  nextTurn(): Promise<Turn>;
}

/** What the two profiles' drivers get besides the {@linkcode Host}. */
export interface Lifetime {
  /** Rejects if DSH ends or time runs out before `work` is done. */
  guard<T>(work: Promise<T>): Promise<T>;
  /** Resolves to the web UI's address once it is printed. */
  url: Promise<string>;
  /** Resolves to the exit code, the signal, or why DSH could not start. */
  closed: Promise<number | string>;
}

/** Boots DSH, runs `script`, then stops DSH. A failure gains what DSH printed. */
export async function launch<T>(
  profile: Profile,
  asked: DriveOptions,
  script: (host: Host, lifetime: Lifetime) => Promise<T>,
): Promise<T> {
  await installHost();
  const options = { ...asked, ...adaptToHost(asked) };
  const { workspace = scratchFolder(options.files), plugin = true, timeoutMs = 120_000 } = options;
  const scratch = scratchFolder();
  const home = options.home ?? join(scratch, "home");
  if (plugin) await lendProfile(home, profile, plugin === true ? undefined : plugin);
  const overlay = await writeOverlay(scratch, options);

  const stop = new AbortController();
  const timer = setTimeout(() => stop.abort(new Error(`DSH ran over ${timeoutMs} ms`)), timeoutMs);
  const model = await startModel(stop.signal);
  const appArgs = profile === "web"
    ? ["--no-open", "--host", "127.0.0.1", "--port", "0"]
    : [options.prompt ?? "Follow the script."];
  const startedAt = performance.now();
  const child = spawn(DSH[0], [DSH[1], "--profile", profile, "--patch", overlay, ...appArgs], {
    cwd: workspace,
    stdio: ["ignore", "pipe", "pipe"],
    env: {
      ...Object.fromEntries(Object.entries(process.env).filter(([name]) => INHERITED.test(name))),
      ...TOOLS_ENV,
      HOME: scratch,
      USERPROFILE: scratch,
      TMPDIR: scratch,
      DSH_HOME: home,
      DEEPSEEK_BASE_URL: model.url,
      DEEPSEEK_API_KEY: "scripted",
      ...options.env,
    },
  });

  let output = "";
  const url = new Promise<string>((found) => {
    for (const stream of [child.stdout, child.stderr]) {
      stream.setEncoding("utf8").on("data", (text) => {
        output += text;
        const match = /(http:\/\/127\.0\.0\.1:\d+\S*)\s/.exec(output);
        if (match) found(match[1]);
      });
    }
  });
  const closed = once(child, "close").then(([code, signal]) => code ?? signal, String);
  const guard = <Value>(work: Promise<Value>) =>
    Promise.race([
      work,
      closed.then((code) => Promise.reject(new Error(`DSH ended before the script did (${code})`))),
    ]);
  const timedOut = once(stop.signal, "abort").then(() => Promise.reject(stop.signal.reason));
  try {
    const host = {
      workspace,
      home,
      pid: child.pid!,
      startedAt,
      output: () => output,
      saveSettings: (yaml: string) => saveSettings(home, profile, yaml),
      nextTurn: model.nextTurn,
    };
    return await Promise.race([script(host, { guard, url, closed }), timedOut]);
  } catch (error) {
    const reason = stop.signal.aborted ? stop.signal.reason : error;
    if (output && reason instanceof Error) {
      reason.message += `\nDSH printed:\n${output.slice(-4000)}`;
    }
    throw reason;
  } finally {
    clearTimeout(timer);
    child.kill();
    const force = setTimeout(() => child.kill("SIGKILL"), 5000);
    await closed;
    clearTimeout(force);
    model.close();
    await rm(scratch, { recursive: true, force: true, maxRetries: 3 });
  }
}

async function writeOverlay(folder: string, options: DriveOptions): Promise<string> {
  const insert = await Promise.all((options.extraPlugins ?? []).map(async (source, index) => {
    const path = join(folder, `extra-${index}.mjs`);
    await writeFile(path, source);
    return { id: `extra-${index}`, name: pathToFileURL(path).href };
  }));
  const rows = [
    ...SWITCHED_OFF.map((id) => ({ id, disabled: true })),
    ...insert.length > 0 ? [{ insert }] : [],
    ...options.patch ?? [],
  ];
  const overlay = join(folder, "overlay.yml");
  await writeFile(overlay, JSON.stringify(rows)); // JSON is valid YAML.
  return overlay;
}
