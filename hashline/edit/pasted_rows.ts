import type { Ledger } from "../anchors/ledger.ts";
import { HTML_TAG, type Marker, parseMarker } from "../anchors/marker.ts";
import { Objection, type Resolver } from "../anchors/resolve.ts";

/**
 * Guards against rows being written back with their markers still on.
 *
 * Text that merely looks like a row passes. It must carry an anchor of the lines being edited, an
 * anchor with its own line number, or the anchors of two neighbouring lines in order.
 *
 * @param edited The first and last line that the text replaces or adjoins.
 * @throws {Objection} If the text holds such rows.
 */
export function refusePastedRows(
  resolver: Resolver,
  lines: readonly string[],
  separator: string,
  edited?: [first: number, last: number],
): void {
  const markers = lines.map((line) => toPastedMarker(line, separator));
  const isOwn = (marker: Marker, index: number) => {
    const line = resolver.ledger.lineOf(marker.anchor);
    if (!edited || line === undefined) return false;
    // Without a separator it is shorthand, which could as well be an HTML tag.
    return marker.text === undefined
      ? index > 0 && line === edited[0] + index && !HTML_TAG.test(marker.anchor) &&
        !lines[index].includes(`</${marker.anchor}>`)
      : line >= edited[0] && line <= edited[1];
  };
  const isShownIn = (ledger: Ledger, { anchor, hint, text }: Marker, next: Marker | undefined) => {
    if (hint !== undefined) return ledger.fits(anchor, hint);
    if (text === undefined || next?.text === undefined) return false;
    const line = ledger.lineOf(anchor);
    return line !== undefined && ledger.anchorAt(line + 1) === next.anchor;
  };
  // A pasted run shows in its first rows, so a long table of look-alikes costs no more than these.
  const suspects = [...markers.keys()].filter((index) => markers[index]).slice(0, 50);
  const index = suspects.find((index) =>
    isOwn(markers[index]!, index) ||
    [resolver.ledger, ...resolver.others].some((ledger) =>
      isShownIn(ledger, markers[index]!, markers[index + 1])
    )
  );
  if (index === undefined) return;
  const prefix = lines[index].slice(0, lines[index].length - markers[index]!.rest.length);
  throw new Objection(
    "E_PASTED_ROWS",
    `New line ${index + 1} begins with "${prefix}", a row's marker and not part of the file. ` +
      "Send the text without markers; if one is meant, add it with old_string.",
  );
}

function toPastedMarker(line: string, separator: string): Marker & { rest: string } | undefined {
  if (line[0] !== "<" && !line.includes(separator)) return undefined;
  const [tag] = /^<\w{2,16}(?::\d+)?>/.exec(line) ?? [];
  const marker = /^\s/.test(line) ? undefined : parseMarker(tag ?? line, separator);
  if (!marker || (!tag && marker.text === undefined)) return undefined;
  return { ...marker, rest: marker.text ?? line.slice(tag!.length) };
}
