import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { driveWeb, scratchFolder } from "./driver/mod.ts";
import { browse, expand, needsChromium } from "./web/browser.ts";
import { makeProject } from "./web/project.ts";

const OPTIONS = needsChromium();
const PRICE = { file_path: "src/price.ts" };

async function openPanels(page) {
  await page.getByRole("button", { name: "Settings", exact: true }).click();
  await page.getByRole("dialog").getByText("Plugins", { exact: true }).first().click();
  const panels = page.locator("[data-handtools-settings]");
  await panels.first().waitFor();
  for (const panel of await panels.all()) await expand(panel);
  return await panels.evaluateAll((all) => all.map((e) => e.dataset.handtoolsSettings));
}

const option = (page, label) =>
  page.locator(".ht-option").filter({ has: page.getByText(label, { exact: true }) });

/** Does something to an option, and waits until the panel says that it is saved. */
async function change(page, label, act) {
  const row = option(page, label);
  await Promise.all([page.waitForResponse(/settings\.mutate/), act(row)]);
  await row.getByText("Saved", { exact: true }).waitFor();
}

const choose = (label) => (row) => row.getByRole("combobox").selectOption({ label });
const toggle = (row) => row.getByRole("switch").press("Space");
const click = (name) => (row) => row.getByRole("button", { name }).last().click();
const enter = (text) => async (row) => {
  await row.getByRole("textbox").fill(text);
  await row.getByRole("textbox").press("Enter");
};

test("the settings panel in the web UI", OPTIONS, async (t) => {
  const [workspace, home] = [await makeProject(), scratchFolder()];
  const stored = () => readFileSync(join(home, "settings.yaml"), "utf8");
  const kept = { command: ["kept"], extensions: [".k"], env: { LEVEL: "deep" } };
  writeFileSync(
    join(home, "settings.yaml"),
    JSON.stringify({ hashline: { lspServers: { kept } } }),
  );
  await driveWeb(
    { workspace, home, timeoutMs: 300_000 },
    (web) =>
      browse(web, {}, async ({ page, send, errors }) => {
        const { call, refused, tools } = await send();
        assert.deepEqual(await openPanels(page), ["hashline", "md-fix-tables", "git-tools"]);

        await t.test("a change to any row applies to the very next call", async () => {
          assert.match(await call("read", PRICE), /^\w+:1\|export/m);
          await change(page, "Line numbers", choose("None"));
          assert.match(await call("read", PRICE), /^\w+\|export/m);
          await change(page, "Output format", choose("JSON"));
          assert.equal(JSON.parse(await call("read", PRICE)).totalLines, 4);
          await change(page, "Output format", click("Reset"));
          assert.match(await call("read", PRICE), /^\w+\|export/m);

          await change(page, "Align tables", toggle);
          const content = "|a|b|\n|-|-|\n|long|x|\n";
          await call("write", { file_path: "t.md", content });
          assert.equal(readFileSync(join(workspace, "t.md"), "utf8"), content);

          await call("git_commit", { message: "Second", allow_empty: true });
          await change(page, "Commits in a log", enter("1"));
          const log = await call("git_log");
          assert.deepEqual([/Second/.test(log), /Add the cart/.test(log)], [true, false]);
        });

        await t.test("AST and its languages can be switched off", async () => {
          const search = { pattern: "console.log($A)", path: PRICE.file_path };
          assert.match(await call("ast_grep", search), /cents/);
          await change(page, "Languages to parse", async (row) => {
            for (const name of ["typescript", "go"]) await row.getByLabel(name).click();
          });
          assert.match(stored(), /astDisabledLanguages\W+typescript\W+go\b/);
          assert.match(await refused("ast_grep", search), /E_LANGUAGE/);
          await change(page, "Syntax (AST)", toggle);
          await call("git_repo");
          assert.ok(!tools().some(({ name }) => name === "ast_grep"));
        });

        await t.test("invalid input is explained in place, and not saved", async () => {
          const before = stored();
          const row = option(page, "Commits in a log");
          for (const text of ["0", "many", "2.5", ""]) {
            await enter(text)(row);
            assert.equal(
              await row.getByRole("alert").innerText(),
              "Enter a whole number from 1 to 1000.",
            );
            assert.equal(await row.getByRole("textbox").getAttribute("aria-invalid"), "true");
          }
          assert.equal(stored(), before);
        });

        await t.test("a server can be added, edited and removed", async () => {
          const row = option(page, "More servers");
          await click("Add")(row);
          await row.getByLabel("Name").fill("kept");
          await click("Save")(row);
          assert.equal(await row.getByRole("alert").count(), 3);
          await row.getByLabel("Name").fill("toy");
          await row.getByLabel("Command").fill('"no such program" --stdio');
          await row.getByLabel("File endings").fill(".txt");
          await change(page, "More servers", click("Save"));
          const hover = { operation: "hover", file_path: "notes.txt", symbol: "VAT" };
          assert.match(await refused("lsp", hover), /no such program/);
          await change(page, "More servers", click("Remove"));
          await click("Edit")(row);
          await row.getByLabel("Command").fill("edited");
          await change(page, "More servers", click("Save"));
          assert.match(stored(), /edited.*LEVEL\W+deep/s);
          assert.doesNotMatch(stored(), /toy/);
        });

        await t.test("a write that does not arrive is said so", async () => {
          await page.route("**/api/settings.mutate", (route) => route.abort(), { times: 1 });
          const row = option(page, "Let columns narrow");
          const before = await row.getByRole("switch").isChecked();
          await toggle(row);
          await row.getByText("Not saved").waitFor();
          assert.equal(await row.getByRole("switch").isChecked(), before);
        });

        await t.test("closing the dialog saves what was typed", async () => {
          await option(page, "Local timeout (seconds)").getByRole("textbox").fill("2.5");
          await Promise.all([
            page.waitForResponse(/settings\.mutate/),
            page.keyboard.press("Escape"),
          ]);
          assert.match(stored(), /timeoutMs\W+2500/);
        });
        assert.deepEqual(errors, []);
      }),
  );

  const patch = [{ id: "md-fix-tables", disabled: true }];
  await driveWeb({ workspace, home, patch }, (web) =>
    browse(web, {}, async ({ page }) => {
      await t.test("settings outlive a restart, and a row that is off has no panel", async () => {
        assert.deepEqual(await openPanels(page), ["hashline", "git-tools"]);
        assert.equal(await page.getByLabel("Line numbers").inputValue(), "none");
        assert.match(await (await web.startSession()).call("read", PRICE), /^\w+\|export/m);
      });

      await t.test("the panel works through the slot and service of later hosts", async () => {
        await page.addInitScript(imitateLaterHost);
        await page.route(/dsh-handtools.*client/, async (route) => {
          const source = await (await route.fetch()).text();
          const body = source.replace("window.__ModuleLoader__.load(", "loadAsLaterHost(");
          await route.fulfill({ contentType: "text/javascript", body });
        });
        await page.reload();
        assert.deepEqual(await openPanels(page), ["hashline", "git-tools"]);
        assert.equal(await page.locator(".ht-panels > li > button svg").count(), 2);
        await change(page, "Line numbers", choose("Every line"));
        assert.match(stored(), /lineNumbers\W+all/);
      });
    }));
});

