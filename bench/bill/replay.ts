/**
 * Plays one task in a session of its own, keeps what was exchanged, and checks the commit it made.
 *
 * @module
 */
import { scratchFolder, type Turn, type Web } from "../../tests/driver/mod.ts";
import { run } from "../../scripts/run.ts";
import { type Commit, holdsCommit } from "../commits.ts";
import type { Policy, Step } from "./policies.ts";
import type { Task } from "./task.ts";

/** Stands for the scratch folder, whose random name would cost more tokens than a real one. */
const PLAIN_FOLDER = "/home/me/project";
const MAX_MESSAGES = 40;

/** Everything that the model wrote and read in one task. */
export interface Transcript {
  /** The first request: prompt, schemas and opening messages. */
  opening: string[];
  /** The calls of each message. */
  messages: { step: Step; written: string; result: string }[][];
  /** Whether the commit differs from the original, in the padding of Markdown tables. */
  realigned: boolean;
}

/** A scratch clone. */
export class Checkout {
  readonly folder: string = scratchFolder();

  /** Clones without copying objects. */
  static async of(clone: string): Promise<Checkout> {
    const checkout = new Checkout();
    const settings = ["user.name=Benchmark", "user.email=benchmark@example.com", "gc.auto=0"];
    const options = [...settings, "core.autocrlf=false"].flatMap((setting) => ["-c", setting]);
    await checkout.git("clone", "-q", "--shared", "--no-checkout", ...options, clone, ".");
    return checkout;
  }

  /** Runs git there, and resolves to its output. */
  async git(...args: string[]): Promise<string> {
    return (await run(["git", ...args], { cwd: this.folder })).stdout;
  }

  /** Puts it as it was before a commit. */
  async rewind(commit: Commit): Promise<void> {
    await this.git("checkout", "-q", "-f", "-B", "task", commit.parent);
  }
}

/** @throws If a call is refused, or the commit's bytes are not the original's. */
export async function replay(
  web: Web,
  checkout: Checkout,
  commit: Commit,
  task: Task,
  policy: Policy,
): Promise<Transcript> {
  await checkout.rewind(commit);
  const turn = await web.startSession({ cwd: checkout.folder });
  const plain = (text: string) => text.replaceAll(checkout.folder, PLAIN_FOLDER);
  const opening = openingOf(turn).map(plain);
  const messages: Transcript["messages"] = [];
  await policy(task, async (step, calls) => {
    if (calls.length === 0) return [];
    const results = await turn.attemptAll(calls);
    const refusal = results.find((result) => result.startsWith("Error: "));
    if (refusal || messages.length === MAX_MESSAGES) {
      throw new Error(`${commit.hash} is stuck at "${step}": ${refusal ?? JSON.stringify(calls)}`);
    }
    messages.push(calls.map(([name, args], index) => ({
      step,
      written: name + JSON.stringify(args),
      result: plain(results[index]),
    })));
    return results;
  });
  turn.finish();
  return { opening, messages, realigned: await verify(checkout, commit) };
}

function openingOf(turn: Turn): string[] {
  return [
    ...turn.tools().map((tool) => JSON.stringify(tool)),
    ...turn.messages().map(({ content }) => content),
  ];
}

async function verify(checkout: Checkout, commit: Commit): Promise<boolean> {
  const differing =
    (await checkout.git("diff-tree", "-r", "-z", "--name-only", "HEAD", commit.hash))
      .split("\0").slice(0, -1);
  for (const path of differing) {
    const file = commit.files.find((file) => file.path === path);
    if (file && holdsCommit(file, await checkout.git("cat-file", "blob", `HEAD:${path}`))) continue;
    throw new Error(`The replay of ${commit.hash} committed the wrong bytes in ${path}`);
  }
  return differing.length > 0;
}
