/**
 * Reads the settings of the three DSH rows from one file of YAML or JSON.
 *
 * @module
 */
import { existsSync, readFileSync } from "node:fs";
import { messageOf } from "../support/message_of.ts";
import { GIT_SETTINGS, type GitSettings } from "../tools/git/mod.ts";
import { HASHLINE_SETTINGS, type HashlineSettings } from "../tools/hashline/mod.ts";
import { TABLES_SETTINGS, type TablesSettings } from "../tools/tables/settings.ts";
import type { Options } from "./options.ts";

const ROWS = ["hashline", "md-fix-tables", "git-tools"];

/** Each row's settings, with the defaults filled in. */
export interface Settings {
  hashline: HashlineSettings;
  tables: TablesSettings;
  git: GitSettings;
}

type Fields = Record<string, unknown>;

/** @throws If the file cannot be read or a setting is wrong, naming both. */
export async function readSettings({ config, extras }: Options): Promise<Settings> {
  try {
    const hasFile = config.isNamed || existsSync(config.path);
    const parsed = hasFile ? (await import("yaml")).parse(readFileSync(config.path, "utf8")) : {};
    const rows = readFields(parsed, "The file", ROWS);
    const hashline = readRow(rows, "hashline", HASHLINE_SETTINGS);
    return {
      hashline: { ...hashline, lsp: hashline.lsp && extras.includes("lsp") },
      tables: readRow(rows, "md-fix-tables", TABLES_SETTINGS),
      git: readRow(rows, "git-tools", GIT_SETTINGS),
    };
  } catch (cause) {
    throw new Error(`Bad settings in ${config.path}: ${messageOf(cause)}`, { cause });
  }
}

function readRow<Row extends object>(
  rows: Fields,
  id: string,
  schema: (given: Partial<Row>) => Row,
): Row {
  const given = readFields(rows[id], id, Object.keys(schema({})));
  try {
    return schema(given as Partial<Row>);
  } catch (cause) {
    throw new Error(`${id}: ${messageOf(cause)}`, { cause });
  }
}

/** The schemas pass an unknown key, which would leave a mistyped setting without effect. */
function readFields(value: unknown, label: string, known: readonly string[]): Fields {
  if (value === undefined || value === null) return {};
  const choices = `Use these keys: ${known.join(", ")}.`;
  if (typeof value !== "object" || Array.isArray(value)) {
    throw new Error(`${label} must hold keys and values. ${choices}`);
  }
  const unknown = Object.keys(value).find((key) => !known.includes(key));
  if (unknown !== undefined) throw new Error(`${label} has no key "${unknown}". ${choices}`);
  return value as Fields;
}
