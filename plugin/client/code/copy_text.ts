import type { Translate } from "../messages.ts";
import type { Line } from "./line.ts";

/**
 * The text of lines as they now are. Wherever lines are left out or one is cut, the text says so.
 *
 * @returns The text, and whether it lacks anything between its first and last character.
 */
export function copyText(
  lines: readonly Line[],
  t: Translate,
): { text: string; isPartial: boolean } {
  const parts: string[] = [];
  let isPartial = false;
  let previous: Line | undefined;
  let followsGap = false;
  for (const line of lines.filter(({ kind }) => kind !== "removed")) {
    if (line.kind === "gap") {
      followsGap = true;
      continue;
    }
    const skips = previous !== undefined &&
      (line.line && previous.line ? line.line > previous.line + 1 : followsGap);
    if (skips) parts.push(`[${t("leftOut")}]`);
    parts.push(line.clipped ? `${line.text} [${t("cutLine")}]` : line.text);
    isPartial ||= skips || Boolean(line.clipped);
    [previous, followsGap] = [line, false];
  }
  if (previous?.through) parts.push(`[${t("leftOut")}]`);
  return { text: parts.join("\n"), isPartial: isPartial || Boolean(previous?.through) };
}
