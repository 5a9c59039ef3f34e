/**
 * Reads cards as a user sees them.
 *
 * @module
 */
/// <reference lib="dom" />
import type { Locator, Page } from "playwright-core";
import { expand } from "./browser.ts";

/** The text of each element that `selector` finds. */
export function texts(within: Locator | Page, selector: string): Promise<string[]> {
  return within.locator(selector).allTextContents();
}

/** The parts of a card's summary, joined by " | ". */
export async function summary(card: Locator): Promise<string> {
  await card.waitFor();
  return (await texts(card, ".ht-summary > *")).filter(Boolean).join(" | ");
}

/** Opens a card, and gives its text. */
export async function body(card: Locator): Promise<string> {
  return await (await expand(card)).locator(".ht-body").innerText();
}

/** What was last copied. */
export function clipboard(page: Page): Promise<string> {
  return page.evaluate(() => navigator.clipboard.readText());
}

/** The texts within `boxes` that are cut short or stick out. A summary's path and subject may be. */
export function findSpills(boxes: Locator): Promise<string[]> {
  return boxes.evaluateAll((all) =>
    all.flatMap((box) =>
      [...box.querySelectorAll("*")].filter((inner) => {
        const mayShrink =
          ".ht-summary :is(.ht-path *, .ht-excerpt), [aria-expanded=false] > .ht-subject";
        if (inner.matches(`${mayShrink}, input, select, svg *`)) return false;
        const isCut = getComputedStyle(inner).overflowX !== "visible" &&
          inner.scrollWidth > inner.clientWidth + 1;
        return isCut || inner.getBoundingClientRect().right > box.getBoundingClientRect().right + 1;
      }).map((inner) => inner.textContent!.slice(0, 100))
    )
  );
}
