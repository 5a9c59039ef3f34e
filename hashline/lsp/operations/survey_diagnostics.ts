import { statSync } from "node:fs";
import { toDisplayPath } from "../../display_path.ts";
import { nameSome } from "../../name_some.ts";
import type { Turn } from "../project/project.ts";
import { moduleWord } from "../project/word_index.ts";
import type { AnswerBody } from "../results.ts";
import { describe, isError, isProblem } from "../server/diagnostics.ts";
import { toUri } from "../server/positions.ts";
import { askEach, cover } from "./coverage.ts";
import type { NotedLocation } from "./navigate.ts";
import { groupByLine, PAGE_LINES, showPage } from "./page.ts";
import type { Scope } from "./scope.ts";

/** The most files of one project that are checked. */
const MAX_CHECKED = 500;
/** Of a larger project, this many of the latest files to change are checked, at least. */
const SAMPLED = 100;
/** How many of those bring their importers along. */
const WITH_IMPORTERS = 20;

/**
 * Lists the errors and warnings of a file, or of the files in a folder. The files that the agent
 * wrote come first. So do others that changed lately, as by a shell, where there are several pages.
 */
export async function surveyDiagnostics(
  scope: Scope,
  path: string | undefined,
  skip?: number,
): Promise<AnswerBody> {
  const { workspace, written, remedies } = scope;
  const coverage = await cover(scope, path);
  const { notices, embedded } = coverage;
  const list = (paths: string[]) =>
    nameSome(paths.map((it) => toDisplayPath(workspace.root, it)), 5);
  if (embedded.length > 0) notices.push(`Not checked, as no server reads them: ${list(embedded)}.`);

  const answers = await askEach(coverage, ({ project, paths }) => {
    return project.use({ signal: workspace.signal }, async (turn) => {
      const { server, signal } = turn;
      const chosen = paths.length > MAX_CHECKED ? await sample(turn, paths, written) : paths;
      await project.files.open(server, chosen);
      const open = chosen.filter((path) => server.documents.get(path));
      const found = await server.diagnostics.ofAll(open, signal);
      if (server.progress.trouble) notices.push(server.progress.trouble);
      const faulty = [...found.keys()].filter((path) => found.get(path)!.some(isError));
      notices.push(...server.diagnostics.describeConfiguration(workspace.root, faulty));
      if (chosen.length < paths.length) {
        notices.push(
          `Only ${chosen.length} of ${paths.length} files were checked: the latest to change, ` +
            `and their importers. ${remedies.checkFewerFiles}`,
        );
      }
      const silent = chosen.filter((path) => !found.has(path));
      if (silent.length > 0) {
        notices.push(
          `Errors are unknown: ${server.launch.name} did not report on ${list(silent)}.`,
        );
      }
      return { found, breaks: server.lineBreaks };
    });
  });

  const checked = { files: 0, errors: 0, warnings: 0 };
  const lines = answers.flatMap(({ found, breaks }) => {
    checked.files += found.size;
    const locations = [...found].flatMap(([path, items]) =>
      items.filter(isProblem).map((item): NotedLocation => {
        checked[isError(item) ? "errors" : "warnings"]++;
        return { uri: toUri(path), range: item.range, note: describe(item) };
      })
    );
    return groupByLine(locations, breaks);
  });
  const sources = [...new Set(lines.map(({ source }) => source))];
  const ordered = writtenFirst(lines.length > PAGE_LINES ? latestFirst(sources) : sources, written);
  const ranks = new Map(ordered.map((source, rank) => [source, rank]));
  lines.sort((a, b) => ranks.get(a.source)! - ranks.get(b.source)!);
  const page = await showPage(workspace, lines, skip);
  return { ...page, checked, notices: [...page.notices, ...notices] };
}

/** The files of a large project in which the agent's work most likely left errors. */
async function sample(
  { project, signal }: Turn,
  paths: readonly string[],
  written: ReadonlySet<string>,
): Promise<string[]> {
  const ordered = writtenFirst(latestFirst(paths), written);
  const chosen = new Set(ordered.filter((path, index) => index < SAMPLED || written.has(path)));
  const inFolder = new Set(paths);
  for (const path of ordered.slice(0, WITH_IMPORTERS)) {
    const importers = await project.files.words.mentioning(moduleWord(path), signal);
    for (const importer of importers) if (inFolder.has(importer)) chosen.add(importer);
  }
  return [...chosen].slice(0, MAX_CHECKED);
}

function latestFirst(paths: readonly string[]): string[] {
  const timeOf = (path: string) => statSync(path, { throwIfNoEntry: false })?.mtimeMs ?? 0;
  const times = new Map(paths.map((path) => [path, timeOf(path)]));
  return paths.toSorted((a, b) => times.get(b)! - times.get(a)!);
}

function writtenFirst(paths: readonly string[], written: ReadonlySet<string>): string[] {
  return paths.toSorted((a, b) => Number(written.has(b)) - Number(written.has(a)));
}
