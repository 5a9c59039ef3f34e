/**
 * Times the syntax check of 32 edits that are spread over a long file.
 *
 * @module
 */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { Syntax, syntaxCheck } from "../../hashline/syntax/mod.ts";
import { race } from "../measure.ts";
import { formatTime, printTable } from "../report.ts";
import { corpus, filesIn, TYPESCRIPT } from "./inputs.ts";

const LINES = 20_000;
const EDITS = 32;

/** About {@link LINES} lines of `text`, from line `from` on, between two lines that `bound` fits. */
function cut(text: string, from: number, bound: RegExp): string[] {
  const lines = text.split(/\r?\n/);
  const boundFrom = (start: number) =>
    lines.findIndex((line, index) => index >= start && bound.test(line));
  const first = boundFrom(from);
  return [...lines.slice(first, boundFrom(first + LINES)), ""];
}

/** Prints the table. It throws if a harmless batch is flagged, or a harmful one is not. */
export async function check(): Promise<void> {
  const read = (path: string) => readFileSync(path, "utf8");
  const gyp = filesIn(await corpus("python")).map(read).join("\n");
  const files = {
    "typescript.js": cut(read(join(TYPESCRIPT, "lib/typescript.js")), 110_000, /^function /),
    "lib.dom.d.ts": cut(read(join(TYPESCRIPT, "lib/lib.dom.d.ts")), 0, /^declare var /),
    "gyp.py": cut(gyp, 0, /^def /),
  };
  const syntax = new Syntax();
  const checkFiles = syntaxCheck(syntax, { budgetMs: 60_000 });
  const rows = [];
  for (const [name, lines] of Object.entries(files)) {
    const before = lines.join("\n");
    const places = lines.flatMap((line, at) => /^ +(return|readonly) \w/.test(line) ? [at] : []);
    let serial = 0;
    /** Edits other lines of another file each time, so that no tree or verdict is reused. */
    const prepare = (insertion: string) => {
      const path = `${serial++}.${name}`;
      const edited = [...lines];
      const hunks = Array.from({ length: EDITS }, (_, edit) => {
        const at = places[Math.floor(places.length * (edit + serial / 100) / EDITS)];
        edited[at] = edited[at].replace(/\w+ /, `$&${edit === EDITS / 2 ? insertion : ""} `);
        return { oldLine: at + 1, oldCount: 1, newLine: at + 1, newCount: 1 };
      });
      return { path, displayPath: path, before, after: edited.join("\n"), hunks };
    };
    let file = prepare("");
    const countProblems = async () => (await checkFiles([file])).problems?.length;
    const times = await race({
      harmless: async () => assert.equal(await countProblems(), 0),
      harmful: async () => assert.ok(await countProblems()),
      whole: () => syntax.check({ path: file.path, text: file.after }, before),
    }, {
      rounds: 3,
      before: (contender) => file = prepare(contender === "harmful" ? "(" : ""),
    });
    rows.push({
      "File": name,
      "Whole parse": formatTime(times.whole.median),
      "Check": formatTime(times.harmless.median),
      "With an error": formatTime(times.harmful.median),
    });
  }
  await syntax.close();
  printTable("The syntax check", rows);
}
