/**
 * The background process that holds one session's DSH between commands.
 *
 * Its argument is the session's folder, where it finds `options.json`. Once DSH waits for its model,
 * it writes `address` there: a URL on loopback, with a secret path, that takes a {@linkcode Command}.
 *
 * @module
 */
import { on, once } from "node:events";
import { readFileSync, renameSync, rmSync, writeFileSync } from "node:fs";
import { createServer, type IncomingMessage, type ServerResponse } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import process from "node:process";
import { json } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";
import { type ToolCall, toSentCall } from "../../tests/driver/mod.ts";
import { formatRequest } from "../session/exchange.ts";
import { type Player, playSession, type SessionOptions } from "../session/session.ts";
import { saveTranscript } from "../session/transcript.ts";

/** The contents of `options.json`. */
export type HolderOptions = SessionOptions & { idleMinutes: number };

/** One message of the model: calls, or the final answer. */
export type Command = { calls: ToolCall[] } | { answer: string };

const folder = process.argv[2];
const options: HolderOptions = JSON.parse(readFileSync(join(folder, "options.json"), "utf8"));
const addressFile = join(folder, "address");
const secret = `/${crypto.randomUUID()}`;

const server = createServer(async (request: IncomingMessage, response: ServerResponse) => {
  const command = request.url === secret && await json(request).catch(() => undefined);
  if (command) server.emit("command", command, response);
  else response.writeHead(404).end();
});
/** Commands wait here, so that each is one message even if several come at once. */
const commands = on(server, "command");
await once(server.listen(0, "127.0.0.1"), "listening");

/** The command that has not been answered yet. */
let waiting: ServerResponse | undefined;

const playFromShell: Player = async (_request, news) => {
  if (waiting) waiting.end(formatRequest(news));
  else announce(formatRequest(news));
  const next = await Promise.race([commands.next(), sleep(options.idleMinutes * 60_000)]);
  const [command, response]: [Command?, ServerResponse?] = next?.value ?? [];
  waiting = response;
  if (!command) return { stopped: "left idle" };
  return "answer" in command
    ? { content: command.answer }
    : { tool_calls: command.calls.map(toSentCall) };
};

function announce(opening: string): void {
  writeFileSync(join(folder, "opening.txt"), opening);
  const address = `http://127.0.0.1:${(server.address() as AddressInfo).port}${secret}`;
  writeFileSync(`${addressFile}.new`, address, { mode: 0o600 });
  renameSync(`${addressFile}.new`, addressFile);
}

let failure: string | undefined;
try {
  saveTranscript(folder, await playSession(options, playFromShell));
} catch (error) {
  failure = `The session broke off: ${(error as Error).message}`;
  console.error(failure);
}
rmSync(addressFile, { force: true });
if (waiting && !waiting.destroyed) {
  const response = waiting.writeHead(failure ? 500 : 200);
  await Promise.race([new Promise<void>((sent) => response.end(failure ?? "", sent)), sleep(1000)]);
}
process.exit(failure ? 1 : 0);
