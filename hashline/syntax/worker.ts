/**
 * The thread that parses. `Syntax` starts it; it is exported only so that it gets packed. To start
 * soon, it imports what checks and readers need only when the first such job comes.
 *
 * @module
 */
import { setImmediate } from "node:timers";
import { parentPort } from "node:worker_threads";
import { messageOf } from "../../support/message_of.ts";
import type { Checker } from "./check/checker.ts";
import { SyntaxFailure } from "./failure.ts";
import { definitionOf } from "./languages/built_in.ts";
import { hasGrammar, type Language } from "./languages/languages.ts";
import { type LoadedGrammar, loadGrammar, loadParser } from "./parser/load_grammar.ts";
import type { Job, Reply, Request, Results } from "./parser/protocol.ts";
import { compile } from "./pattern/compile.ts";

function serve(port: NonNullable<typeof parentPort>): void {
  const grammars = new Map<string, LoadedGrammar>();
  let checker: Checker | undefined;
  let cancelled: Int32Array;

  async function load(language: Language): Promise<LoadedGrammar> {
    const key = `${language.name}\n${language.path}`;
    const grammar = grammars.get(key) ??
      await loadGrammar(language, () => Atomics.load(cancelled, 0) === 1);
    grammars.set(key, grammar);
    return grammar;
  }

  async function perform(job: Job): Promise<Results[keyof Results]> {
    if (job.type === "prepare") {
      await (job.language && hasGrammar(job.language) ? load(job.language) : loadParser());
      return;
    }
    const { reader, isData, isSurelyValid } = definitionOf(job.language.name);
    if (job.type === "outline") return (await reader?.())?.outline?.(job.text);
    if (job.type === "check" && isData) {
      const { checkData } = await import("./check/check_data.ts");
      return checkData(await reader!(), job.path, job.before, job.after);
    }
    if (job.type === "check" && isSurelyValid?.(job.after)) return { problems: [] };
    const grammar = await load(job.language);
    switch (job.type) {
      case "vocabulary":
        return grammar.vocabulary;
      case "compile":
        return compile(grammar, job.pattern);
      case "check":
        checker ??= new (await import("./check/checker.ts")).Checker();
        return await checker.check(grammar, job.path, job.before, job.after);
      case "object": {
        const { findObjections } = await import("./check/objections.ts");
        return await findObjections(grammar, job.path, job.text);
      }
      case "parse": {
        const tree = grammar.parse(job.text);
        // Freeing a tree visits all of it, so the reply goes first.
        setImmediate(() => tree.delete());
        return grammar.flatten(tree);
      }
    }
  }

  port.on("message", async (request: Request) => {
    cancelled = request.cancelled;
    const reply: Reply = await perform(request.job).then(
      (result) => ({ result }),
      (error) => ({
        code: error instanceof SyntaxFailure ? error.code : undefined,
        message: messageOf(error),
      }),
    );
    port.postMessage(reply);
  });
}

if (parentPort) serve(parentPort);
