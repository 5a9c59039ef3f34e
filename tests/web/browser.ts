/**
 * Opens a driven DSH's web UI in Chromium, which can reach nothing else.
 *
 * @module
 */
/// <reference lib="dom" />
import { existsSync } from "node:fs";
import { delimiter, join } from "node:path";
import process from "node:process";
import { type BrowserContextOptions, chromium, type Locator, type Page } from "playwright-core";
import type { Turn, Web } from "../driver/mod.ts";

const NAMES = ["chromium", "chromium-browser", "google-chrome", "chrome", "chrome.exe"];

/** The Chromium on PATH, if there is one. */
export const CHROMIUM: string | undefined = (process.env.PATH ?? "").split(delimiter)
  .flatMap((folder) => NAMES.map((name) => join(folder, name))).find(existsSync);

/** Options for `test`: without Chromium it is skipped, and says so. */
export function needsChromium(): { skip: boolean } {
  if (!CHROMIUM) {
    const rule = "!".repeat(72);
    console.error(
      `${rule}\nSKIPPED: the web UI is NOT tested, as no chromium is on PATH.\n${rule}`,
    );
  }
  return { skip: !CHROMIUM };
}

/** A page on the web UI. */
export interface Tab {
  page: Page;
  /** Uncaught errors so far. */
  errors: string[];
  /** The paths that the page asked the host to open. No program is started for them. */
  opened: string[];
  /** Sends a message from the composer, and resolves to the turn that opens. */
  send(text?: string): Promise<Turn>;
}

/** Runs `script` on the web UI, with DSH's folder as the workspace. */
export async function browse<T>(
  web: Web,
  options: BrowserContextOptions,
  script: (tab: Tab) => Promise<T>,
): Promise<T> {
  await web.rpc("workspace.create", { path: web.workspace });
  const browser = await chromium.launch({
    executablePath: CHROMIUM,
    args: [
      "--disable-background-networking",
      "--no-proxy-server",
      "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
    ],
  });
  try {
    const page = await browser.newPage({
      locale: "en-US",
      viewport: { width: 1200, height: 900 },
      permissions: ["clipboard-read", "clipboard-write"],
      ...options,
    });
    const tab: Tab = {
      page,
      errors: [],
      opened: [],
      async send(text = "Follow the script.") {
        await page.locator("textarea").fill(text);
        await page.locator("textarea").press("Enter");
        return await web.nextTurn();
      },
    };
    page.on("pageerror", (error) => tab.errors.push(String(error.stack)));
    await page.route("**/api/host.openPath", (route) => {
      const { rpcId, payload } = route.request().postDataJSON();
      tab.opened.push(payload.path);
      const result = { ok: true, value: { opened: true } };
      return route.fulfill({ json: { type: "server-response", rpcId, result } });
    });
    // The notice that a new home shows once.
    await page.addLocatorHandler(
      page.getByRole("button", { name: /^(Continue|继续)$/ }),
      (button) => button.click(),
      { times: 1 },
    );
    await page.goto(web.url);
    await page.locator("textarea").click();
    return await script(tab);
  } finally {
    await browser.close();
  }
}

/** Opens a card, ours or the host's, unless it is open. */
export async function expand(card: Locator): Promise<Locator> {
  const toggle = card.locator("[aria-expanded]").first();
  if (await toggle.getAttribute("aria-expanded") === "false") await toggle.press("Enter");
  return card;
}

/** Resizes the window, and waits until the host's sidebar has made way. */
export async function resize(page: Page, width: number, height = 900): Promise<void> {
  await page.setViewportSize({ width, height });
  await page.evaluate(async () => {
    for (let stillFrames = 0; stillFrames < 10; stillFrames++) {
      await new Promise(requestAnimationFrame);
      const isMoving = document.getAnimations().some(({ playState, effect }) =>
        playState === "running" && effect?.getTiming().iterations !== Infinity
      );
      if (isMoving) stillFrames = 0;
    }
  });
}
