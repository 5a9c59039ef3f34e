/** A remote that wants a password, served on this machine by git's own HTTP backend. */
import { Buffer } from "node:buffer";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { collect } from "../../support/spawn.ts";
import { spawnWith, type TestRepo } from "./test_repo.ts";

/**
 * Serves a bare repository until `close` is called. This process answers, so it must not wait for
 * a synchronous git that talks to it.
 *
 * @param credentials The `user:password` that every request must carry.
 */
export async function serveOverHttp(remote: TestRepo, credentials: string) {
  const server = createServer(async (request, response) => {
    if (request.headers.authorization !== `Basic ${Buffer.from(credentials).toString("base64")}`) {
      request.resume();
      response.writeHead(401, { "www-authenticate": 'Basic realm="git"' }).end();
      return;
    }
    const [path, query = ""] = request.url!.split("?");
    const backend = spawnWith({
      GIT_PROJECT_ROOT: remote.root,
      GIT_HTTP_EXPORT_ALL: "1",
      REMOTE_USER: credentials.split(":")[0],
      REQUEST_METHOD: request.method!,
      PATH_INFO: path,
      QUERY_STRING: query,
      CONTENT_TYPE: request.headers["content-type"] ?? "",
    })({ argv: ["git", "http-backend"], cwd: remote.root, stdin: true });
    request.pipe(backend.stdin!);
    const { stdout } = await collect(backend, 1024 * 1024);
    const end = stdout.indexOf("\r\n\r\n");
    const headers = stdout.toString("latin1", 0, end).split("\r\n").map((line) => line.split(": "));
    response.writeHead(200, Object.fromEntries(headers)).end(stdout.subarray(end + 4));
  });
  await once(server.listen(0, "127.0.0.1"), "listening");
  return {
    host: `127.0.0.1:${(server.address() as AddressInfo).port}`,
    close() {
      server.closeAllConnections();
      server.close();
    },
  };
}
