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
  /** Aligns only the tables whose headers are on these lines, counted from 1. By default, all. */
  only?: readonly number[];
}

/** The options that say how a table is laid out. */
export type LayoutOptions = Required<Omit<FixTablesOptions, "only">>;

/** The defaults of {@linkcode FixTablesOptions}. */
export const DEFAULT_OPTIONS: Readonly<LayoutOptions> = {
  maxCol: 100,
  shrink: false,
  repair: true,
};
