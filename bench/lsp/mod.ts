/**
 * Language servers in the real DSH: whole renames, and the wait for an edit's new errors.
 *
 * @module
 */
import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { SERVERS_PATH } from "../../hashline/lsp/testing/project.ts";
import { installPackages } from "../../scripts/setup.ts";
import { parseAnchors } from "../edit_forms.ts";
import { median } from "../measure.ts";
import { driveProbe, type Probe } from "../probe.ts";
import { formatTime, printColumns } from "../report.ts";
import { copyProject, type Project, usesOf } from "./projects.ts";

type Row = Record<string, string>;

/**
 * Renames the most widely used name as the first call, then checks every file and undoes it.
 *
 * Every use must change, except on a line that the type checker already rejects, where the server
 * may not know what the name means. The result must then name that file.
 */
async function rename(probe: Probe, project: Project): Promise<Row> {
  const { root, texts, target: { file_path, symbol } } = project;
  const newName = `${symbol}Renamed`;
  const read = (path: string) => readFileSync(join(root, path), "utf8");
  const before = await project.listErrors();
  const request = { operation: "rename", file_path, symbol, new_name: newName };
  const { ms, text: result } = await probe.succeed("lsp", request);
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
  await probe.succeed("undo_last_edit", {});
  for (const [path, text] of texts) assert.equal(read(path), text, path);
  return {
    "Lines": [...texts.values()].join("").split("\n").length.toLocaleString("en"),
    "Uses renamed": `${renamed} of ${renamed + left}, in ${files} files`,
    "Cold rename": formatTime(ms),
  };
}

/** The median time of a one-line edit. */
async function timeEdit(probe: Probe, file_path: string): Promise<number> {
  // This waits its turn behind the check of the last write.
  await probe.succeed("lsp", { operation: "diagnostics", file_path });
  const times: number[] = [];
  const comment = file_path.endsWith(".py") ? "#" : "//";
  for (let round = 0; round < 3; round++) {
    const { text } = await probe.succeed("read", { file_path, limit: 1 });
    const anchor = parseAnchors(text).get(1);
    const edits = [{ op: "insert_before", anchor, lines: `${comment} ${round}` }];
    times.push((await probe.succeed("edit", { file_path, edits })).ms);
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
    timeoutMs: 900_000,
  };
  columns[project.name] = await driveProbe(options, async (probe) => ({
    "Server": project.server,
    ...await rename(probe, project),
    "Checked edit": formatTime(await timeEdit(probe, project.target.file_path)),
  }));
}
printColumns("Language servers", "Project", columns);
