/**
 * A tool, written once for any host.
 *
 * A host's adapter offers `name`, `description` and `parameters` to the model. For each call it
 * passes what the model sent through `readArguments`, then calls `run` and shows `format`'s text.
 * A refusal is a `CodedError`, whose message holds all that the model needs.
 *
 * @module
 */
import type { ObjectSchema, Properties, Schema } from "./schema.ts";

/** What a host gives to every call. Each family of tools adds what it works on. */
export interface CallContext {
  /** The family's settings, as they are now. */
  settings: object;
}

/** What the reader of arguments needs to know of a tool. */
export interface Signature {
  /** The arguments, as plain JSON Schema. Every request to the model pays for it. */
  parameters: ObjectSchema;
  /** Further arguments, or wider forms of the offered ones, that are accepted but not offered. */
  alsoAccepts?: Properties;
  /** The fields, at any depth, that hold a file's text. They are never converted, and may be "". */
  verbatim?: readonly string[];
  /** The code with which bad arguments are refused; `E_BAD_REQUEST` by default. */
  badArgumentsCode?: string;
}

/** A tool. Hosts use it without knowing its `Arguments` or `Value`. */
export interface Tool<Context extends CallContext, Arguments = object, Value = object>
  extends Signature {
  /** What the model calls it. */
  name: string;
  /** What the model reads in every request. */
  description: string;
  /** The main fields of its value, for hosts in which a program can call tools. */
  output?: Schema;
  /** Whether any call can change files or a repository. */
  writes: boolean;
  /** For a tool that writes: whether this call only looks, as a dry run does. */
  onlyReads?(args: Arguments): boolean;
  /** The files that a call names. */
  paths?(args: Arguments): (string | undefined)[];
  /** Where a call writes, if that is not its `paths`. `undefined` stands for files not yet known. */
  reach?(args: Arguments): (string | undefined)[];
  /** Does the work. The value is strict JSON, from which both the text and a card are drawn. */
  run(args: Arguments, context: Context): Promise<Value>;
  /** The text that the model reads. */
  format(value: Value, args: Arguments, settings: Context["settings"]): string;
  /** The part of that text which must reach the model even when a program took the value. */
  warnings?(value: Value, settings: Context["settings"]): string;
}

/** Whether a call can change anything. One that cannot may run beside others. */
export function isWriting<Context extends CallContext>(tool: Tool<Context>, args: object): boolean {
  return tool.writes && !tool.onlyReads?.(args);
}

/** The files that a call names, each once. */
export function pathsOf<Context extends CallContext>(tool: Tool<Context>, args: object): string[] {
  return [...new Set(tool.paths?.(args))].filter((path) => path !== undefined);
}
