import { type DriveOptions, type Host, launch } from "./launch.ts";
import type { Turn } from "./model.ts";

/** A running web profile. Use `url` with a browser, or the functions without one. */
export interface Web extends Host {
  /** The web UI's address. */
  url: string;
  /** Calls the UI's API, as in `rpc("workspace.create", { path })`. A refusal throws. */
  rpc<Value = unknown>(method: string, payload: object): Promise<Value>;
  /** Prompts a session, which resumes it if need be, and resolves to the turn that opens. */
  prompt(sessionId: string, text?: string): Promise<Turn>;
  /** Creates a session and prompts it. Defaults: the workspace, the `standard` preset. */
  startSession(options?: { cwd?: string; agentPreset?: string }): Promise<Turn>;
}

/**
 * Boots DSH's web profile and runs `script` against it.
 *
 * ```ts ignore
 * await driveWeb({}, async ({ startSession }) => {
 *   const { call } = await startSession({ cwd: scratchFolder({ "a.txt": "one\n" }) });
 *   assert.match(await call("read", { file_path: "a.txt" }), /one/);
 * });
 * ```
 *
 * @returns What `script` returns.
 */
export function driveWeb<T>(
  options: DriveOptions,
  script: (web: Web) => T | Promise<T>,
): Promise<T> {
  return launch(
    "web",
    options,
    (host, { guard, url }) => guard(url.then((url) => connect(host, url)).then(script)),
  );
}

/** From DSH 0.1.2 on, the address holds a token, which is exchanged for a cookie. */
async function signIn(url: string): Promise<string> {
  if (!new URL(url).searchParams.has("token")) return "";
  const response = await fetch(url, { redirect: "manual" });
  await response.body?.cancel();
  return response.headers.getSetCookie().map((cookie) => cookie.split(";")[0]).join("; ");
}

async function connect(host: Host, url: string): Promise<Web> {
  const cookie = await signIn(url);
  async function rpc<Value>(name: string, request: object): Promise<Value> {
    // The same versions spell their calls differently.
    const method = cookie ? name.replace(".", "/") : name;
    const payload = cookie ? { args: { request } } : request;
    const response = await fetch(new URL(`/api/${method}`, url), {
      method: "POST",
      headers: { "content-type": "application/json", cookie },
      body: JSON.stringify({ type: "client-request", rpcId: crypto.randomUUID(), method, payload }),
    });
    const text = await response.text();
    const result = response.ok ? JSON.parse(text).result : undefined;
    if (!result?.ok) throw new Error(`${method} failed with ${response.status}: ${text}`);
    return result.value;
  }
  async function prompt(sessionId: string, text = "Follow the script."): Promise<Turn> {
    await rpc("session.prompt", {
      ...cookie && { requestId: crypto.randomUUID() },
      sessionId,
      mode: "queue",
      content: [{ type: "text", text }],
    });
    return await host.nextTurn();
  }
  return {
    ...host,
    url,
    rpc,
    prompt,
    async startSession({ cwd = host.workspace, agentPreset = "standard" } = {}) {
      const { sessionId } = await rpc<{ sessionId: string }>("session.create", {
        cwd,
        agentPreset,
      });
      return await prompt(sessionId);
    },
  };
}
