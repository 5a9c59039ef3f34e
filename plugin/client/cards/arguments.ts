/**
 * Reads a call's arguments as its tool does, whatever names and forms they came in.
 *
 * @module
 */
import { readArguments } from "../../../tools/arguments/read_arguments.ts";
import { type Properties, type Schema, STRING, STRINGS } from "../../../tools/schema.ts";

/** An item of `edits`, or the call itself. */
interface Item {
  file_path?: string[];
  paths?: string[];
  to?: string;
  edits?: (Item | string)[];
}

const FILES: Properties = { file_path: STRINGS, paths: STRINGS, to: STRING };

function editsOf(properties: Properties): Schema {
  const item: Schema = { type: "object", additionalProperties: true, properties };
  return { type: "array", items: { oneOf: [STRING, item] } };
}

/** Each argument is read by itself, so that a refused call still shows those that were sound. */
export class Arguments {
  readonly #sent: unknown;

  constructor(sent: unknown) {
    this.#sent = sent;
  }

  /** A text, or "". */
  text(name: string): string {
    return this.#read({ [name]: STRING })[name] as string | undefined ?? "";
  }

  /** A whole number, or 0. */
  integer(name: string): number {
    return this.#read({ [name]: { type: "integer" } })[name] as number | undefined ?? 0;
  }

  /** Whether a switch is on. */
  flag(name: string): boolean {
    return this.#read({ [name]: { type: "boolean" } })[name] === true;
  }

  /** The files that the call and its items name, each once. */
  files(): string[] {
    const own: Item = this.#read(FILES);
    const { edits }: Item = this.#read({ edits: editsOf({ ...FILES, edits: editsOf(FILES) }) });
    return [...new Set([own, ...edits ?? []].flatMap(filesOf))];
  }

  #read(properties: Properties): Record<string, unknown> {
    try {
      const parameters = { type: "object", additionalProperties: true, properties } as const;
      const read = Object.entries(readArguments({ parameters }, this.#sent));
      return Object.fromEntries(read.filter(([name]) => name in properties));
    } catch {
      return {};
    }
  }
}

function filesOf(item: Item | string): string[] {
  if (typeof item === "string") return [];
  const { file_path = [], paths = [], to = [], edits } = item;
  return [file_path, paths, to, Array.isArray(edits) ? edits.flatMap(filesOf) : []].flat();
}
