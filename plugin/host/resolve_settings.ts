/**
 * Validates settings key by key, so that one mistake costs no other setting.
 *
 * @module
 */
import type Schema from "@deepseek-ai/schemastery";
import { messageOf } from "../../support/message_of.ts";
import type { SettingProblem } from "../setting_problem.ts";

type Values = Record<string, unknown>;

/**
 * Applies an object schema to each key by itself, and within a list of records to each record.
 *
 * @param schema A row's schema.
 * @param given What the user wrote. It may be frozen, and is not changed.
 * @param lastGood The values that stay in force for invalid keys.
 */
export function resolveSettings<Options extends object>(
  { dict: fields = {} }: Schema,
  given: Values,
  lastGood: Options,
): { options: Options; problems: SettingProblem[] } {
  const problems: SettingProblem[] = [];
  const options: Values = {};
  for (const [key, field] of Object.entries(fields)) {
    const isValid = (schema: Schema, value: unknown, entry?: string) => {
      const detail = complain(schema, value);
      if (detail) problems.push({ key, kind: "invalid", ...entry && { entry }, detail });
      return !detail;
    };
    const value = field.inner?.type === "object"
      ? filterRecords(given[key], (record, name) => isValid(field.inner!, record ?? {}, name))
      : given[key];
    // A schema writes to what it is given.
    const resolved = isValid(field, value)
      ? field(structuredClone(value))
      : (lastGood as Values)[key];
    if (resolved !== undefined) options[key] = resolved;
  }
  for (const key of Object.keys(given)) {
    if (!Object.hasOwn(fields, key)) problems.push({ key, kind: "unknown", detail: "" });
  }
  return { options: options as Options, problems };
}

function complain(schema: Schema, value: unknown): string | undefined {
  try {
    schema(structuredClone(value));
  } catch (error) {
    return messageOf(error).replace(/^\$\.?/, "");
  }
}

/** Filters a list of records, or records by name. Anything else is returned as it is. */
function filterRecords(
  records: unknown,
  keeps: (record: unknown, name: string) => boolean,
): unknown {
  if (typeof records !== "object" || records === null) return records;
  return Array.isArray(records)
    ? records.filter((record, index) => keeps(record, String(record?.name ?? index + 1)))
    : Object.fromEntries(Object.entries(records).filter(([name, record]) => keeps(record, name)));
}
