/** The character codes that Markdown's block structure depends on. */

export const TAB = 0x09;
export const LINE_FEED = 0x0a;
export const SPACE = 0x20;
export const GREATER_THAN = 0x3e;
export const BACKSLASH = 0x5c;
export const PIPE = 0x7c;
export const FIRST_NOT_ASCII = 0x80;

/** Whether a character is padding. Other spaces, such as U+00A0 and U+3000, are content. */
export function isPadding(code: number): boolean {
  return code === SPACE || code === TAB;
}

/** Where the padding at `start` ends, which is at `end` at the latest. */
export function skipPadding(text: string, start: number, end: number): number {
  let index = start;
  while (index < end && isPadding(text.charCodeAt(index))) index++;
  return index;
}
