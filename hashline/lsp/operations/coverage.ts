/** Finds the projects that a question about a folder spans, and asks each of them. */
import { dirname, extname } from "node:path";
import { listFiles } from "../../search/list_files.ts";
import { isLspError, LspError } from "../errors.ts";
import { groupBy } from "../../group_by.ts";
import type { Project } from "../project/project.ts";
import { embedsCode } from "../project/word_index.ts";
import type { Scope } from "./scope.ts";

/** The most projects that one question starts servers for. */
const MAX_PROJECTS = 4;

/** What a question about a file or folder reaches. */
export interface Coverage {
  /** Each project with its files below the path, those that the agent changed first. */
  projects: { project: Project; paths: string[] }[];
  /** The components and notebooks there that no server takes. */
  embedded: string[];
  notices: string[];
}

/** The projects of a file, or of the files in a folder. */
export async function cover(
  { workspace, servers, sandbox, remedies, written }: Scope,
  path = ".",
): Promise<Coverage> {
  const target = await workspace.files.resolve(path);
  if ((await workspace.files.stat(target))?.type !== "directory") {
    const file = (await workspace.open(path)).path;
    return {
      projects: [{ project: servers.project(file, sandbox), paths: [file] }],
      embedded: [],
      notices: [],
    };
  }
  // Files with the same ending in the same folder belong to the same project.
  const keys = new Map<string, string | undefined>();
  const notices: string[] = [];
  const files = await listFiles(workspace, {
    path: target.path,
    args: ["--glob=!node_modules", "--glob=!.env*"],
    onNotice: (notice) => notices.push(notice),
  });
  const groups = groupBy(files, (file) => {
    const kind = `${dirname(file)}\0${extname(file) || file}`;
    if (!keys.has(kind)) {
      const found = servers.identify(file, sandbox);
      keys.set(kind, found && `${found.language.name}\0${found.root}`);
    }
    return keys.get(kind);
  });
  const embedded = groups.get(undefined)?.filter(embedsCode) ?? [];
  groups.delete(undefined);
  const coverage: Coverage = { projects: [], embedded, notices };
  const weight = (paths: string[]) =>
    paths.some((it) => written.has(it)) ? Number.MAX_SAFE_INTEGER : paths.length;
  const missing = new Map<string, LspError>();
  let passed = 0;
  for (const paths of [...groups.values()].sort((a, b) => weight(b) - weight(a))) {
    try {
      if (coverage.projects.length === MAX_PROJECTS) passed++;
      else coverage.projects.push({ project: servers.project(paths[0]!, sandbox), paths });
    } catch (error) {
      if (!isLspError(error, "E_LSP_NO_SERVER")) throw error;
      missing.set(error.message, error);
    }
  }
  if (coverage.projects.length === 0) {
    throw [...missing.values()][0] ?? new LspError(
      "E_LSP_NO_SERVER",
      `${target.displayPath} holds no file that a language server takes. Use grep.`,
    );
  }
  coverage.notices.push(...[...missing.keys()].map((message) => `Left out: ${message}`));
  if (passed > 0) {
    coverage.notices.push(`${passed} more projects are left out. ${remedies.giveFile}`);
  }
  return coverage;
}

/** Asks each project. One that fails is reported, unless all do. */
export async function askEach<T>(
  { projects, notices }: Coverage,
  ask: (entry: Coverage["projects"][number]) => Promise<T>,
): Promise<T[]> {
  const results = await Promise.allSettled(projects.map(ask));
  const answers = results.flatMap((it) => it.status === "fulfilled" ? [it.value] : []);
  for (const result of results) {
    if (result.status === "fulfilled") continue;
    if (answers.length === 0 || !(result.reason instanceof LspError)) throw result.reason;
    notices.push(`Left out: ${result.reason.message}`);
  }
  return answers;
}
