/**
 * YAML, with any number of documents and any tags.
 *
 * @module
 */
import {
  type Document,
  isAlias,
  isMap,
  isNode,
  isScalar,
  isSeq,
  parseAllDocuments,
  visit,
} from "yaml";
import type { Declaration } from "../../hooks.ts";
import { Lines } from "../../text/lines.ts";
import { declare } from "./keys.ts";
import { errorAt, type ErrorSpan, joinRuns } from "./reader.ts";
import { maskTags } from "./templates.ts";

/** An outline shows this many levels. Deeper keys can still be read by name. */
const SHOWN_LEVELS = 2;

function parse(text: string): Document.Parsed[] {
  // The parser's own search for repeated keys takes quadratic time.
  return parseAllDocuments(text, { prettyErrors: false, uniqueKeys: false, logLevel: "silent" });
}

/** Lists the errors, among them repeated keys and aliases that name no anchor. */
export function findErrors(text: string): ErrorSpan[] {
  const lines = new Lines(text);
  const errors: ErrorSpan[] = [];
  const report = (offset: number, message: string) =>
    void errors.push(errorAt(lines.lineAt(offset), message));
  for (const document of parse(text)) {
    for (const { pos, message } of document.errors) report(pos[0], message);
    if (document.errors.length > 0) continue;
    const anchors = new Set<string>();
    visit(document, {
      Node(_, node) {
        if (isAlias(node) && !anchors.has(node.source)) {
          report(node.range![0], `no anchor for *${node.source}`);
        }
        if (node.anchor) anchors.add(node.anchor);
        if (!isMap(node)) return;
        const keys = new Set<unknown>();
        for (const { key } of node.items) {
          if (!isScalar(key) || key.source === "<<") continue;
          if (keys.has(key.value)) report(key.range![0], `repeated key ${key.source}`);
          keys.add(key.value);
        }
      },
    });
  }
  return joinRuns(errors);
}

/** Lists the keys, and the items of lists that hold keys, which go by their `name` or position. */
export function outline(text: string): Declaration[] {
  const lines = new Lines(text);
  const declarations: Declaration[] = [];

  function add(kind: string, path: string[], start: number, end: number): void {
    const line = lines.lineAt(start);
    let endLine = lines.lineAt(Math.max(start, end - 1));
    while (endLine > line && lines.at(endLine).trim() === "") endLine--;
    const depth = path.length - 1;
    // A key on the line of its list item, or in a flow collection, would only repeat a row.
    const local = depth >= SHOWN_LEVELS || declarations.at(-1)?.line === line;
    declarations.push(declare(lines, { kind, path, line, endLine, depth, local }));
  }

  function walk(node: unknown, owners: string[]): void {
    if (isMap(node)) {
      for (const { key, value } of node.items) {
        if (!isScalar(key) || !key.source) continue;
        const path = [...owners, key.source];
        add("key", path, key.range![0], (isNode(value) ? value : key).range![1]);
        walk(value, path);
      }
    } else if (isSeq(node)) {
      for (const [index, item] of node.items.entries()) {
        if (!isMap(item)) continue;
        const name = item.get("name") ?? item.get("id");
        const path = [...owners, typeof name === "string" ? name : String(index)];
        add("item", path, item.range![0], item.range![1]);
        walk(item, path);
      }
    }
  }

  const written = parse(text);
  const isValid = written.every(({ errors }) => errors.length === 0);
  for (const { contents } of isValid ? written : parse(maskTags(text))) walk(contents, []);
  return declarations;
}
