import type { FormattingOptions, TextEdit } from "vscode-languageserver-protocol";
import type { Subject } from "./_locate.ts";
import { toUri } from "./_positions.ts";
import type { Turn } from "./_project.ts";
import { Proposal } from "./_proposal.ts";

/** Proposes the server's formatting of a whole file. */
export async function format(turn: Turn, { path, text }: Subject): Promise<Proposal> {
  const params = { textDocument: { uri: toUri(path) }, options: guessIndentation(text) };
  const edits = await turn.server.ask<TextEdit[]>("textDocument/formatting", params, turn.signal);
  const proposal = new Proposal(turn);
  await proposal.add([{ path, edits: edits ?? [] }]);
  return proposal;
}

/** The indentation that a text mostly uses, for servers that have no configuration of their own. */
export function guessIndentation(text: string): FormattingOptions {
  const steps = new Map<number, number>();
  let [tabs, spaces, previous] = [0, 0, 0];
  // The lines of a block comment are aligned, not indented.
  for (const [indent] of text.matchAll(/^[ \t]*(?=[^\s*])/gm)) {
    if (indent.startsWith("\t")) tabs++;
    else if (indent) spaces++;
    const step = indent.length - previous;
    if (step >= 2 && step <= 8) steps.set(step, (steps.get(step) ?? 0) + 1);
    previous = indent.length;
  }
  if (tabs > spaces) return { tabSize: 4, insertSpaces: false };
  return { tabSize: [...steps].sort((a, b) => b[1] - a[1])[0]?.[0] ?? 2, insertSpaces: true };
}
