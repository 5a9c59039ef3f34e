import type { Context } from "@deepseek-ai/cordis";

/** The folder for a row's own state under DSH's home, if the host has one. */
export function stateFolder(ctx: Context, name: string): string | undefined {
  const homePath: ((...segments: string[]) => string) | undefined = ctx.get("dshHomePath");
  return homePath?.("dsh-handtools", name);
}
