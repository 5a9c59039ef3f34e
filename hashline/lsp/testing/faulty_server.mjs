// A language server that misbehaves on request, as real ones only do by chance.
//
// A line with BAD is an error, published after `delay` milliseconds. Hovering over `hang`, `crash`,
// `babble` or `busy` does that. Other answers are read from answers.txt, as JSON by method.
// Each of `providers`, a selector by identifier, reports its identifier as an error.
// With `unloaded`, it says as gopls does that it cannot load the project.
// With `indexing`, references are partial until indexed.txt appears.
import { spawn } from "node:child_process";
import { appendFileSync, existsSync, readFileSync } from "node:fs";
import process from "node:process";
import { pathToFileURL } from "node:url";
import { createMessageConnection, ResponseError } from "vscode-jsonrpc/node";

const rpc = createMessageConnection(process.stdin, process.stdout);
const texts = new Map();
const log = (line) => appendFileSync("server.log", `${line}\n`);
const never = () => new Promise(() => {});
let options;
let indexed = Promise.resolve();

function answer(method) {
  const root = pathToFileURL(process.cwd()).href;
  return JSON.parse(readFileSync("answers.txt", "utf8").replaceAll("ROOT", root))[method];
}

function publish({ uri, version }, text) {
  texts.set(uri, text);
  const diagnostics = text.split("\n").flatMap((content, line) => {
    const start = { line, character: 0 };
    return content.includes("BAD") ? [{ range: { start, end: start }, message: content }] : [];
  });
  if (options.silent) return;
  const params = { uri, version: options.unversioned ? undefined : version, diagnostics };
  setTimeout(() => rpc.sendNotification("textDocument/publishDiagnostics", params), options.delay);
}

rpc.onRequest("initialize", ({ initializationOptions = {} }) => {
  options = initializationOptions;
  log(`pid ${process.pid}`);
  if (options.stubborn) {
    process.on("SIGTERM", () => {});
    log(`pid ${spawn(process.execPath, ["-e", "setTimeout(() => {}, 60_000)"]).pid}`);
  }
  const provided = ["hover", "references", "rename", "codeAction", "definition"];
  return {
    capabilities: {
      ...Object.fromEntries(provided.map((name) => [`${name}Provider`, true])),
      textDocumentSync: 1,
      executeCommandProvider: { commands: ["edit"] },
    },
  };
});
rpc.onNotification("initialized", () => {
  if (options.providers) {
    const method = "textDocument/diagnostic";
    const registrations = Object.entries(options.providers).map(([id, documentSelector]) => {
      return { id, method, registerOptions: { identifier: id, documentSelector } };
    });
    rpc.sendRequest("client/registerCapability", { registrations });
  }
  if (options.unloaded) {
    const value = { kind: "begin", title: "Error loading workspace", message: "no modules" };
    rpc.sendNotification("$/progress", { token: "e", value });
  }
  if (!options.indexing) return;
  indexed = undefined;
  const report = (kind) => rpc.sendNotification("$/progress", { token: "i", value: { kind } });
  rpc.sendRequest("window/workDoneProgress/create", { token: "i" }).then(() => report("begin"));
  const timer = setInterval(() => {
    if (!existsSync("indexed.txt")) return;
    clearInterval(timer);
    indexed = report("end");
  }, 100);
});
rpc.onNotification("textDocument/didOpen", ({ textDocument }) => {
  publish(textDocument, textDocument.text);
});
rpc.onNotification("textDocument/didChange", ({ textDocument, contentChanges: [{ text }] }) => {
  publish(textDocument, text);
});
rpc.onRequest("textDocument/hover", ({ textDocument, position }, token) => {
  const word = texts.get(textDocument.uri).split("\n")[position.line];
  log(`hover ${word}`);
  token.onCancellationRequested(() => log("cancelled"));
  if (word === "hang") return never();
  if (word === "babble") return process.stdout.write("Hello\r\n\r\n") && never();
  if (word === "crash") process.stderr.write("panic: out of cheese\n", () => process.exit(3));
  if (word === "busy" && !options.asked) {
    options.asked = true;
    throw new ResponseError(-32801, "content modified");
  }
  return word === "crash" ? never() : { contents: word };
});
rpc.onRequest("textDocument/diagnostic", ({ identifier }) => {
  const start = { line: 0, character: 0 };
  const items = [identifier, "shared"].map((message) => ({
    range: { start, end: start },
    message,
  }));
  return { kind: "full", items };
});
rpc.onRequest("textDocument/definition", () => null);
rpc.onRequest(
  "textDocument/references",
  () => answer("references").slice(0, indexed ? undefined : 1),
);
rpc.onRequest("textDocument/rename", () => {
  if (options.restless) appendFileSync("other.toy", "more\n");
  return answer("rename");
});
rpc.onRequest("textDocument/codeAction", () => answer("codeAction"));
rpc.onRequest("workspace/executeCommand", async ({ arguments: edits }) => {
  for (const edit of edits) await rpc.sendRequest("workspace/applyEdit", { edit });
});
rpc.onRequest("shutdown", () => options.stubborn ? never() : null);
rpc.onNotification("exit", () => process.exit(0));
rpc.listen();
