/**
 * Changes to a list of named entries. Each is applied to the list as it is stored at the moment of
 * saving, which another tab or an editor may have changed, and touches only what the user touched.
 *
 * @module
 */
import { isSame } from "../is_same.ts";

/** One server or grammar. Written by hand, it may hold anything. */
export type Entry = Record<string, unknown>;

/** An option's value in the user's settings, if it has one there, and the value in force. */
export interface Layers {
  stored: unknown;
  inForce: unknown;
}

/**
 * How a list is stored. An object by name is laid over the profile's, entry by entry and field by
 * field. An array replaces the profile's.
 */
export type Storage = "object" | "array";

/**
 * Whether a stored value can be taken apart into entries and put together again without loss. Any
 * other, such as a list where names belong, is never rewritten.
 */
export function holdsEntries(storage: Storage, stored: unknown): boolean {
  return stored === undefined || stored === null ||
    isSame(toValue(storage, toEntries(stored)), stored);
}

/** The entries to show, with those that are stored but invalid, so that they can be mended. */
export function listEntries(storage: Storage, layers: Layers): Entry[] {
  const own = ownEntries(storage, layers);
  if (storage === "array") return own;
  const byName = new Map(toEntries(layers.inForce).map((entry) => [entry.name, entry]));
  for (const entry of own) byName.set(entry.name, { ...byName.get(entry.name), ...entry });
  return [...byName.values()];
}

/**
 * The entries that a save stores, and so those that can be removed.
 *
 * @throws {TypeError} Unless {@linkcode holdsEntries}. Every change starts here.
 */
export function ownEntries(storage: Storage, { stored, inForce }: Layers): Entry[] {
  if (!holdsEntries(storage, stored)) throw new TypeError("The stored value has another shape");
  return toEntries(storage === "array" ? stored ?? inForce : stored);
}

/**
 * Adds an entry, or changes the fields that differ from `original`. One that was removed meanwhile
 * comes back whole.
 *
 * @returns The value to store.
 * @throws {RangeError} If another entry has taken the name.
 */
export function putEntry(storage: Storage, layers: Layers, form: Entry, original?: Entry): unknown {
  const isListed = (name: unknown) => listEntries(storage, layers).some((e) => e.name === name);
  const keepsName = form.name === original?.name;
  if (!keepsName && isListed(form.name)) throw new RangeError(`"${form.name}" is taken`);
  const changes = Object.fromEntries(
    Object.entries(form).filter(([key, value]) => !isSame(value, original?.[key])),
  );
  const own = ownEntries(storage, layers);
  const index = original ? findEntry(own, original) : -1;
  if (index >= 0) return toValue(storage, own.with(index, { ...own[index], ...changes }));
  const isInProfile = keepsName && isListed(form.name);
  return toValue(storage, [...own, {
    ...isInProfile ? {} : original,
    ...changes,
    name: form.name,
  }]);
}

/** The value to store without `entry`. */
export function removeEntry(storage: Storage, layers: Layers, entry: Entry): unknown {
  const own = ownEntries(storage, layers);
  const index = findEntry(own, entry);
  return toValue(storage, own.filter((_, at) => at !== index));
}

/** The value to store with what went between `before` and `after` back in its place. */
export function restoreEntries(
  storage: Storage,
  now: Layers,
  before: Layers,
  after: Layers,
): unknown {
  if (isSame(now.stored, after.stored)) return before.stored;
  if (!holdsEntries(storage, before.stored)) throw new TypeError("The lists cannot be merged");
  const kept = ownEntries(storage, after);
  const entries = ownEntries(storage, now);
  for (const [index, entry] of ownEntries(storage, before).entries()) {
    if (kept.some((other) => isSame(other, entry))) continue;
    const namesake = entries.findIndex(({ name }) => name === entry.name);
    if (namesake < 0) entries.splice(index, 0, entry);
    // A reset brought the profile's entry back. One that the user saved since then stays.
    else if (now.stored === undefined) entries[namesake] = entry;
  }
  return toValue(storage, entries);
}

/** An array can hold a name twice, so the very same entry comes before its namesake. */
function findEntry(entries: Entry[], entry: Entry): number {
  const same = entries.findIndex((other) => isSame(other, entry));
  return same >= 0 ? same : entries.findIndex(({ name }) => name === entry.name);
}

function toEntries(value: unknown): Entry[] {
  if (typeof value !== "object" || value === null) return [];
  const fields = (entry: unknown) => typeof entry === "object" ? entry : {};
  return Array.isArray(value)
    ? value.map((entry) => ({ ...fields(entry) }))
    : Object.entries(value).map(([name, entry]) => ({ ...fields(entry), name }));
}

function toValue(storage: Storage, entries: Entry[]): unknown {
  return storage === "array"
    ? entries
    : Object.fromEntries(entries.map(({ name, ...fields }) => [name, fields]));
}
