import { countWhile, type Shape, type Span } from "./shape.ts";
import type { PlacedReplacement } from "./writer.ts";

/** A replacement, with its span in the old tree and in the new one. */
export interface Swap {
  readonly placed: PlacedReplacement;
  readonly old: Span;
  readonly fresh: Span;
}

/**
 * Says where the code of one copied stretch, the file or a capture, must be in the new tree. It
 * moves with the stretch, and by what each replacement before it added.
 */
export class Carrier {
  /** The stretch in the old tree. */
  readonly old: Span;
  readonly swaps: readonly Swap[];
  readonly #newStart: number;

  constructor(
    [before, after]: readonly [Shape, Shape],
    old: Span,
    newStart: number,
    replacements: readonly PlacedReplacement[],
  ) {
    this.old = old;
    this.#newStart = newStart;
    this.swaps = replacements.map((placed) => ({
      placed,
      old: before.spanOf(placed.replacement.match),
      fresh: after.spanOf(placed),
    }));
  }

  /** The new span of old code, which may hold replacements but may not cut through one. */
  carry({ start, end }: Span): Span {
    return {
      start: this.#move(start, this.#lastFrom(start)),
      end: this.#move(end, this.#lastFrom(end - 1)),
    };
  }

  /** The replacement that takes the place of all of `span`, if any does. */
  replacing({ start, end }: Span): Swap | undefined {
    const swap = this.#lastFrom(start);
    return swap && end <= swap.old.end ? swap : undefined;
  }

  /** The last replacement that starts by the old `position`. */
  #lastFrom(position: number): Swap | undefined {
    const { swaps } = this;
    return swaps[countWhile(swaps.length, (at) => swaps[at].old.start <= position) - 1];
  }

  #move(position: number, last: Swap | undefined): number {
    if (!last) return this.#newStart + position - this.old.start;
    return position < last.old.end ? last.fresh.start : last.fresh.end + position - last.old.end;
  }
}
