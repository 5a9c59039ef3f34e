/** The protocol's numbers for what became of a file. */
export const CREATED = 1;
export const CHANGED = 2;
export const DELETED = 3;

/** How files changed, by path. */
export type FileChanges = Map<string, typeof CREATED | typeof CHANGED | typeof DELETED>;
