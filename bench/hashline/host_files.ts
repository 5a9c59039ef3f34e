/**
 * Times `read`, `edit`, `write` and undo through DSH's tool pipeline.
 *
 * @module
 */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseAnchors } from "../edit_forms.ts";
import { memoryOf } from "../measure.ts";
import { driveBoth, type Side } from "../probe.ts";
import { formatBytes, formatRatio, formatTime, printTable } from "../report.ts";
import { Copy, loadSample, type Sample } from "./sample.ts";
import { takeTurns } from "./turns.ts";

type Row = Record<string, string>;

/** One contender's file, and how it changes some lines of it in that many milliseconds. */
interface Editor {
  path: string;
  copy: Copy;
  edit(targets: readonly number[]): Promise<number>;
}

/** Prints the tables for files of these lengths. */
export async function timeFilesInHost(sizes: readonly number[]): Promise<void> {
  const [edits, others, memory]: Row[][] = [[], [], []];
  for (const size of sizes) {
    const sample = loadSample(size);
    const rounds = size >= 200_000 ? 7 : size >= 20_000 ? 15 : 41;
    const Lines = size.toLocaleString("en");
    await driveBoth({}, async (ours, builtIn) => {
      const peaks = (After: string) =>
        memory.push({
          Lines,
          After,
          "Ours": formatBytes(memoryOf(ours.pid).peak),
          "Built-in": formatBytes(memoryOf(builtIn.pid).peak),
        });
      for (const row of await timeEdits(ours, builtIn, sample, rounds)) {
        edits.push({ Lines, ...row });
      }
      peaks("the edits");
      for (const row of await timeOthers(ours, builtIn, sample, rounds)) {
        others.push({ Lines, ...row });
      }
      peaks("all calls");
    });
  }
  printTable("Edits in DSH", edits);
  printTable("Other calls in DSH", others);
  printTable("DSH's peak memory", memory);
}

async function timeEdits(
  ours: Side,
  builtIn: Side,
  sample: Sample,
  rounds: number,
): Promise<Row[]> {
  const editors = {
    floor: floorEditor(builtIn, sample),
    builtIn: await builtInEditor(builtIn, sample, "edited.js"),
    plain: await ourEditor(ours, sample, "edited.txt"),
    checked: await ourEditor(ours, sample, "edited.js"),
  };
  const rows = [];
  for (const targets of [[sample.targets[16]], sample.targets]) {
    const { floor, plain, checked } = editors;
    // A batch is 32 calls to the built-in, so it sits out most rounds.
    const stride = targets.length > 1 ? Math.ceil(rounds / 3) : 1;
    const ms = await takeTurns({
      floor: () => floor.edit(targets),
      plain: () => plain.edit(targets),
      checked: () => checked.edit(targets),
      builtIn: (round) => round % stride ? undefined : editors.builtIn.edit(targets),
    }, rounds);
    rows.push({
      "Edits": String(targets.length),
      "Floor": formatTime(ms.floor),
      "Built-in": formatTime(ms.builtIn),
      "Ours": formatTime(ms.plain),
      "Of the floor": formatRatio(ms.plain, ms.floor),
      "Speed-up": formatRatio(ms.builtIn, ms.plain),
      "With syntax check": formatTime(ms.checked),
    });
  }
  for (const { path, copy } of Object.values(editors)) copy.verify(path);
  return rows;
}

