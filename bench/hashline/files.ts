/**
 * Times `read`, `edit`, `write` and undo in two DSHs, of which one has the plugin.
 *
 * @module
 */
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { parseAnchors } from "../edit_forms.ts";
import { memoryOf, takeTurns } from "../measure.ts";
import { driveBoth, type Outcome, type Side } from "../probe.ts";
import { formatBytes, formatPair, formatTime, printColumns } from "../report.ts";
import { Copy, loadSample, type Sample } from "./sample.ts";

const SIZES = [
  { lines: 200, rounds: 21 },
  { lines: 20_000, rounds: 7 },
  { lines: 200_000, rounds: 5 },
];

/** Prints the table. */
export async function timeFiles(): Promise<void> {
  const columns: Record<string, Record<string, string>> = {};
  for (const { lines, rounds } of SIZES) {
    columns[`${lines.toLocaleString("en")} lines`] = await driveBoth(
      {},
      (ours, builtIn) => timeCalls(ours, builtIn, loadSample(lines), rounds),
    );
  }
  printColumns("Beside the built-ins", "Ours / built-in", columns);
}

async function timeCalls(ours: Side, builtIn: Side, sample: Sample, rounds: number) {
  const files = { ours: new OurFile(ours, sample), builtIn: new BuiltInFile(builtIn, sample) };
  const cells: Record<string, string> = {};
  async function compare(call: string, time: (file: File) => Promise<number>): Promise<void> {
    const ms = await takeTurns({
      ours: () => time(files.ours),
      builtIn: () => time(files.builtIn),
    }, rounds);
    cells[call] = formatPair(ms.ours, ms.builtIn, formatTime);
    for (const file of Object.values(files)) {
      file.verify();
      // The plugin holds a message's results until the model's next message, which the probe lacks.
      await file.side.asModel("glob", { pattern: "nothing" });
    }
  }
  const { targets } = sample;
  const middle = targets[16];
  const twoOthers = [targets[3], targets[28]];
  let serial = 0;

  await compare("First read", async ({ side }) => {
    const file_path = `first-${serial++}.js`;
    writeFileSync(join(side.workspace, file_path), `// ${serial}\n${sample.text}`);
    return (await side.succeed("read", { file_path, offset: 1 })).ms;
  });
  const four = [0, 10, 20, 30].map((index) => targets[index]);
  for (const file of Object.values(files)) {
    for (const line of [1, middle, ...four]) await file.read(line, 1);
  }
  await compare("100 lines", (file) => file.read(1 + serial++ * 1009 % middle, 100));
  await compare("One edit", (file) => file.edit([middle]));
  await compare("One edit, as the model waits", (file) => file.edit([middle], "asModel"));
  await compare("Four edits", (file) => file.edit(four));
  await compare("Overwrite", async ({ side, copy, path }) => {
    copy.change(twoOthers);
    return (await side.succeed("write", { file_path: path, content: copy.text })).ms;
  });
  await compare("Edit after an outside change", async (file) => {
    file.copy.change(twoOthers);
    writeFileSync(file.path, file.copy.text);
    // The built-in refuses until it has read again.
    return (file === files.ours ? 0 : await file.read(middle, 1)) + await file.edit([middle]);
  });
  // The engine's parser checks a script, and the far slower grammar any other source.
  const endings = { "New text file": "txt", "New script": "js", "New TypeScript file": "ts" };
  for (const [call, ending] of Object.entries(endings)) {
    await compare(call, async ({ side }) => {
      const args = {
        file_path: `new-${serial++}.${ending}`,
        content: `// ${serial}\n${sample.text}`,
      };
      return (await side.succeed("write", args)).ms;
    });
  }
  const { undo } = await takeTurns({
    async undo() {
      const old_string = files.ours.copy.lines[middle - 1];
      const args = { file_path: files.ours.path, old_string, new_string: `${old_string} // x` };
      await ours.succeed("edit", args);
      return (await ours.succeed("undo_last_edit", {})).ms;
    },
  }, rounds);
  files.ours.verify();
  const peaks = [ours, builtIn].map(({ pid }) => memoryOf(pid).peak);
  return {
    ...cells,
    "Undo": formatTime(undo),
    "Host's peak memory": formatPair(peaks[0], peaks[1], formatBytes),
  };
}

/** One side's copy of the sample. Its methods give the milliseconds that their calls took. */
abstract class File {
  readonly side: Side;
  readonly path: string;
  readonly copy: Copy;

  constructor(side: Side, sample: Sample) {
    this.side = side;
    this.path = join(side.workspace, "edited.js");
    this.copy = new Copy(sample);
    writeFileSync(this.path, sample.text);
  }

  abstract read(offset: number, limit: number): Promise<number>;
  abstract edit(lines: number[], way?: "succeed" | "asModel"): Promise<number>;

  verify(): void {
    this.copy.verify(this.path);
  }
}

class OurFile extends File {
  readonly #anchors = new Map<number, string>();

  async read(offset: number, limit: number): Promise<number> {
    return this.#learn(await this.side.succeed("read", { file_path: this.path, offset, limit }));
  }

  async edit(lines: number[], way: "succeed" | "asModel" = "succeed"): Promise<number> {
    const edits = this.copy.change(lines)
      .map(({ line, after }) => `<${this.#anchors.get(line)}>${after}`);
    return this.#learn(await this.side[way]("edit", { file_path: this.path, edits }));
  }

  #learn({ text, ms }: Pick<Outcome, "text" | "ms">): number {
    parseAnchors(text).forEach((anchor, line) => this.#anchors.set(line, anchor));
    return ms;
  }
}

class BuiltInFile extends File {
  async read(offset: number, limit: number): Promise<number> {
    return (await this.side.succeed("read", { file_path: this.path, offset, limit })).ms;
  }

  async edit(lines: number[], way: "succeed" | "asModel" = "succeed"): Promise<number> {
    let ms = 0;
    for (const { before, after } of this.copy.change(lines)) {
      const args = { file_path: this.path, old_string: before, new_string: after };
      ms += (await this.side[way]("edit", args)).ms;
    }
    return ms;
  }
}
