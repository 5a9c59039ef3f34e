/**
 * Times the syntax check, scores its verdicts, and watches memory over many parses.
 *
 * @module
 */
import { readFileSync } from "node:fs";
import process from "node:process";
import { Syntax, syntaxCheck } from "../../hashline/syntax/mod.ts";
import { race } from "../measure.ts";
import { formatBytes, formatTime, printTable } from "../report.ts";
import { corpus, filesIn, LANGUAGES } from "./inputs.ts";

function sourcesIn(
  root: string,
): { path: string; text: string; lines: number }[] {
  return filesIn(root).map((path) => {
    const text = readFileSync(path, "utf8");
    return { path, text, lines: text.split("\n").length };
  });
}

/** Prints the time that the check adds to an edit of each language's file nearest 2,000 lines. */
export async function checking(syntax: Syntax, tree: string): Promise<void> {
  const check = syntaxCheck(syntax);
  const rows = [];
  for (const language of LANGUAGES) {
    const sources = sourcesIn(
      language === "typescript" ? tree : await corpus(language),
    );
    const [{ path, text, lines }] = sources
      .sort((a, b) => Math.abs(a.lines - 2000) - Math.abs(b.lines - 2000));
    const places = [...text.matchAll(/^[ \t]+return (?=\w)/gm)].map((m) => m.index + m[0].length);
    let count = 0;
    const edit = (path: string, before: string, insert: string) => {
      const at = places[(count++ * 7) % places.length];
      const after = `${text.slice(0, at)}${insert}${count}_${text.slice(at)}`;
      return {
        after,
        done: check([{ path, displayPath: path, before, after, hunks: [] }]),
      };
    };
    let latest = text;
    const further = (insert: string) => async () => {
      const { after, done } = edit(path, latest, insert);
      latest = after;
      await done;
    };
    const first = () => edit(`${count}${path}`, text, "a").done;
    const times = {
      ...await race({ first }, { rounds: 15, warmups: 5 }),
      ...await race({ further: further("a") }, { rounds: 15 }),
      ...await race({ faulty: further("(a") }, {
        rounds: 15,
        before: further("a"),
      }),
    };
    rows.push({
      "Language": language,
      "Lines": lines,
      "Size": formatBytes(text.length),
      "First edit of the file": formatTime(times.first.median),
      "A further edit": formatTime(times.further.median),
      "One that breaks it": formatTime(times.faulty.median),
    });
  }
  printTable("Time that the syntax check adds to an edit", rows);
}

/** Prints how often harmless edits are flagged, and edits that unbalance a bracket are not. */
export async function verdicts(syntax: Syntax): Promise<void> {
  const rows = [];
  for (const language of LANGUAGES) {
    const tally = { edits: 0, old: 0, alarms: 0, caught: 0, near: 0 };
    const sources = sourcesIn(await corpus(language)).filter(({ lines }) => lines < 3000);
    for (const [index, { path, text }] of sources.slice(0, 100).entries()) {
      // A name returned on one line, which `a + ` can stand before.
      const returns = (await syntax.find({ path, text }, "return $A"))
        .filter(({ start, end }) =>
          /^return (?!not |lambda )[a-z].*$/.test(text.slice(start, end))
        );
      if (returns.length === 0) continue;
      const { start, line } = returns[index % returns.length];
      const after = (insert: string) => text.slice(0, start + 7) + insert + text.slice(start + 7);
      tally.edits++;
      if ((await syntax.check({ path, text })).length > 0) tally.old++;
      if (
        (await syntax.check({ path, text: after("a + ") }, text)).length > 0
      ) tally.alarms++;
      const problems = await syntax.check({ path, text: after("f(") }, text);
      if (problems.length > 0) tally.caught++;
      if (problems.some((problem) => Math.abs(problem.line - line) <= 2)) {
        tally.near++;
      }
    }
    rows.push({
      "Language": language,
      "Files": tally.edits,
      "Misparsed before": tally.old,
      "Harmless edit flagged": tally.alarms,
      "Unclosed bracket caught": tally.caught,
      "Within two lines": tally.near,
    });
  }
  printTable("Verdicts of the syntax check", rows);
}

/** Prints the process's memory over 20,000 parses, no two of the same text. */
export async function memory(tree: string): Promise<void> {
  const sources = sourcesIn(tree).filter(({ text }) => text.length < 3000);
  // Small enough to fill early, so that any growth after that is a leak.
  const syntax = new Syntax({ cacheBytes: 8 * 2 ** 20 });
  const row: Record<string, string> = {};
  for (let done = 0; done < 20_000;) {
    await Promise.all(Array.from({ length: 20 }, () => {
      const { path, text } = sources[done++ % sources.length];
      const source = { path, text: `${text}\n// ${done}` };
      return done % 2 ? syntax.outline(source) : syntax.check(source, text);
    }));
    if (done % 4000 > 0) continue;
    (globalThis as { gc?: () => void }).gc?.();
    row[`After ${done}`] = formatBytes(process.memoryUsage().rss);
  }
  await syntax.close();
  printTable("Resident memory, by parses", [row]);
}
