/**
 * Reads what a model sent as a tool's arguments.
 *
 * What has one meaning is applied: a number or a list sent as a string, one item sent for a list,
 * another tool's name for an argument, `null` for one that is not needed. Anything else is refused,
 * because ignoring it could change the outcome: a reset that dropped `path` would reset everything.
 *
 * @module
 */
import { CodedError } from "../../support/coded_error.ts";
import { type Schema, withProperties } from "../schema.ts";
import type { Signature } from "../tool.ts";
import { findChoice, findField, isRemark, WRAPPERS } from "./names.ts";

/** Faults named in one refusal. */
const MAX_FAULTS = 8;
/** Characters quoted of a name or a value. */
const MAX_QUOTED = 40;

const TYPE_NAMES = {
  string: "a string",
  integer: "a whole number",
  boolean: "true or false",
  array: "a list",
  object: "an object",
};

const BOOLEANS = new Map([["true", true], ["1", true], ["false", false], ["0", false]]);

type Fields = Record<string, unknown>;

/** Where in the arguments a value stands, and what has been found wrong so far. */
interface Position {
  /** Such as `edits[2].anchor`; empty for the arguments as a whole. */
  label: string;
  /** Whether the value is a file's text. */
  isVerbatim: boolean;
  signature: Signature;
  faults: string[];
}

/**
 * Brings arguments into the form that a tool's schema describes.
 *
 * @example Usage
 * ```ts
 * import assert from "node:assert/strict";
 *
 * const properties = { file_path: { type: "string" }, offset: { type: "integer" } } as const;
 * const sent = { path: "a.ts", offset: "10", description: "Look at a.ts" };
 * assert.deepEqual(
 *   readArguments({ parameters: { type: "object", properties } }, sent),
 *   { file_path: "a.ts", offset: 10 },
 * );
 * ```
 *
 * @param signature The tool.
 * @param sent Whatever the model sent. It is not changed.
 * @returns Arguments that fit the schema, without those that were left empty.
 * @throws {CodedError} If any is missing, unknown or of a type that has no single reading.
 */
export function readArguments(signature: Signature, sent: unknown): object {
  const { parameters, alsoAccepts = {}, badArgumentsCode = "E_BAD_REQUEST" } = signature;
  const faults: string[] = [];
  const position = { label: "", isVerbatim: false, signature, faults };
  const args = readValue(withProperties(parameters, alsoAccepts), unwrap(sent ?? {}), position);
  if (faults.length === 0) return args as object;
  const rest = faults.length > MAX_FAULTS ? [`${faults.length - MAX_FAULTS} more are wrong.`] : [];
  const names = Object.keys(parameters.properties).join(", ");
  const next = `Nothing was done. Resend, using only: ${names}.`;
  throw new CodedError(badArgumentsCode, [...faults.slice(0, MAX_FAULTS), ...rest, next].join(" "));
}

/** Takes the arguments out of `{ arguments: … }`. */
function unwrap(sent: unknown): unknown {
  const entries = isFields(sent) ? Object.entries(sent) : [];
  if (entries.length !== 1 || !WRAPPERS.includes(entries[0][0])) return sent;
  return toFields(entries[0][1]) ?? sent;
}

function readValue(schema: Schema, value: unknown, position: Position): unknown {
  const forms = schema.oneOf ?? [schema];
  // An object that was sent as JSON is more likely meant as one than as a string.
  const form = forms.find(({ type }) => type === "object" && toFields(value)) ??
    forms.find(({ type }) => type === "array" && Array.isArray(value)) ?? forms[0];
  const read = readAs(form, value, position);
  if (read !== undefined) return read;
  const expected = forms.map((each) => each.enum?.join(" or ") ?? TYPE_NAMES[each.type!]);
  const subject = position.label || "The arguments";
  position.faults.push(`${subject} must be ${expected.join(" or ")}, not ${quote(value)}.`);
}

