import { type DriveOptions, type Host, launch } from "./launch.ts";
import type { Turn } from "./model.ts";

/** The headless profile's one turn, and the DSH that runs it. */
export type Agent = Host & Omit<Turn, "finish">;

/**
 * Boots DSH's headless profile and plays its model. DSH must then exit cleanly.
 *
 * ```ts ignore
 * await drive({ files: { "a.txt": "one\n" } }, async ({ call }) => {
 *   assert.match(await call("read", { file_path: "a.txt" }), /one/);
 * });
 * ```
 *
 * @returns What `script` returns.
 */
export function drive<T>(
  options: DriveOptions,
  script: (agent: Agent) => T | Promise<T>,
): Promise<T> {
  return launch("headless", options, async (host, { guard, closed }) => {
    const { finish, ...turn } = await guard(host.nextTurn());
    const value = await guard(Promise.resolve(script({ ...host, ...turn })));
    finish();
    const code = await closed;
    if (code !== 0) throw new Error(`DSH exited with ${code}`);
    return value;
  });
}
