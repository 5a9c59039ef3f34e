import type { ToolCall } from "../../tests/driver/mod.ts";

/** A tool's name at the start of a line, before its arguments or alone. */
const CALL_START = /^(?=[a-z]\w*[ \t]*(?:\{|$))/im;

/**
 * Reads the calls of one message. Each starts a line with its tool's name, and its JSON may run over
 * several lines: `read {"file_path": "a.ts"}`, or just `git_status`.
 *
 * @throws {SyntaxError} If there is no call, or one is not in that form.
 */
export function parseCalls(text: string): ToolCall[] {
  if (text.trim() === "") throw new SyntaxError("No call was given. Write NAME JSON.");
  return text.trim().split(CALL_START).map((call, index) => {
    const [, name, json] = /^(\w*)([^]*)$/.exec(call)!;
    try {
      if (name === "") throw new SyntaxError("it does not start with a tool's name");
      return [name, JSON.parse(json.trim() || "{}")];
    } catch (cause) {
      const reason = (cause as Error).message;
      throw new SyntaxError(`Nothing was sent. Call ${index + 1} is not NAME JSON: ${reason}`, {
        cause,
      });
    }
  });
}
