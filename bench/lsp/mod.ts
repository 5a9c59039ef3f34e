/**
 * Language servers in the real DSH: whole renames, and the time that the tool adds.
 *
 * @module
 */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { SERVERS_PATH } from "../../hashline/lsp/testing/project.ts";
import { type Agent, drive } from "../../tests/driver/mod.ts";
import { installPackages } from "../../scripts/setup.ts";
import { median } from "../measure.ts";
import { formatTime, printColumns } from "../report.ts";
import { copyProject, type Project, usesOf } from "./projects.ts";
import { STOPWATCH, timed } from "./stopwatch.ts";

type Row = Record<string, string>;

const WARM_NAMES = 15;
const METHODS = {
  definition: "textDocument/definition",
  references: "textDocument/references",
};

/**
 * Renames the most widely used name as the first call, then checks every file and undoes it.
 *
 * Every use must change, except on a line that the type checker already rejects, where the server
 * may not know what the name means. The result must then name that file.
 */
async function rename(agent: Agent, project: Project): Promise<Row> {
  const { root, texts, targets: [{ file_path, symbol }] } = project;
  const newName = `${symbol}Renamed`;
  const read = (path: string) => readFileSync(join(root, path), "utf8");
  const before = await project.listErrors();
  const request = { operation: "rename", file_path, symbol, new_name: newName };
  const { total, text: result } = await timed(agent, "lsp", request);
  let [renamed, left] = [0, 0];
  for (const [path, text] of texts) {
    const actual = read(path).split("\n");
    const expected = text.split("\n").map((line, index) =>
      line.replace(usesOf(symbol), () => {
        const rejected = before.some((error) => error.includes(`${path}:${index + 1}:`));
        if (!rejected || actual[index] !== line) {
          renamed++;
          return newName;
        }
        assert.ok(/remains in .*/.exec(result)?.[0].includes(path), result);
        left++;
        return symbol;
      })
    );
    assert.deepEqual(actual, expected, path);
  }
  const files = [...texts].filter(([path, text]) => read(path) !== text).length;
  const after = await project.listErrors();
  assert.equal(after.length, before.length);
  await timed(agent, "undo_last_edit");
  for (const [path, text] of texts) assert.equal(read(path), text, path);
  return {
    "Lines": [...texts.values()].join("").split("\n").length.toLocaleString("en"),
    "Uses renamed": `${renamed} of ${renamed + left}, in ${files} files`,
    "Cold rename": formatTime(total),
  };
}

/** Asks about each of several names once, by an anchor from the previous answer. */
async function askWarm(agent: Agent, { targets }: Project): Promise<Row> {
  const times: Record<string, [server: number, added: number][]> = {};
  // This waits its turn behind the check of the last write.
  await timed(agent, "lsp", { operation: "diagnostics", file_path: targets[0].file_path });
  for (const { file_path, symbol } of targets.slice(1, 1 + WARM_NAMES)) {
    const { text } = await timed(agent, "grep", { pattern: `\\b${symbol}\\b`, path: file_path });
    const anchor =
      new RegExp(`^(\\w+)(?::[\\d-]+)?\\|(export|def) .*\\b${symbol}\\b`, "m").exec(text)![1];
    for (const [operation, method] of Object.entries(METHODS)) {
      const { total, requests } = await timed(agent, "lsp", {
        operation,
        file_path,
        anchor,
        symbol,
      });
      (times[operation] ??= []).push([
        requests[method],
        total - requests[method],
      ]);
    }
  }
  return Object.fromEntries(
    Object.entries(times).map(([operation, pairs]) => {
      const [server, added] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
      return [`Warm \`${operation}\``, `${formatTime(server)} + ${formatTime(added)}`];
    }),
  );
}

/** The median time of a one-line edit. */
async function timeEdit(agent: Agent, file_path: string): Promise<number> {
  const times: number[] = [];
  const comment = file_path.endsWith(".py") ? "#" : "//";
  for (let round = 0; round < 3; round++) {
    const { text } = await timed(agent, "read", { file_path, limit: 1 });
    const anchor = /^(\w+):1\|/m.exec(text)![1];
    const edits = [{ op: "insert_before", anchor, lines: `${comment} ${round}` }];
    times.push((await timed(agent, "edit", { file_path, edits })).total);
  }
  return median(times);
}

await installPackages("tests/servers");
const columns: Record<string, Row> = {};
const CASES = [["rxjs/src", 5], ["effect/src", 7], ["node-gyp/gyp"]] as const;
for (const [source, typescript] of CASES) {
  const project = await copyProject(source, typescript);
  const options = {
    workspace: project.root,
    env: { PATH: SERVERS_PATH },
    // The wait is lifted, so that every figure includes the whole check for new errors.
    patch: [{ id: "hashline", config: { lspDiagnosticsWaitMs: 120_000 } }],
    extraPlugins: [STOPWATCH],
    timeoutMs: 900_000,
  };
  columns[project.name] = await drive(options, async (agent) => ({
    "Server": project.server,
    ...await rename(agent, project),
    ...await askWarm(agent, project),
    "Checked edit": formatTime(await timeEdit(agent, project.targets[0].file_path)),
  }));
}
printColumns("Language servers", "Project", columns);