/** Gives the bundle this host under the names of DSH 0.1.7, and hides the earlier ones. */
function imitateLaterHost() {
  const rename = (slot) =>
    ({ "plugins.bundle.config": "settings.plugin.item", "settings.plugin.item": "gone" })[slot] ??
      slot;
  const later = (ctx) => ({
    locale: ctx.locale,
    effect: (start) => ctx.effect(start),
    slots: {
      inject: (slot, fill) => ctx.slots.inject(rename(slot), fill),
      register: (options, component) =>
        ctx.slots.register({
          ...options,
          name: rename(options.name),
          key: options.key === "dsh-handtools" ? "hashline" : options.key,
        }, component),
    },
    inject: ([name], start) =>
      name === "configForms" && ctx.inject(["settingsScope"], (inner) => {
        const get = (namespace) => {
          const scope = inner.settingsScope.bind({ namespace });
          const set = scope.set.bind(scope);
          return Object.assign(scope, { set: (key, value) => set(key, value).then(() => true) });
        };
        start({ ...later(inner), configForms: { get } });
      }),
  });
  globalThis.loadAsLaterHost = ({ id, factory }) =>
    globalThis.__ModuleLoader__.load({
      id,
      factory(require) {
        const { inject, apply } = factory((name) =>
          !name.endsWith("primitives") ? require(name) : Object.fromEntries(
            Object.entries(require(name))
              .map(([key, value]) => [key.replace(/^(Icon\D+)\d+$/, "$1Regular"), value]),
          )
        );
        return { inject, apply: (ctx) => apply(later(ctx)) };
      },
    });
}
