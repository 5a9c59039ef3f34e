/**
 * Lets one test run on three hosts: the pinned DSH, the pinned DSH with the defaults and shapes of
 * the current one, and a newer DSH that `DSH_HOST` names.
 *
 * What the driver does for a newer DSH has yet to meet one. Only its side of Anthropic's Messages
 * has run, against Anthropic's own client.
 *
 * @module
 */
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { parse } from "yaml";
import { HOST } from "../../scripts/setup.ts";

/** The options of a boot that depend on the host. */
interface HostOptions {
  patch?: readonly object[];
  extraPlugins?: readonly string[];
  env?: Record<string, string>;
}

const installed = (name: string) => join(HOST, "node_modules/@deepseek-ai", name);
const shapes = (name: string) =>
  readFileSync(join(import.meta.dirname!, "../testdata", name), "utf8");

let isCurrent = process.env.DSH_DEFAULTS === "current";

/** Gives every later boot of this test file the current defaults, as `DSH_DEFAULTS=current` does. */
export function useCurrentDefaults(): void {
  isCurrent = true;
}

/** Whether the host is the pinned one, on which the newer shapes can be simulated. */
export function isPinnedHost(): boolean {
  const { version } = JSON.parse(readFileSync(join(installed("dsh"), "package.json"), "utf8"));
  return version === "0.1.0-rc.8";
}

/** What a boot's options become on the installed host. */
export function adaptToHost({ patch = [], extraPlugins = [], env = {} }: HostOptions): HostOptions {
  if (isPinnedHost()) {
    if (!isCurrent) return {};
    return {
      patch: [
        { id: "fs-observation-policy", disabled: true },
        { id: "tool-str-replace-editor", disabled: true },
        ...patch,
      ],
      extraPlugins: [shapes("current_host.mjs"), shapes("newer_files.mjs"), ...extraPlugins],
      env: { NEWER: "1", ...env },
    };
  }
  if (env.DSH_TOOLS_MODE !== "code") return {};
  // Code mode was renamed, then became a row of its own, and that was renamed too.
  const row = ["tool-registry", "tool-executor"].find((it) =>
    existsSync(installed(`dsh-${it}-ptc`))
  );
  if (!row) return { env: { ...env, DSH_TOOLS_MODE: "ptc" } };
  const rows = [{ id: `${row}-native`, disabled: true }, { id: `${row}-ptc`, disabled: false }];
  return { patch: [...rows, ...patch] };
}

/** Stores settings where the host keeps them: from 0.1.7 on, in the profile's patch. */
export function saveSettings(home: string, profile: string, yaml: string): void {
  if (existsSync(installed("dsh-settings-file"))) {
    return writeFileSync(join(home, "settings.yaml"), yaml);
  }
  const rows = Object.entries(parse(yaml)).map(([id, config]) => ({ id, config }));
  writeFileSync(join(home, "profiles", profile, "cordis.patch.yml"), JSON.stringify(rows));
}
