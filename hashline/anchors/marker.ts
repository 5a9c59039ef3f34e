/** An anchor as an agent sends it. */
export interface Marker {
  /** The anchor, which decides. */
  anchor: string;
  /** The line that the agent believes it to be on. */
  hint?: number;
  /** The row's text, when a whole row was pasted. */
  text?: string;
}

/** Short anchors that, written as `<li>`, are also common HTML tags. */
export const HTML_TAG: RegExp =
  /^(br|hr|li|[ou]l|t[dhr]|d[dlt]|em|h\d|div|pre|nav|img|svg|col|sub|sup)$/;

const HEAD = /^\s*(<?)([0-9A-Za-z]+)(?::(\d+))?(>?)/;

/**
 * Parses `zoom`, `zoom:2`, `<zoom:2>` or a whole row.
 *
 * @returns `undefined` if the input is none of these.
 */
export function parseMarker(input: string, separator: string): Marker | undefined {
  const [head, open, anchor, hint, close] = HEAD.exec(input) ?? [];
  if (head === undefined || /^\d+$/.test(anchor) || !open !== !close) return undefined;
  const marker = { anchor, hint: hint === undefined ? undefined : Number(hint) };
  const rest = input.slice(head.length);
  if (rest.trim() === "") return marker;
  return rest.startsWith(separator) ? { ...marker, text: rest.slice(separator.length) } : undefined;
}
