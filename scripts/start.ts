/**
 * Shows the plugin at work in the real DSH.
 *
 * Usage: `npm start -- [CHAPTER…]` plays the tour against a scripted model, with no API key.
 * `npm start -- --web [OPTION…]` opens DSH's web UI for real use; the options go to DSH.
 *
 * @module
 */
import { cpSync, readFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { styleText } from "node:util";
import { drive, dsh, packedPlugin, scratchFolder } from "../tests/driver/mod.ts";
import { ROOT } from "./run.ts";
import type { Chapter, Stage } from "./tour/chapter.ts";

const CHAPTERS = ["hashline", "tables", "syntax", "lsp", "git"];
const MAX_LINES = 30;

function printResult(text: string): void {
  const lines = text.trimEnd().split("\n");
  const hidden = lines.splice(MAX_LINES);
  if (hidden.length > 0) lines.push(styleText("dim", `(${hidden.length} more lines)`));
  console.log(lines.map((line) => `    ${line}`).join("\n"));
}

async function play(chapter: Chapter): Promise<void> {
  console.log(styleText("bold", `\n== ${chapter.title} ==`));
  const workspace = scratchFolder(chapter.files);
  for (const [to, from] of Object.entries(chapter.copy ?? {})) {
    cpSync(join(ROOT, from), join(workspace, to), { recursive: true, dereference: true });
  }
  const options = { ...chapter, workspace, ...await chapter.prepare?.(workspace) };
  await drive(options, (agent) => {
    const printed = (call: Stage["call"]) => async (name: string, args: object = {}) => {
      console.log(styleText("cyan", `\n> ${name} ${JSON.stringify(args)}`));
      const result = await call(name, args);
      printResult(result);
      return result;
    };
    return chapter.play({
      workspace,
      say: (text) => console.log(styleText("green", `\n# ${text}`)),
      call: printed(agent.call),
      refused: printed(agent.refused),
      show(path) {
        console.log(styleText("cyan", `\n${path}, on disk:`));
        printResult(readFileSync(join(workspace, path), "utf8"));
      },
    });
  });
}

async function tour(asked: string[]): Promise<void> {
  const unknown = asked.find((name) => !CHAPTERS.includes(name));
  if (unknown) {
    console.error(
      `There is no chapter "${unknown}". Choose from ${CHAPTERS.join(", ")}, or pass --web.`,
    );
    process.exit(2);
  }
  console.log("A scripted model is working in the real DSH, on scratch copies of files.");
  for (const name of asked.length > 0 ? asked : CHAPTERS) {
    await play((await import(`./tour/${name}.ts`)).default);
  }
  console.log("\nTo use these tools with your own API key: npm start -- --web");
}

/** The home stays in the checkout, so that a key and sessions last, and `~/.dsh` is untouched. */
async function web(args: string[]): Promise<void> {
  const home = join(ROOT, ".dsh-home");
  await dsh(home, ["plugin", "--profile", "web", "add", await packedPlugin()]);
  console.log(`DSH keeps its settings and sessions in ${home}. Stop it with Ctrl-C.`);
  // Ctrl-C reaches DSH too; wait until it has shut down.
  process.on("SIGINT", () => {});
  const cwd = process.env.INIT_CWD ?? process.cwd();
  const { code } = await dsh(home, ["--profile", "web", ...args], {
    cwd,
    show: true,
    noThrow: true,
  });
  process.exit(code ?? 1);
}

const args = process.argv.slice(2);
if (args.includes("--web")) await web(args.filter((arg) => arg !== "--web"));
else await tour(args);
