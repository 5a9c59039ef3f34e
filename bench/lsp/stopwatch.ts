/**
 * Times tool calls inside DSH, and within each the server's work on the request that was asked for.
 *
 * @module
 */
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { type Agent, scratchFolder } from "../../tests/driver/mod.ts";

const file = join(scratchFolder(), "times.json");

/**
 * A plugin. A request's time runs from its write to the first bytes of an answer, so reading a long
 * answer, and any further request that the tool makes, count against the tool.
 */
export const STOPWATCH: string = `import { writeFileSync } from "node:fs";
  export const inject = ["subprocess"];
  export function apply(ctx) {
    let requests = {};
    let waiting;
    const runtime = Object.getPrototypeOf(ctx.subprocess);
    const { spawn } = runtime;
    runtime.spawn = function (request) {
      const child = spawn.call(this, request);
      if (request.stdio.stdin !== "pipe") return child;
      const write = child.stdin.write.bind(child.stdin);
      child.stdin.write = (data, ...rest) => {
        const [, method] = /^.{0,20}"id":\\d+,"method":"(.*?)"/.exec(data.slice(0, 99)) ?? [];
        if (method) waiting = { method, start: performance.now() };
        return write(data, ...rest);
      };
      child.stdout.on("data", (data) => {
        if (!waiting || !data.includes('"result"')) return;
        requests[waiting.method] = performance.now() - waiting.start;
        waiting = undefined;
      });
      return child;
    };
    ctx.on("tools/execute", async (_exec, next) => {
      requests = {};
      const start = performance.now();
      const result = await next();
      const total = performance.now() - start;
      writeFileSync(${JSON.stringify(file)}, JSON.stringify({ total, requests }));
      return result;
    });
  }`;

/** A call's result, its milliseconds, and those of the last request of each method. */
export interface Timed {
  text: string;
  total: number;
  requests: Record<string, number>;
}

/** Makes a call that must succeed, in a DSH that has the {@linkcode STOPWATCH}. */
export async function timed(
  agent: Agent,
  name: string,
  args: object = {},
): Promise<Timed> {
  const text = await agent.call(name, args);
  return { text, ...JSON.parse(readFileSync(file, "utf8")) };
}
