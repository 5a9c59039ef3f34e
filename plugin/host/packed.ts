/**
 * The host walks a value and its card data field by field, several times, which for a page of rows
 * or a long diff takes ten times as long as making them. So card data is one JSON string, and so is
 * a value unless a program in code mode will use it.
 *
 * @module
 */

interface Packed {
  packed?: string;
}

/** A value as one field. */
export function pack(value: object): object {
  return { packed: JSON.stringify(value) } satisfies Packed;
}

/** A value with its own fields, whether or not it was packed. */
export function unpack(value: unknown): object {
  const { packed }: Packed = Object(value);
  return typeof packed === "string" ? JSON.parse(packed) : Object(value);
}

/** A value as JSON, whether or not it was packed. */
export function toJson(value: unknown): string {
  return (value as Packed).packed ?? JSON.stringify(value);
}
