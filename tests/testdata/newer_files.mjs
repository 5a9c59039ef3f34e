/**
 * Logs the host's file events to the file in EVENTS. With NEWER set, it also gives the file service
 * the methods that hosts after 0.2.2 have, whose move decodes the text and unifies its line endings.
 */
import { appendFileSync, chmodSync, statSync, unlinkSync, writeFileSync } from "node:fs";
import { basename } from "node:path";
import process from "node:process";

export const inject = ["fs"];

export function apply(ctx) {
  const log = (event, target) =>
    process.env.EVENTS && appendFileSync(process.env.EVENTS, `${event} ${basename(target.displayPath)}\n`);
  ctx.on("fs/write-intent", (target, _call, next) => (log("intent", target), next()), true);
  ctx.on("fs/observed", (target, { kind }) => log(kind, target));
  if (!process.env.NEWER) return;

  async function check(fs, target, version, policy) {
    await fs.checkedTarget(target, policy);
    if ((await fs.stat(target))?.version === version) return;
    throw Object.assign(new Error("stale"), { code: "FS_STALE_VERSION" });
  }
  Object.assign(Object.getPrototypeOf(ctx.fs), {
    async writeBytes(target, bytes, guard, _signal, policy) {
      log("writeBytes", target);
      await check(this, target, guard.version, policy);
      writeFileSync(this.processPath(target), bytes);
      return await this.stat(target);
    },
    async deleteFile(target, guard, _signal, policy) {
      log("deleteFile", target);
      await check(this, target, guard.version, policy);
      unlinkSync(this.processPath(target));
      return { before: null };
    },
    async moveFile(source, destination, guards, signal, policy) {
      log("moveFile", source);
      await check(this, source, guards.expectedSource.version, policy);
      const text = (await this.readText(source)).replaceAll("\r\n", "\n");
      await this.writeText(destination, text, guards.expectedDestination, signal, policy);
      chmodSync(this.processPath(destination), statSync(this.processPath(source)).mode);
      unlinkSync(this.processPath(source));
      return { destination: await this.stat(destination), sourceDeleted: true };
    },
  });
}
