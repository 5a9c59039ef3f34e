import { Buffer } from "node:buffer";
import { joinLines } from "../tools/text.ts";
import type { Limit } from "./clients.ts";

const CUT = "(The rest is cut, to fit this client. Ask for less, or go on from the last line.)";

/**
 * Joins a result and its notes. The libraries size their rows to the limit, so this cuts only what
 * they do not count, such as lines or a long list of faults. It cuts at the end of a line and says so.
 *
 * @param notes What must outlast a cut. They get up to half of the room.
 * @param warnings The part of `text` that must too.
 */
export function fitResult(text: string, limit: Limit, notes = "", warnings = ""): string {
  const whole = joinLines(text, notes);
  const { bytes, lines = Infinity } = limit;
  if (takeHead(whole, bytes, lines) === whole) return whole;
  const tail = joinLines(CUT, takeHead(joinLines(notes, warnings), bytes / 2, lines / 2));
  const head = takeHead(text, bytes - Buffer.byteLength(tail) - 1, lines - tail.split("\n").length);
  return joinLines(head, tail);
}

/** The first lines that fit, or a part of the first if that alone does not. */
function takeHead(text: string, bytes: number, lines: number): string {
  const head = text.split("\n").slice(0, lines).join("\n");
  const { read } = new TextEncoder().encodeInto(head, new Uint8Array(Math.floor(bytes)));
  if (read === head.length) return head;
  const lineEnd = head.lastIndexOf("\n", read);
  return head.slice(0, lineEnd > 0 ? lineEnd : read);
}
