/**
 * Tells the person who runs DSH, not the model, that something is wrong.
 *
 * @module
 */
import type { Context } from "@deepseek-ai/cordis";

/** Logs `message`, and prints it too: no shipped profile shows the host's log. */
export function warn(ctx: Context, message: string): void {
  ctx.logger.warn("%s", message);
  console.warn(`dsh-handtools: ${message}`);
}