async function timeOthers(
  ours: Side,
  builtIn: Side,
  sample: Sample,
  rounds: number,
): Promise<Row[]> {
  const rows: Row[] = [];
  const compare = async (Call: string, time: (side: Side) => Promise<number>) => {
    const ms = await takeTurns({ ours: () => time(ours), builtIn: () => time(builtIn) }, rounds);
    rows.push({
      Call,
      "Built-in": formatTime(ms.builtIn),
      "Ours": formatTime(ms.ours),
      "Speed-up": formatRatio(ms.builtIn, ms.ours),
    });
  };
  let serial = 0;
  const page = async (side: Side, args: object) => (await side.succeed("read", args)).ms;
  await compare("first read", (side) => {
    const file_path = `first-${serial++}.js`;
    writeFileSync(join(side.workspace, file_path), `// ${serial}\n${sample.text}`);
    return page(side, { file_path });
  });
  const total = new Copy(sample).lines.length;
  const nextOffset = () => 1 + serial++ * 1009 % Math.max(1, total - 2000);
  await compare(
    "a full page",
    (side) => page(side, { file_path: "edited.js", offset: nextOffset() }),
  );
  await compare(
    "a 100-line page",
    (side) => page(side, { file_path: "edited.js", offset: nextOffset(), limit: 100 }),
  );

  const editors = new Map([
    [ours, await ourEditor(ours, sample, "shared.txt")],
    [builtIn, await builtInEditor(builtIn, sample, "shared.txt")],
  ]);
  await compare("edit after an outside change", async (side) => {
    const { path, copy, edit } = editors.get(side)!;
    copy.change([sample.targets[3], sample.targets[28]]);
    writeFileSync(path, copy.text);
    const line = sample.targets[16];
    const reread = side === ours
      ? 0
      : await page(side, { file_path: path, offset: line, limit: 1 });
    return reread + await edit([line]);
  });
  for (const { path, copy } of editors.values()) copy.verify(path);

  const write = async (side: Side, file_path: string, content: string) =>
    (await side.succeed("write", { file_path, content })).ms;
  await compare("write a new file", (side) => write(side, `new-${serial++}.txt`, sample.text));
  await page(ours, { file_path: "shared.txt", limit: 1 });
  await compare("overwrite", (side) => {
    const { path, copy } = editors.get(side)!;
    copy.change([sample.targets[3], sample.targets[28]]);
    return write(side, path, copy.text);
  });

  const { path, copy, edit } = await ourEditor(ours, sample, "undone.txt");
  for (let round = 0; round <= rounds; round++) await edit([sample.targets[16]]);
  copy.verify(path);
  const undo = async () => (await ours.succeed("undo_last_edit", {})).ms;
  rows.push({ "Call": "undo", "Ours": formatTime((await takeTurns({ undo }, rounds)).undo) });
  new Copy(sample).verify(path);
  return rows;
}

function place(side: Side, sample: Sample, name: string): { path: string; copy: Copy } {
  const path = join(side.workspace, name);
  writeFileSync(path, sample.text);
  return { path, copy: new Copy(sample) };
}

function floorEditor(side: Side, sample: Sample): Editor {
  const { path, copy } = place(side, sample, "floor.js");
  return {
    path,
    copy,
    edit: (targets) =>
      side.floor(path, copy.change(targets).map(({ line, after }) => [line, after])),
  };
}

async function builtInEditor(side: Side, sample: Sample, file_path: string): Promise<Editor> {
  const { path, copy } = place(side, sample, file_path);
  await side.succeed("read", { file_path, limit: 1 });
  async function edit(targets: readonly number[]): Promise<number> {
    let ms = 0;
    for (const { before, after } of copy.change(targets)) {
      ms += (await side.succeed("edit", { file_path, old_string: before, new_string: after })).ms;
    }
    return ms;
  }
  return { path, copy, edit };
}

async function ourEditor(side: Side, sample: Sample, file_path: string): Promise<Editor> {
  const { path, copy } = place(side, sample, file_path);
  const anchors = new Map<number, string>();
  const learn = ({ text }: { text: string }) =>
    parseAnchors(text).forEach((anchor, line) => anchors.set(line, anchor));
  for (const offset of sample.targets) {
    learn(await side.succeed("read", { file_path, offset, limit: 20 }));
  }
  async function edit(targets: readonly number[]): Promise<number> {
    const edits = copy.change(targets).map(({ line, after }) => `<${anchors.get(line)}>${after}`);
    const outcome = await side.succeed("edit", { file_path, edits });
    learn(outcome);
    return outcome.ms;
  }
  return { path, copy, edit };
}
