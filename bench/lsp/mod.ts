/**
 * Language servers in the real DSH: whole renames, the time that the tool adds, and its tokens.
 *
 * @module
 */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { SERVERS_PATH } from "../../hashline/lsp/testing/project.ts";
import { type Agent, drive, type DriveOptions } from "../../tests/driver/mod.ts";
import { installPackages } from "../../scripts/setup.ts";
import { median, memoryOf } from "../measure.ts";
import { formatBytes, formatTime, printTable } from "../report.ts";
import { loadTokenizers } from "../tokens.ts";
import { copyProject, type Project, usesOf } from "./projects.ts";
import { STOPWATCH, timed } from "./stopwatch.ts";

type Row = Record<string, string | number>;

const WARM_NAMES = 15;
const METHODS = {
  hover: "textDocument/hover",
  definition: "textDocument/definition",
  references: "textDocument/references",
};

function host(workspace: string, config: object = {}): DriveOptions {
  const patch = [{ id: "hashline", config }];
  const env = { PATH: SERVERS_PATH };
  return {
    workspace,
    env,
    patch,
    extraPlugins: [STOPWATCH],
    timeoutMs: 900_000,
  };
}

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
    "Lines": [...texts.values()].join("").split("\n").length,
    "Name": symbol,
    "Renamed": renamed,
    "Files": files,
    "Left and reported": left,
    "Errors before": before.length,
    "Errors after": after.length,
    "Cold call": formatTime(total),
  };
}

/** Asks about each of several names once, by an anchor from the previous answer. */
async function askWarm(agent: Agent, { targets }: Project): Promise<Row> {
  const times: Record<string, [server: number, added: number][]> = {};
  const reads: number[] = [];
  // This waits its turn behind the check of the last write.
  await timed(agent, "lsp", { operation: "diagnostics", file_path: targets[0].file_path });
  for (const { file_path, symbol } of targets.slice(1, 1 + WARM_NAMES)) {
    const { text } = await timed(agent, "grep", { pattern: `\\b${symbol}\\b`, path: file_path });
    const anchor = /^(\w+):\d+\|(export|def) /m.exec(text)![1];
    reads.push((await timed(agent, "read", { file_path, limit: 1 })).total);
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
  const columns = Object.fromEntries(
    Object.entries(times).map(([operation, pairs]) => {
      const [server, added] = [0, 1].map((side) => median(pairs.map((pair) => pair[side])));
      return [operation, `${formatTime(server)} + ${formatTime(added)}`];
    }),
  );
  return { ...columns, "One-line read": formatTime(median(reads)) };
}

/** The median time of a one-line edit in each DSH, taken in turns. */
async function timeEdits(
  agents: Agent[],
  file_path: string,
  rounds: number,
): Promise<number[]> {
  const times = agents.map((): number[] => []);
  const comment = file_path.endsWith(".py") ? "#" : "//";
  for (let round = 0; round < rounds; round++) {
    for (
      const index of round % 2 ? [...agents.keys()] : [...agents.keys()].reverse()
    ) {
      const { text } = await timed(agents[index], "read", { file_path, limit: 1 });
      const anchor = /^(\w+):1\|/m.exec(text)![1];
      const edits = [{
        op: "insert_before",
        anchor,
        lines: `${comment} ${round}`,
      }];
      times[index].push(
        (await timed(agents[index], "edit", { file_path, edits })).total,
      );
    }
  }
  return times.map(median);
}

await installPackages("tests/servers");
const renames: Row[] = [];
const warm: Row[] = [];
const CASES = [["rxjs/src", 7], ["rxjs/src", 5], ["node-gyp/gyp"], [
  "effect/src",
  7,
]] as const;
for (const [source, typescript] of CASES) {
  const project = await copyProject(source, typescript);
  const label = { Project: project.name, Server: project.server };
  // The wait is lifted, so that every figure includes the whole check for new errors.
  await drive(
    host(project.root, { lspDiagnosticsWaitMs: 120_000 }),
    async (agent) => {
      renames.push({ ...label, ...await rename(agent, project) });
      const asked = await askWarm(agent, project);
      const [edit] = await timeEdits([agent], project.targets[0].file_path, 3);
      const memory = formatBytes(memoryOf(agent.pid).peak);
      warm.push({
        ...label,
        ...asked,
        "Checked edit": formatTime(edit),
        "DSH peak": memory,
      });
    },
  );
}
printTable(
  "Renames from a cold start, each undone byte for byte",
  renames,
);
printTable("Warm calls in DSH: the server's time + the time added", warm);

const [first, second] = [
  await copyProject("rxjs/src", 7),
  await copyProject("rxjs/src", 7),
];
await drive(
  host(first.root),
  (on) =>
    drive(host(second.root, { lsp: false }), async (off) => {
      const [idle, without] = await timeEdits(
        [on, off],
        first.targets[0].file_path,
        60,
      );
      printTable("An edit with no server running", [
        { "lsp on": formatTime(idle), "lsp off": formatTime(without) },
      ]);

      const { o200k, deepseek } = await loadTokenizers();
      const request = (agent: Agent) =>
        agent.system().replaceAll(agent.workspace, "") +
        JSON.stringify(
          agent.tools().map((tool) => ({ type: "function", function: tool })),
        );
      const added = (count: (text: string) => number) => count(request(on)) - count(request(off));
      printTable("Tokens that the tool adds to a request", [
        { o200k: added(o200k), DeepSeek: added(deepseek) },
      ]);
    }),
);
