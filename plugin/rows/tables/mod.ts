/**
 * The `md-fix-tables` row: aligns the tables in each Markdown file that a tool writes.
 *
 * A writer that offers its text first, as hashline does, has it aligned before the write. Any
 * other writer's file is aligned after the call. Either way, one line after the result says so.
 *
 * @module
 */
import type { Context } from "@deepseek-ai/cordis";
import type Schema from "@deepseek-ai/schemastery";
import { messageOf } from "../../../support/message_of.ts";
import { withNote } from "../../host/notes.ts";
import { addSection } from "../../host/prompt.ts";
import { editable, liveSettings, type RowConfig } from "../../host/settings.ts";
import { warn } from "../../host/warn.ts";
import { Aligner } from "./aligner.ts";
import { TABLES_SETTINGS, type TablesSettings } from "../../../tools/tables/settings.ts";
import { formatReport, GUIDANCE } from "../../../tools/tables/report.ts";

/** The row's id, and its settings namespace. */
export const name = "md-fix-tables";

/** The services that the row needs. */
export const inject: string[] = ["tools", "fs", "systemPrompt"];

/** The row's options. */
export const Config: Schema<Partial<TablesSettings>, RowConfig<TablesSettings>> = editable(
  TABLES_SETTINGS,
);

/** Registers the prompt sentence and the hooks. All are undone on unload. */
export function apply(ctx: Context, config: RowConfig<TablesSettings>): void {
  const settings = liveSettings(ctx, name, TABLES_SETTINGS, config);
  const aligner = new Aligner(ctx, settings);
  const warnedSessions = new WeakSet<object>();

  addSection(ctx, {
    name,
    after: "edit",
    text: () => settings().enabled && settings().prompt ? GUIDANCE : "",
  });

  ctx.on("tools/execute", (exec, next) => aligner.guard(exec, next));

  ctx.on("tools/post-execute", async (exec, result, next) => {
    const decision = await next();
    if (result.isError || decision.kind !== "accept") return decision;
    const outcomes = await aligner.finish(exec, result.value);

    const failure = outcomes.find((outcome) => "error" in outcome);
    const session = exec.agent?.session ?? ctx;
    if (failure && !warnedSessions.has(session)) {
      warnedSessions.add(session);
      warn(ctx, `${name} could not align ${failure.displayPath}: ${messageOf(failure.error)}`);
    }

    const report = formatReport(outcomes, settings());
    return report === undefined ? decision : withNote(exec, result, decision, report);
  });
}
