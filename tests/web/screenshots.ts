/**
 * Saves a picture of every card in both themes, and `cards.png` for the README.
 *
 * Usage: `deno run -A tests/web/screenshots.ts FOLDER [--locale zh-CN] [--width 420] [--forms]`
 *
 * `--forms` shows the less usual forms of calls instead.
 *
 * @module
 */
import { join } from "node:path";
import { parseArgs } from "node:util";
import type { Page } from "playwright-core";
import { APPROVE_ALL, driveWeb } from "../driver/mod.ts";
import { browse, expand } from "./browser.ts";
import { FORM_FILES, playForms } from "./forms.ts";
import { makeProject } from "./project.ts";
import { playScene } from "./scene.ts";

const { positionals: [folder = "."], values: { locale, width, forms } } = parseArgs({
  allowPositionals: true,
  options: {
    locale: { type: "string", default: "en-US" },
    width: { type: "string", default: "1000" },
    forms: { type: "boolean", default: false },
  },
});

/** The README's picture: a column of cards in each theme. */
const COLUMNS = {
  light: ["read", "outline", "references", "status"],
  dark: ["edit", "astEdit", "table", "reset"],
};

async function compose(page: Page, pictures: Map<string, string>): Promise<void> {
  const columns = Object.entries(COLUMNS).map(([theme, names]) => {
    const images = names.map((name) =>
      `<img style="display:block" src="data:image/png;base64,${pictures.get(`${name}-${theme}`)}">`
    );
    const background = theme === "dark" ? "#151517" : "#fff";
    return `<div style="padding:20px 20px 0;background:${background}">${images.join("")}</div>`;
  });
  await page.setContent(`<main style="display:flex;width:max-content">${columns.join("")}</main>`);
  await page.locator("main").screenshot({ path: join(folder, "cards.png") });
}

const workspace = await makeProject(forms ? FORM_FILES : {});
const viewport = { width: Number(width), height: 1000 };
await driveWeb(
  { workspace, extraPlugins: [APPROVE_ALL], timeoutMs: 400_000 },
  (web) =>
    browse(web, { locale, viewport }, async ({ page, send }) => {
      const turn = await send();
      const calls = await (forms ? playForms : playScene)(page, turn, workspace);
      turn.finish();
      await page.mouse.move(0, 0);
      const pictures = new Map<string, string>();
      for (const colorScheme of ["light", "dark"] as const) {
        await page.emulateMedia({ colorScheme });
        for (const [name, { card }] of Object.entries(calls)) {
          await (await expand(card)).evaluate((element) => {
            element.querySelector<HTMLElement>(":focus")?.blur();
            element.scrollIntoView({ block: "center" });
          });
          const picture = await card.screenshot({
            path: join(folder, `${name}-${colorScheme}.png`),
          });
          pictures.set(`${name}-${colorScheme}`, picture.toString("base64"));
        }
      }
      if (!forms) await compose(await page.context().browser()!.newPage(), pictures);
    }),
);
