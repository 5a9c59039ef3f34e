/** The questions that may span a folder, and so several projects. */
import { dirname, extname } from "node:path";
import { listFiles } from "../../search/list_files.ts";
import { isLspError, LspError } from "../errors.ts";
import { groupBy } from "../group_by.ts";
import type { Project } from "../project/project.ts";
import type { AnswerBody } from "../results.ts";
import { describe, isError, isProblem } from "../server/diagnostics.ts";
import { toUri } from "../server/positions.ts";
import { type NotedLocation, searchSymbols } from "./navigate.ts";
import { groupByLine, type LineLocations, showPage } from "./page.ts";
import type { Scope } from "./scope.ts";

/** The most projects that one question starts servers for. */
const MAX_PROJECTS = 4;
/** The most files that one `diagnostics` checks. */
const MAX_CHECKED = 500;

interface Coverage {
  /** Each project with its files below the path, the largest first. */
  projects: { project: Project; paths: string[] }[];
  notices: string[];
}

async function cover(
  { workspace, servers, sandbox, remedies }: Scope,
  path = ".",
): Promise<Coverage> {
  const target = await workspace.files.resolve(path);
  if ((await workspace.files.stat(target))?.type !== "directory") {
    const file = (await workspace.open(path)).path;
    return { projects: [{ project: servers.project(file, sandbox), paths: [file] }], notices: [] };
  }
  // Files with the same ending in the same folder belong to the same project.
  const keys = new Map<string, string | undefined>();
  const args = ["--no-require-git", "--glob=!node_modules"];
  const groups = groupBy(await listFiles(workspace, { path: target.path, args }), (file) => {
    const kind = `${dirname(file)}\0${extname(file) || file}`;
    if (!keys.has(kind)) {
      const found = servers.identify(file, sandbox);
      keys.set(kind, found && `${found.language.name}\0${found.root}`);
    }
    return keys.get(kind);
  });
  groups.delete(undefined);
  const coverage: Coverage = { projects: [], notices: [] };
  const missing = new Map<string, LspError>();
  let passed = 0;
  for (const paths of [...groups.values()].sort((a, b) => b.length - a.length)) {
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
    coverage.notices.push(`${passed} smaller projects are left out. ${remedies.giveFile}`);
  }
  return coverage;
}

/** Asks each project. One that fails is reported, unless all do. */
async function askEach<T>(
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

/** Finds declarations by name in the projects at `path`. Exact matches come first. */
export async function surveySymbols(
  scope: Scope,
  path: string | undefined,
  query: string,
  skip?: number,
): Promise<AnswerBody> {
  const { signal } = scope.workspace;
  const coverage = await cover(scope, path);
  const answers = await askEach(
    coverage,
    ({ project, paths }) =>
      project.use({ signal }, async (turn) => {
        // TypeScript searches only the projects of open files, so each top folder opens one.
        const depth = project.root.split(/[\\/]/).length + 2;
        const samples = new Map(paths.map((it) => [dirname(it).split(/[\\/]/, depth).join(), it]));
        await project.files.open(turn.server, [...samples.values()].slice(0, 50));
        const [opened = paths[0]!] = turn.server.documents.paths();
        const { exact, similar } = await searchSymbols(turn, opened, query);
        return [exact, similar].map((locations) => groupByLine(locations, turn.server.lineBreaks));
      }),
  );
  const lines = [0, 1].flatMap((rank) => answers.flatMap((answer) => answer[rank]!));
  const page = await showPage(scope.workspace, lines, skip);
  return { ...page, notices: [...page.notices, ...coverage.notices] };
}

/** Lists the errors and warnings of a file, or of the files in a folder. */
export async function surveyDiagnostics(
  scope: Scope,
  path: string | undefined,
  skip?: number,
): Promise<AnswerBody> {
  const { signal } = scope.workspace;
  const coverage = await cover(scope, path);
  const count = coverage.projects.reduce((sum, { paths }) => sum + paths.length, 0);
  if (count > MAX_CHECKED) {
    throw new LspError(
      "E_LSP_LIMIT",
      `That is ${count} files, and one call checks up to ${MAX_CHECKED}. ` +
        scope.remedies.checkFewerFiles,
    );
  }
  const checked = { files: 0, errors: 0, warnings: 0 };
  const answers = await askEach(
    coverage,
    ({ project, paths }) =>
      project.use({ signal }, async ({ server, signal }): Promise<LineLocations[]> => {
        await project.files.open(server, paths);
        const open = paths.filter((path) => server.documents.get(path));
        const found = await server.diagnostics.ofAll(open, signal);
        const { trouble } = server.progress;
        if (trouble) coverage.notices.push(trouble);
        if (found.size < paths.length) {
          coverage.notices.push(
            `Errors are unknown: ${server.launch.name} did not report on ` +
              `${paths.length - found.size} of ${paths.length} files.`,
          );
        }
        checked.files += found.size;
        const locations = [...found].flatMap(([path, items]) =>
          items.filter(isProblem).map((item): NotedLocation => {
            checked[isError(item) ? "errors" : "warnings"]++;
            return { uri: toUri(path), range: item.range, note: describe(item) };
          })
        );
        return groupByLine(locations, server.lineBreaks);
      }),
  );
  const page = await showPage(scope.workspace, answers.flat(), skip);
  return { ...page, checked, notices: [...page.notices, ...coverage.notices] };
}
