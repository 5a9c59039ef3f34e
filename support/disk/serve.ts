/**
 * The program behind `DiskProcess`. It carries out one request for each line of JSON on its input,
 * answers each with a line, and ends with its input.
 *
 * @module
 */
import { Buffer } from "node:buffer";
import process from "node:process";
import { createInterface } from "node:readline";
import type { Reply, Request } from "./disk_process.ts";
import { link, move, remove, removeFolder, write } from "./operations.ts";

function carryOut(request: Request): Promise<boolean> {
  const { path } = request;
  switch (request.operation) {
    case "write":
      return write(path, Buffer.from(request.base64, "base64"), request.version, request.mode);
    case "link":
      return link(path, request.destination);
    case "move":
      return move(path, request.to, request.version);
    case "remove":
      return remove(path, request.version);
    case "removeFolder":
      return removeFolder(path);
  }
}

for await (const line of createInterface({ input: process.stdin })) {
  const reply: Reply = await carryOut(JSON.parse(line)).then(
    (done) => ({ done }),
    ({ message, code }) => ({ message, code }),
  );
  process.stdout.write(`${JSON.stringify(reply)}\n`);
}
