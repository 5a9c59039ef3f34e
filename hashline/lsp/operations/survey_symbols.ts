import { dirname } from "node:path";
import { groupBy } from "../../group_by.ts";
import type { AnswerBody } from "../results.ts";
import { askEach, cover } from "./coverage.ts";
import { searchSymbols } from "./navigate.ts";
import { groupByLine, showPage } from "./page.ts";
import type { Scope } from "./scope.ts";

/** Finds declarations by name in the projects at `path`. Exact matches come first. */
export async function surveySymbols(
  scope: Scope,
  path: string | undefined,
  query: string,
  skip?: number,
): Promise<AnswerBody> {
  const { signal, root } = scope.workspace;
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
        const { exact, similar, notices } = await searchSymbols(turn, opened, query, root);
        coverage.notices.push(...notices);
        return [exact, similar].map((locations) => groupByLine(locations, turn.server.lineBreaks));
      }),
  );
  const lines = [0, 1].flatMap((rank) => answers.flatMap((answer) => answer[rank]!));
  // A line may declare an exact match and a similar one, but it makes one row.
  const distinct = groupBy(
    lines,
    ({ source, locations }) => `${locations[0].range.start.line} ${source}`,
  );
  const page = await showPage(
    scope.workspace,
    [...distinct.values()].map(([first]) => first),
    skip,
  );
  return { ...page, notices: [...page.notices, ...new Set(coverage.notices)] };
}
