/**
 * Times the calls that the built-ins have no match for, through the library, DSH and MCP.
 *
 * @module
 */
import assert from "node:assert/strict";
import { existsSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { AnchorStore } from "../../hashline/mod.ts";
import { connect } from "../../mcp/testing/connect.ts";
import { NODE } from "../../scripts/setup.ts";
import { installedCommand, scratchFolder } from "../../tests/driver/mod.ts";
import { HASHLINE_SETTINGS, HASHLINE_TOOLS, HashlineServices } from "../../tools/hashline/mod.ts";
import { parseAnchors } from "../edit_forms.ts";
import { median, timed } from "../measure.ts";
import { driveProbe } from "../probe.ts";
import { formatPair, formatTime, printColumns } from "../report.ts";
import { cutFunctions, loadSample } from "./sample.ts";

const ROUNDS = 3;
const FILE_LINES = 400;

/** Makes a call that must succeed. */
type Call = (name: string, args: object) => Promise<{ text: string; ms: number }>;

/** Each serves a folder for as long as `work` runs. */
const WAYS: Record<string, <T>(root: string, work: (call: Call) => Promise<T>) => Promise<T>> = {
  async Library(root, work) {
    const settings = HASHLINE_SETTINGS({});
    const services = new HashlineServices(() => settings);
    const store = new AnchorStore({ directory: scratchFolder() });
    const context = await services.open({ workspace: { root, store }, caller: {}, mayEdit: true });
    try {
      return await work((name, args) => {
        const tool = HASHLINE_TOOLS.find((each) => each.name === name)!;
        return timed(async () => tool.format(await tool.run(args, context), args, settings));
      });
    } finally {
      await Promise.all([services.close(), store.flush()]);
    }
  },
  DSH: (workspace, work) => driveProbe({ workspace }, (probe) => work(probe.succeed)),
  async MCP(cwd, work) {
    const command = [NODE, await installedCommand(), "mcp"];
    // This client's results are as long as DSH's.
    await using server = await connect({ cwd, command, name: "dsh-mcp-client" });
    return await work((name, args) => timed(() => server.call(name, args)));
  },
};

/** Prints the table. */
export async function timeForms(): Promise<void> {
  const columns: Record<string, Record<string, string>> = {};
  for (const [name, serve] of Object.entries(WAYS)) {
    const root = scratchFolder({ ...projectOf(1), ...projectOf(10) });
    const [usual, large] = await serve(root, async (call) => [
      await timeCalls(call, root, 1),
      await timeCalls(call, root, 10),
    ]);
    columns[name] = Object.fromEntries(
      Object.keys(usual).map((form) => [form, formatPair(usual[form], large[form], formatTime)]),
    );
  }
  printColumns("Other calls", "Usual size / ten times that", columns);
}

/** A folder, named after its scale, of 40 files for each unit of that. */
function projectOf(scale: number): Record<string, string> {
  const texts = cutFunctions(FILE_LINES, 40 * scale);
  return Object.fromEntries(texts.map((text, index) => [`${scale}/${index}.js`, text]));
}

/** Each round has other targets, so that no call is answered from what its twin left in a cache. */
async function timeCalls(call: Call, root: string, scale: number): Promise<Record<string, number>> {
  const read = (path: string) => readFileSync(join(root, path), "utf8");
  const long = loadSample(2000 * scale).text;
  const times: Record<string, number[]> = {};
  async function time(form: string, name: string, args: object, expected: RegExp): Promise<void> {
    const { text, ms } = await call(name, args);
    assert.match(text, expected, form);
    (times[form] ??= []).push(ms);
  }

  for (let round = 0; round < ROUNDS; round++) {
    const fileAt = (index: number) => `${scale}/${(round * 10 + index) * scale}.js`;
    const nameIn = (path: string) => /^function (\w+)/m.exec(read(path))![1];
    const paths = Array.from(
      { length: 5 * scale },
      (_, index) => `${scale}/${round * 10 * scale + index}.js:11-20`,
    );
    await time("Read 5 places", "read", { paths }, new RegExp(paths.at(-1)!.split(":")[0]));

    const file_path = `long-${scale}-${round}.js`;
    const text = `// ${round}\n${long}`;
    writeFileSync(join(root, file_path), text);
    await time("Fold 2,000 lines", "read", { file_path }, /:\d+-\d+\|function /);

    const symbol = nameIn(fileAt(6));
    const place = { paths: [`${scale}#${symbol}`] };
    await time("Find a symbol in 40 files", "read", place, new RegExp(`function ${symbol}\\(`));

    const pattern = ["Debug.assertNever", "createMap|new Map", "isStringLiteralLike"][round];
    const search = { pattern, path: `${scale}`, expand: true };
    await time("`grep` them with `expand`", "grep", search, /\|function /);

    const lines = text.split("\n");
    const last = lines.indexOf("}", 100 * scale) + 1;
    const [anchor, end] = await Promise.all(
      [2, last].map(async (offset) =>
        parseAnchors((await call("read", { file_path, offset, limit: 1 })).text).get(offset)
      ),
    );
    const to = `moved-${scale}-${round}.js`;
    await time(
      "Move 100 lines",
      "edit",
      { edits: [{ op: "move", anchor, end, to }] },
      /moved here/,
    );
    assert.equal(read(to), `${lines.slice(1, last).join("\n")}\n`);
    await time("Undo that", "undo_last_edit", {}, /^Undid/);
    assert.equal(read(file_path), text);
    assert(!existsSync(join(root, to)));

    const old_string = ["kind", "parent", "flags"][round];
    const word = { old_string, new_string: `${old_string}2`, replace_all: true, word: true };
    const edits = [{ file_path: `${scale}`, ...word }];
    await time("Replace a word in 40 files", "edit", { edits }, /replacements/);
  }
  return Object.fromEntries(Object.entries(times).map(([form, ms]) => [form, median(ms)]));
}
