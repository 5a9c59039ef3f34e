/**
 * A row's options, kept current while the user edits them.
 *
 * A row exports `const Config = editable(schema)`. Its `apply(ctx, config: RowConfig<Options>)`
 * calls `const settings = liveSettings(ctx, "row-id", schema, config)`, and from then
 * on reads `settings()`, never `config`.
 *
 * @module
 */
import type { Context } from "@deepseek-ai/cordis";
import Schema from "@deepseek-ai/schemastery";
import { messageOf } from "../../support/message_of.ts";
import { PROBLEMS_KEY, type SettingProblem } from "../setting_problem.ts";
import { resolveSettings } from "./resolve_settings.ts";
import { warn } from "./warn.ts";

declare module "@deepseek-ai/cordis" {
  interface Events {
    /** DSH 0.1.7 and later: the user has changed this row's volatile fields. */
    "loader/volatile-update"(): void;
  }
}

/** What the host passes to `apply`: each option, or a live reference to it. */
export type RowConfig<Options> = { [Key in keyof Options]: Options[Key] | { get(): Options[Key] } };

/** The settings service before DSH 0.1.7, which removed `register`. */
interface SettingsService<Options> {
  register?(namespace: string, schema: unknown, options: { base: Options }): {
    get(): Options & { [PROBLEMS_KEY]: SettingProblem[] };
    watch(listener: () => void): () => void;
  };
}

/** What a row may add to {@linkcode liveSettings}. */
export interface SettingsHooks<Options> {
  /** Called after the options change, and never before `liveSettings` returns. */
  onChange?(current: Options, previous: Options): void;
  /** Finds the problems that a schema cannot, for the panel. */
  inspect?(options: Options): SettingProblem[];
}

/**
 * Copies an object schema with every field volatile. From DSH 0.1.7 on, only such fields can be
 * edited in the browser. Export the copy as the row's `Config`.
 */
export function editable<Input, Options>(
  schema: Schema<Input, Options>,
): Schema<Input, RowConfig<Options>> {
  const fields = Object.entries(schema.dict ?? {})
    .map(([key, field]) => [key, field.extra("volatile", true)]);
  return Schema.object(Object.fromEntries(fields)) as Schema;
}

/**
 * Follows a row's options: schema defaults, then the row's `config`, then the user's settings.
 * An invalid setting keeps its last good value, with a warning, and the others apply.
 *
 * @param ctx The row's context.
 * @param namespace The row's id.
 * @param schema The plain object schema, not its {@linkcode editable} copy.
 * @param config What `apply` received.
 * @returns A cheap getter. Call it on each use.
 */
export function liveSettings<Input, Options extends object>(
  ctx: Context,
  namespace: string,
  schema: Schema<Input, Options>,
  config: NoInfer<RowConfig<Options>>,
  { onChange, inspect }: SettingsHooks<NoInfer<Options>> = {},
): () => Options {
  let read = () => dereference<Options>(config);
  let current = read();
  const update = () => {
    const previous = current;
    current = read();
    if (JSON.stringify(current) !== JSON.stringify(previous)) onChange?.(current, previous);
  };

  const warned = new Set<string>();
  /** Stands in for the schema, which the host would apply to all keys or none. */
  function resolve(given: Record<string, unknown>) {
    const { options, problems } = resolveSettings(schema as Schema, given, current);
    for (const { key, kind, entry, detail } of problems) {
      const message = `The setting ${[namespace, key, entry].filter(Boolean).join(".")} is ` +
        `ignored: ${detail}`;
      if (kind === "invalid" && !warned.has(message)) warn(ctx, message);
      warned.add(message);
    }
    return { ...options, [PROBLEMS_KEY]: [...problems, ...inspect?.(options) ?? []] };
  }

  // The event goes to the row's own fiber alone, and `ctx` may be a child of it.
  ctx.on("loader/volatile-update", update, { global: true });
  ctx.inject(["settings"], (inner) => {
    const service: SettingsService<Options> = inner.get("settings");
    try {
      const forgiving = Object.assign(resolve, schema, { toJSON: () => schema.toJSON() });
      const base = dereference<Options>(config);
      const scope = service.register?.(namespace, forgiving, { base });
      if (!scope) return;
      read = () => {
        const { [PROBLEMS_KEY]: _, ...options } = scope.get();
        return options as Options;
      };
      inner.effect(() => scope.watch(update));
      update();
    } catch (error) {
      warn(ctx, `The "${namespace}" settings are ignored: ${messageOf(error)}`);
    }
  });
  return () => current;
}

function dereference<Options>(config: RowConfig<Options>): Options {
  const entries = Object.entries(config as Record<string, { get?: unknown } | undefined>)
    .map(([key, value]) => [key, typeof value?.get === "function" ? value.get() : value])
    .filter(([, value]) => value !== undefined);
  return Object.fromEntries(entries);
}