/** The value in this form, or `undefined` if it has no single reading in it. */
function readAs(form: Schema, value: unknown, position: Position): unknown {
  switch (form.type) {
    case "string": {
      const text = position.isVerbatim ? value : toText(value);
      if (typeof text !== "string") return undefined;
      return form.enum ? findChoice(text, form.enum) : text;
    }
    case "integer": {
      const number = typeof value === "string" && /^\s*-?\d+(\.0+)?\s*$/.test(value)
        ? Number(value)
        : value;
      return Number.isInteger(number) ? number : undefined;
    }
    case "boolean":
      return typeof value === "object" ? undefined : BOOLEANS.get(`${value}`.trim().toLowerCase());
    case "array":
      return toList(value, form.items ?? {})?.map((item, index) =>
        readValue(form.items ?? {}, item, { ...position, label: `${position.label}[${index}]` })
      );
    case "object": {
      const fields = toFields(value);
      return fields && readFields(form, fields, position);
    }
    default:
      return value;
  }
}

function readFields(schema: Schema, sent: Fields, position: Position): Fields {
  const { properties = {}, required = [], additionalProperties } = schema;
  const { signature, faults } = position;
  const labelOf = (name: string) => position.label ? `${position.label}.${name}` : name;
  const read = new Map<string, { sentAs: string; value: unknown }>();

  for (const [sentAs, sentValue] of Object.entries(sent)) {
    const name = findField(sentAs, Object.keys(properties));
    const isVerbatim = name !== undefined && !!signature.verbatim?.includes(name);
    if (isEmpty(sentValue) && !(isVerbatim && sentValue === "")) continue;
    if (name === undefined) {
      if (isRemark(sentAs, sentValue)) continue;
      if (additionalProperties) read.set(sentAs, { sentAs, value: sentValue });
      else faults.push(`There is no argument ${quote(labelOf(sentAs))}.`);
      continue;
    }
    if (sentValue === false && properties[name].type !== "boolean") continue;
    const label = labelOf(name);
    const value = readValue(properties[name], sentValue, { ...position, label, isVerbatim });
    // A list that was sent as "[]" shows only now that it is empty.
    if (Array.isArray(value) && value.length === 0) continue;
    const earlier = read.get(name);
    if (earlier && JSON.stringify(earlier.value) !== JSON.stringify(value)) {
      faults.push(`${quote(earlier.sentAs)} and ${quote(sentAs)} both mean ${label}, and differ.`);
    }
    read.set(name, { sentAs, value });
  }

  for (const name of required) {
    if (!read.has(name)) faults.push(`${labelOf(name)} is missing or empty.`);
  }
  return Object.fromEntries([...read].map(([name, { value }]) => [name, value]));
}

/** Models fill the arguments that they do not need with these. `false` and 0 may be meant. */
function isEmpty(value: unknown): boolean {
  return value === undefined || value === null || value === "" ||
    (Array.isArray(value) && value.length === 0);
}

/** Reads `404` and `["a.ts"]` as strings. */
function toText(value: unknown): unknown {
  const single = Array.isArray(value) && value.length === 1 ? value[0] : value;
  return Number.isSafeInteger(single) ? String(single) : single;
}

/** Reads a list, a list as JSON, or one item. `[id].tsx` and `[1]` are names of files. */
function toList(value: unknown, items: Schema): unknown[] | undefined {
  if (Array.isArray(value)) return value;
  if (typeof value !== "string" || !value.trimStart().startsWith("[")) return [value];
  const parsed = parseJson(value);
  if (items.type !== "string") return Array.isArray(parsed) ? parsed : undefined;
  const isList = Array.isArray(parsed) && parsed.every((item) => typeof item === "string");
  return isList ? parsed : [value];
}

/** Reads an object, or an object as JSON. */
function toFields(value: unknown): Fields | undefined {
  const isJson = typeof value === "string" && value.trimStart().startsWith("{");
  const parsed = isJson ? parseJson(value) : value;
  return isFields(parsed) ? parsed : undefined;
}

function isFields(value: unknown): value is Fields {
  return typeof value === "object" && value !== null && !Array.isArray(value);
}

function parseJson(text: string): unknown {
  try {
    return JSON.parse(text);
  } catch {
    return undefined;
  }
}

function quote(value: unknown): string {
  const json = JSON.stringify(value) ?? "nothing";
  return json.length > MAX_QUOTED ? `${json.slice(0, MAX_QUOTED).toWellFormed()}…` : json;
}
