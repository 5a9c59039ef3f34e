/**
 * Timings taken inside the page, each up to the end of a drawn frame.
 *
 * @module
 */
/// <reference lib="dom" />
import type { Page } from "playwright-core";

const TOGGLES = "[data-chat-call-id] [data-disclosure-row]";

/** Milliseconds from a reload, or from the click on a card. */
export interface Timing {
  /** Until the cards, or the card's body, are on screen. */
  painted: number;
  /** Processor time of the page's main thread in all, which a busy machine hardly raises. */
  processor: number;
}

/** The timing of a card's opening. */
export interface Opening extends Timing {
  /** Until every line is in the page. For the host's cards, that takes a second click. */
  complete: number;
}

/** Reloads the page, until `count` cards are drawn. */
export async function timeLoad(page: Page, count: number): Promise<Timing> {
  const stopClock = await startClock(page);
  await page.reload({ waitUntil: "commit" });
  const time = await page.waitForFunction(
    ([toggles, count]): unknown =>
      document.querySelectorAll(toggles).length >= count &&
      new Promise((done) => setTimeout(() => done(performance.now()))),
    [TOGGLES, count] as const,
    { timeout: 120_000 },
  );
  const processor = await stopClock();
  await settle(page);
  return { painted: await time.jsonValue() as number, processor };
}

/** Opens the card at `index`, which must come to hold `lines` lines, and closes it again. */
export async function timeOpening(page: Page, index: number, lines: number): Promise<Opening> {
  const toggle = page.locator(TOGGLES).nth(index);
  await toggle.evaluate((element) => element.scrollIntoView({ block: "start" }));
  await settle(page);
  const stopClock = await startClock(page);
  const times = await toggle.evaluate(async (toggle: HTMLElement, lines) => {
    const frame = () => new Promise((done) => requestAnimationFrame(() => setTimeout(done)));
    const card = toggle.closest("[data-chat-call-id]")!;
    const start = performance.now();
    toggle.click();
    await frame();
    const painted = performance.now() - start;
    card.querySelector<HTMLElement>("button[aria-expanded=false]")?.click();
    do {
      await frame();
      if (performance.now() - start > 60_000) throw new Error(`The card lacks ${lines} lines`);
    } while (card.querySelectorAll(".ht-line, div[class*=_line_]").length < lines);
    const complete = performance.now() - start;
    return { painted, complete };
  }, lines);
  const processor = await stopClock();
  await toggle.dispatchEvent("click");
  await settle(page);
  return { ...times, processor };
}

/** Resolves to a function that gives the main thread's processor time since this call. */
async function startClock(page: Page): Promise<() => Promise<number>> {
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable");
  const read = async () => {
    const { metrics } = await session.send("Performance.getMetrics");
    return metrics.find(({ name }) => name === "ThreadTime")!.value * 1000;
  };
  const start = await read();
  return async () => {
    const time = await read() - start;
    await session.detach();
    return time;
  };
}

/** Waits until the page is idle, so that its work is not charged to the next timing. */
async function settle(page: Page): Promise<void> {
  await page.evaluate(() => new Promise((done) => requestIdleCallback(done, { timeout: 2000 })));
}
