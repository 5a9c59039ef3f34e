import { mkdirSync, mkdtempSync, rmSync } from "node:fs";
import { tmpdir } from "node:os";
import { basename, dirname, extname, join } from "node:path";
import type { Spawn } from "../../support/spawn.ts";
import { LspError } from "./errors.ts";
import { findLanguage, listLanguages, type ServedLanguage } from "./project/catalog.ts";
import { ancestors } from "./project/find_program.ts";
import { findRoot } from "./project/find_root.ts";
import { Project } from "./project/project.ts";
import { noServer } from "./project/supervisor.ts";
import { DEFAULT_LSP_SETTINGS, type LspSettings } from "./settings.ts";

/** Beyond this many, the server that was used longest ago is stopped. */
const MAX_SERVERS = 8;

/** How a caller may start servers. */
export interface Confinement {
  /** Starts a server. It must outlive the call that it came with. */
  spawn: Spawn;
  /** Names the limits that `spawn` imposes, if any. Only callers with the same share a server. */
  policy?: string;
}

/** Where a caller works, and how it may start servers. */
export interface Sandbox extends Confinement {
  /** The workspace's folder: absolute, and free of symbolic links. */
  folder: string;
}

/** What decides which server a file gets. */
export type SandboxIdentity = Omit<Sandbox, "spawn">;

/** The language servers of a process: one for each language, project root and sandbox policy. */
export class LanguageServers {
  readonly #read: () => Partial<LspSettings>;
  /** In order of last use. */
  readonly #projects = new Map<string, Project>();
  readonly #stopping = new Set<Promise<void>>();
  #custom = "{}";
  #languages = listLanguages();
  #cacheFolder: string | undefined;
  #closed = false;

  /** Starts nothing yet. A function for `settings` is called at every use, so they can change. */
  constructor(settings: Partial<LspSettings> | (() => Partial<LspSettings>) = {}) {
    this.#read = typeof settings === "function" ? settings : () => settings;
  }

  /** Reads the settings, and stops the servers that they no longer describe. */
  settings(): LspSettings {
    const settings = { ...DEFAULT_LSP_SETTINGS, ...this.#read() };
    const custom = JSON.stringify(settings.lspServers);
    if (custom !== this.#custom || !settings.lsp) this.#stopAll();
    if (custom !== this.#custom) this.#languages = listLanguages(settings.lspServers);
    this.#custom = custom;
    return settings;
  }

  /**
   * The language and root that a file belongs to, if any server takes such files.
   *
   * @internal
   */
  identify(
    path: string,
    sandbox: SandboxIdentity,
  ): { language: ServedLanguage; root: string } | undefined {
    const language = findLanguage(this.#languages, path, () => ancestors(dirname(path)));
    return language && { language, root: findRoot(path, language.rootMarkers, sandbox.folder) };
  }

  /**
   * The project of a file, if its server is running.
   *
   * @internal
   */
  running(path: string, sandbox: SandboxIdentity): Project | undefined {
    const found = this.#projects.size > 0 ? this.identify(path, sandbox) : undefined;
    const project = found && this.#projects.get(keyOf(found.language, found.root, sandbox));
    return project?.server ? project : undefined;
  }

  /**
   * The project of a file. Its server starts on first use.
   *
   * @internal
   */
  project(path: string, sandbox: Sandbox): Project {
    if (!this.settings().lsp || this.#closed) {
      throw new LspError(
        "E_LSP_NO_SERVER",
        "Language servers are switched off. Use grep and edit.",
      );
    }
    const found = this.identify(path, sandbox);
    if (!found) {
      throw new LspError(
        "E_LSP_NO_SERVER",
        `No language server is set up for ${extname(path) || basename(path)} files. ` +
          "Use grep, or have the user name one in the lspServers setting.",
      );
    }
    const key = keyOf(found.language, found.root, sandbox);
    const project = this.#projects.get(key) ?? this.#create(key, found, dirname(path), sandbox);
    this.#projects.delete(key);
    for (const [other, { inUse }] of this.#projects) {
      if (this.#projects.size >= MAX_SERVERS && !inUse) this.#stop(other);
    }
    this.#projects.set(key, project);
    return project;
  }

  /** Stops every server, and resolves when their processes have ended. None starts afterwards. */
  async close(): Promise<void> {
    this.#closed = true;
    this.#stopAll();
    await Promise.all(this.#stopping);
    if (this.#cacheFolder) rmSync(this.#cacheFolder, { recursive: true, force: true });
  }

  #create(
    key: string,
    { language, root }: { language: ServedLanguage; root: string },
    folder: string,
    { spawn, policy }: Sandbox,
  ): Project {
    const cacheFolder = () => {
      if (policy === undefined) return undefined;
      this.#cacheFolder ??= mkdtempSync(join(tmpdir(), "handtools-lsp-"));
      mkdirSync(this.#cacheFolder, { recursive: true, mode: 0o700 });
      return this.#cacheFolder;
    };
    const launches = () => language.launches({ root, folder, cacheFolder });
    if (launches().length === 0) throw noServer(language);
    return new Project({
      language,
      root,
      spawn,
      launches,
      settings: () => ({ ...DEFAULT_LSP_SETTINGS, ...this.#read() }),
      onIdle: () => this.#stop(key),
    });
  }

  #stop(key: string): void {
    const stopped = this.#projects.get(key)?.close().finally(() => this.#stopping.delete(stopped!));
    this.#projects.delete(key);
    if (stopped) this.#stopping.add(stopped);
  }

  #stopAll(): void {
    for (const key of this.#projects.keys()) this.#stop(key);
  }
}

function keyOf(language: ServedLanguage, root: string, { policy }: SandboxIdentity): string {
  return JSON.stringify([language.name, Object.keys(language.ids), root, policy]);
}
