import type { Ledger } from "../../anchors/ledger.ts";
import { HTML_TAG, type Marker, parseMarker } from "../../anchors/marker.ts";
import { Objection, type Resolver } from "../../anchors/resolve.ts";
import type { Lines } from "../../text/lines.ts";

/** Stray markers show early, so a long list of look-alikes costs no more than this many. */
const MAX_SUSPECTS = 50;
const SPACE = 0x20;
/** What begins a string item: `<zoom>`, `<zoom:2+>` or `<zoom-liga>`. */
const NEXT_ITEM = /^<(\w{2,32})(?::\d+)?(?:\+|-\w{2,32}(?::\d+)?)?>/;
/** What follows the first marker in `<zoom>-<liga>`, `<zoom><liga>` or `<zoom>-liga>`. */
const RANGE_END = /^(?: ?(?:[-–—~,]|\.{2,3}|to) ?<|<|-)(\w{2,32})(?::\d+)?>/;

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
  lines: Lines,
  separator: string,
  edited?: [first: number, last: number],
): void {
  const textAt = (index: number) => index < lines.count ? lines.at(index + 1) : "";
  const markerAt = (index: number) => toPastedMarker(textAt(index), separator);
  const isOwn = (marker: Marker, index: number) => {
    const line = resolver.ledger.lineOf(marker.anchor);
    if (!edited || line === undefined) return false;
    // Without a separator it is shorthand, which could as well be an HTML tag.
    return marker.text === undefined
      ? line === edited[0] + index && !isMarkup(resolver, marker.anchor, index ? textAt(index) : "")
      : line >= edited[0] && line <= edited[1];
  };
  const isShownIn = (ledger: Ledger, { anchor, hint, text }: Marker, next: Marker | undefined) => {
    if (hint !== undefined) return ledger.fits(anchor, hint);
    if (text === undefined || next?.text === undefined) return false;
    const line = ledger.lineOf(anchor);
    return line !== undefined && ledger.anchorAt(line + 1) === next.anchor;
  };
  const suspects: number[] = [];
  const { text, starts, count } = lines;
  for (let index = 0; index < count && suspects.length < MAX_SUSPECTS; index++) {
    // A row's marker is never indented, which rules out most lines without copying them.
    if (text.charCodeAt(starts[index]) > SPACE && markerAt(index)) suspects.push(index);
  }
  const index = suspects.find((index) =>
    isOwn(markerAt(index)!, index) ||
    [resolver.ledger, ...resolver.others].some((ledger) =>
      isShownIn(ledger, markerAt(index)!, markerAt(index + 1))
    )
  );
  if (index === undefined) return;
  const prefix = textAt(index).slice(0, textAt(index).length - markerAt(index)!.rest.length);
  throw new Objection(
    "E_PASTED_ROWS",
    `New line ${index + 1} begins with "${prefix}", a row's marker and not part of the file. ` +
      "Send the text without markers; if one is meant, add it with old_string.",
  );
}

/**
 * Guards the string form of an item against more markers than its first: `<zoom>b</zoom>`,
 * `<zoom>-<liga>x`, or two items in one string.
 *
 * @param anchor The marker that began the item.
 * @param lines The text that followed it.
 * @throws {Objection} If the text holds such a marker.
 */
export function refuseStrayMarkers(
  resolver: Resolver,
  { anchor }: Marker,
  lines: readonly string[],
): void {
  const text = lines.join("\n");
  const [closing] = new RegExp(`</${anchor}(?:[:+-][\\w:-]{0,40})?>`).exec(text) ?? [];
  if (closing && !text.includes(`<${anchor}`) && !resolver.document.text.includes(closing)) {
    const message = `${closing} would be written into the file. An item has no closing tag: send ` +
      '"<zoom:2>new text".';
    throw new Objection("E_PASTED_ROWS", message);
  }
  const suspects = lines.flatMap((line, index) => {
    const [marker, other] = (index ? NEXT_ITEM : RANGE_END).exec(line) ?? [];
    return marker ? [{ marker, other }] : [];
  });
  const stray = suspects.slice(0, MAX_SUSPECTS).find(({ other }) =>
    [resolver.ledger, ...resolver.others].some((ledger) => ledger.lineOf(other) !== undefined) &&
    !isMarkup(resolver, other, text)
  );
  if (!stray) return;
  throw new Objection(
    "E_PASTED_ROWS",
    `"${stray.marker}" is a second marker in one item. Write a range as "<zoom-liga>new text", and ` +
      "each edit as an item of its own. If the text is meant, send it as {anchor, lines}.",
  );
}

/** Whether `<name>` is more likely a tag than an anchor, by the file and the text around it. */
function isMarkup({ document }: Resolver, name: string, text: string): boolean {
  return HTML_TAG.test(name) || text.includes(`</${name}>`) || document.text.includes(`<${name}>`);
}

function toPastedMarker(line: string, separator: string): Marker & { rest: string } | undefined {
  if (line[0] !== "<" && !line.includes(separator)) return undefined;
  const [tag] = /^<\w{2,32}(?::\d+)?>/.exec(line) ?? [];
  const marker = /^\s/.test(line) ? undefined : parseMarker(tag ?? line, separator);
  if (!marker || (!tag && marker.text === undefined)) return undefined;
  return { ...marker, rest: marker.text ?? line.slice(tag!.length) };
}
