/** Options for {@linkcode fixTables}. */
export interface FixTablesOptions {
  /**
   * A cell this wide or wider does not widen its column. An integer of at least 3.
   *
   * @default {100}
   */
  maxCol?: number;
  /**
   * Lets a column become narrower than its delimiter cell is now.
   *
   * @default {false}
   */
  shrink?: boolean;
  /**
   * Completes a header or delimiter row that has fewer cells than the other. This turns a
   * paragraph into a table, and is the only step that changes how a document renders.
   *
   * @default {true}
   */
  repair?: boolean;
}

/** The defaults of {@linkcode FixTablesOptions}. */
export const DEFAULT_OPTIONS: Readonly<Required<FixTablesOptions>> = {
  maxCol: 100,
  shrink: false,
  repair: true,
};
