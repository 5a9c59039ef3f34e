/**
 * TOML.
 *
 * @module
 */
import { parse, TomlError } from "smol-toml";
import type { Declaration } from "../../hooks.ts";
import { Lines } from "../../text/lines.ts";
import { declare } from "./keys.ts";
import { errorAt, type ErrorSpan } from "./reader.ts";

const STRING =
  /"""(?:\\[^]|[^\\])*?(?:"{3,5}|$)|'''[^]*?(?:'{3,5}|$)|"(?:\\.|[^"\\\n])*"?|'[^'\n]*'?/;
const TOKEN = new RegExp(`${STRING.source}|#.*|[[\\]{}\\n]`, "g");
const KEY_PART = /"(?:\\.|[^"\\\n])*"|'[^'\n]*'|[\w-]+/g;
const KEY = `(?:${KEY_PART.source})(?:[ \\t]*\\.[ \\t]*(?:${KEY_PART.source}))*`;
const STATEMENT = new RegExp(`^[ \\t]*(?:\\[\\[?[ \\t]*(${KEY})[ \\t]*\\]|(${KEY})[ \\t]*=)`);

/** Finds the first error, if there is one. */
export function findErrors(text: string): ErrorSpan[] {
  try {
    parse(text, { integersAsBigInt: "asNeeded" });
    return [];
  } catch (error) {
    if (!(error instanceof TomlError)) throw error;
    const message = error.message.replace("Invalid TOML document: ", "");
    return [{ ...errorAt(error.line, message), stopsParser: true }];
  }
}

/** Lists the tables and keys. Those inside a table are left out of the outline. */
export function outline(text: string): Declaration[] {
  const lines = new Lines(text);
  const declarations: Declaration[] = [];
  let table: Declaration | undefined;
  for (const [start, end] of statements(text)) {
    const [, header, key] = STATEMENT.exec(text.slice(start, end)) ?? [];
    if (!header && !key) continue;
    const owner = header ? undefined : table;
    const parts = (header ?? key).match(KEY_PART)!.map((part) => part.replace(/^["']|["']$/g, ""));
    const declaration = declare(lines, {
      kind: header ? "table" : "key",
      path: [...owner?.path ?? [], ...parts],
      line: lines.lineAt(start),
      endLine: lines.lineAt(end - 1),
      depth: owner ? 1 : 0,
      local: owner !== undefined,
    });
    declarations.push(declaration);
    if (header) table = declaration;
    if (owner) owner.endLine = declaration.endLine;
  }
  return declarations;
}

/** Splits a text at the line breaks outside strings and brackets. The parser tells no positions. */
function* statements(text: string): Generator<[start: number, end: number]> {
  let start = 0;
  let depth = 0;
  for (const { 0: token, index } of text.matchAll(TOKEN)) {
    if (token === "[" || token === "{") depth++;
    else if (token === "]" || token === "}") depth = Math.max(0, depth - 1);
    else if (token === "\n" && depth === 0) {
      yield [start, index];
      start = index + 1;
    }
  }
  yield [start, text.length];
}
