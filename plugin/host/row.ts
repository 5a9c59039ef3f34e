/**
 * Keeps a row's failure to itself. DSH does not boot if a row fails to import, throws, or waits
 * for a service that never comes; here each of those switches that row off with one warning.
 *
 * @module
 */
import type { Context } from "@deepseek-ai/cordis";
import { messageOf } from "../../support/message_of.ts";
import { warn } from "./warn.ts";

/** A row's module. */
export interface Row<Config> {
  /** The services that it needs. */
  inject: readonly string[];
  /** Its options' schema. */
  Config: unknown;
  /** Loads it. */
  apply(ctx: Context, config: Config): unknown;
}

/** What DSH's loader imports. */
export interface Entry {
  /** The row's id. */
  name: string;
  /** The row's schema, if it could be imported. */
  Config: unknown;
  /** Loads the row. Never fails. */
  apply(ctx: Context, config: unknown): Promise<void>;
}

/** The part of DSH's loader that is used here. */
interface Loader {
  await(): Promise<unknown>;
  entries(): Iterable<{ disabled: boolean; options: { name: string } }>;
}

/**
 * Imports a row and makes its entry.
 *
 * @param name The row's id.
 * @param replaces The package that did this row's job before. The row yields while it is enabled.
 * @param load Imports the row.
 */
export async function loadRow<Config>(
  name: string,
  replaces: string,
  load: () => Promise<Row<Config>>,
): Promise<Entry> {
  const switchOff = (ctx: Context, why: string) => warn(ctx, `The ${name} entry is off: ${why}`);
  const fail = (ctx: Context, error: unknown) =>
    switchOff(
      ctx,
      `it does not fit this version of DSH (${messageOf(error)}). Update dsh-handtools.`,
    );

  let row: Row<Config>;
  try {
    row = await load();
  } catch (error) {
    return { name, Config: undefined, apply: (ctx) => Promise.resolve(fail(ctx, error)) };
  }

  async function apply(ctx: Context, config: unknown): Promise<void> {
    const loader: Partial<Loader> | undefined = ctx.get("loader");
    const rival = [...loader?.entries?.() ?? []]
      .find(({ options, disabled }) => options.name.split(/[\\/]/).includes(replaces) && !disabled);
    if (rival) {
      const remove = `dsh plugin --profile <name> remove ${rival.options.name}`;
      return switchOff(
        ctx,
        `${replaces}, which it replaces, is still installed. Run \`${remove}\`.`,
      );
    }

    loader?.await?.().then(() => {
      const missing = row.inject.find((service) => ctx.get(service) === undefined);
      if (missing) {
        switchOff(
          ctx,
          `this profile has no "${missing}" service. Enable it, or disable the entry.`,
        );
      }
    }).catch(() => {});

    // A child fiber may wait or fail without the loader minding, and a failed one is undone.
    const child = ctx.plugin({
      name,
      inject: [...row.inject],
      async apply(inner: Context) {
        try {
          await row.apply(inner, config as Config);
        } catch (error) {
          fail(ctx, error);
          throw error;
        }
      },
    });
    await child.then(() => {}, () => {});
  }
  return { name, Config: row.Config, apply };
}
