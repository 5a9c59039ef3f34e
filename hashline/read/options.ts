import { Refusal } from "../errors.ts";

/** What to read of a file whose place names no part. By default, its first page. */
export interface ReadOptions {
  /** The first line; 1 by default. */
  offset?: number;
  /** The most rows to return; at most 2,000. With 1, a long line is shown up to the size limit. */
  limit?: number;
  /** Whether to list the file's declarations instead, or those inside `symbol`. */
  outline?: boolean;
  /** Declarations to read alone, such as `parse` or `Parser.parse, Token`. */
  symbol?: string;
  /** A label such as `gbk`. It is remembered for the file, so that edits keep it. */
  encoding?: string;
  /** A larger file gives its first lines and its outline, unless a part is named. Default: off. */
  foldOverBytes?: number;
}

/** @throws {Refusal} If `offset` or `limit` cannot count lines. */
export function assertReadOptions({ offset, limit }: ReadOptions): void {
  for (const [name, value] of Object.entries({ offset, limit })) {
    if (value === undefined || (Number.isInteger(value) && value >= 1)) continue;
    const message = `${name} is ${JSON.stringify(value)}. Send a whole number from 1 up.`;
    throw new Refusal("E_BAD_REQUEST", message);
  }
}
