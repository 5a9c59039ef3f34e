import assert from "node:assert/strict";
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { parse } from "yaml";
import { driveWeb, scratchFolder } from "./driver/mod.ts";
import { browse, expand, needsChromium, resize } from "./web/browser.ts";
import { findSpills } from "./web/cards.ts";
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
async function fill(row, texts) {
  for (const [label, text] of Object.entries(texts)) await row.getByLabel(label).fill(text);
}
const enter = (text) => async (row) => {
  await row.getByRole("textbox").fill(text);
  await row.getByRole("textbox").press("Enter");
};

test("the settings panel in the web UI", OPTIONS, async (t) => {
  const [workspace, home] = [await makeProject(), scratchFolder()];
  const stored = () => readFileSync(join(home, "settings.yaml"), "utf8");
  const hashline = () => parse(stored()).hashline;
  const kept = { command: ["kept"], extensions: [".k"], env: { LEVEL: "deep" } };
  writeFileSync(
    join(home, "settings.yaml"),
    JSON.stringify({ hashline: { lspServers: { kept } } }),
  );
  await driveWeb(
    { workspace, home, timeoutMs: 300_000 },
    (web) =>
      browse(web, {}, async ({ page, send, errors }) => {
        const { call, refused, tools, system } = await send();
        assert.deepEqual(await openPanels(page), ["hashline", "md-fix-tables", "git-tools"]);

        await t.test("a change to any row applies to the very next call", async () => {
          assert.match(await call("read", PRICE), /^\w+:1\|export/m);
          await change(page, "Line numbers", choose("None"));
          assert.match(await call("read", PRICE), /^\w+\|export/m);
          assert.match(system(), /A row is anchor\|text\./);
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
          assert.equal(await row.getByRole("status").innerText(), "");
          await change(page, "Commits in a log", click("Reset"));
          assert.equal(await row.getByRole("alert").count(), 0);
          await change(page, "Commits in a log", enter("3"));
          await enter("many")(row);
          await change(page, "Commits in a log", click("Reset"));
          assert.match(await row.getByRole("textbox").inputValue(), /^\d+$/);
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

        const servers = option(page, "More servers");
        const entry = (name) => servers.getByRole("group", { name, exact: true });
        const names = () => Object.keys(hashline().lspServers ?? {});
        const server = (name) => ({ command: [name], extensions: [`.${name}`] });
        const saveElsewhere = (path, value) =>
          web.rpc("settings.mutate", { ns: "hashline", ops: [{ op: "set", path, value }] });

        await t.test("an open form keeps what another tab or an editor saves", async () => {
          await click("Add")(servers);
          await fill(servers, { "Name": "mine", "Command": '""', "File endings": ".a；.b;.c" });
          await click("Save")(servers);
          assert.match(await servers.getByRole("alert").innerText(), /Enter a command/);
          await servers.getByLabel("Command").fill("mine");
          const all = parse(stored());
          all.hashline.lspServers.hand = server("hand");
          writeFileSync(join(home, "settings.yaml"), JSON.stringify(all));
          await entry("hand").waitFor();
          // This one comes between the click and its request, unseen by the page.
          await page.route("**/api/settings.mutate", async (route) => {
            await saveElsewhere(["lspServers", "tab"], server("tab"));
            await route.continue();
          }, { times: 1 });
          await change(page, "More servers", click("Save"));
          assert.deepEqual(names(), ["kept", "hand", "tab", "mine"]);
          assert.deepEqual(hashline().lspServers.mine.extensions, [".a", ".b", ".c"]);

          await click("Edit")(entry("tab"));
          await servers.getByLabel("Command").fill("here");
          await saveElsewhere(["lspServers", "tab", "extensions"], [".there"]);
          await change(page, "More servers", click("Save"));
          assert.deepEqual(hashline().lspServers.tab, {
            command: ["here"],
            extensions: [".there"],
          });
        });

        await t.test("a double click removes one entry, and Undo brings anything back", async () => {
          const before = hashline().lspServers;
          await click("Add")(servers);
          await servers.getByLabel("Name").fill("draft");
          const box = await entry("kept").getByRole("button", { name: "Remove" }).boundingBox();
          await change(page, "More servers", () => page.mouse.click(box.x + 5, box.y + 5));
          await page.mouse.down({ clickCount: 2 });
          await page.mouse.up({ clickCount: 2 });
          assert.equal(await servers.getByLabel("Name").inputValue(), "draft");
          await change(page, "More servers", click("Undo"));
          assert.deepEqual(hashline().lspServers, before);
          await change(page, "More servers", click("Reset"));
          assert.deepEqual(names(), []);
          await change(page, "More servers", click("Undo"));
          assert.deepEqual(hashline().lspServers, before);
        });

        await t.test("in a narrow window, entries and their form stay usable", async () => {
          await resize(page, 400);
          const widths = await servers.locator("code, input")
            .evaluateAll((all) => all.map((e) => e.getBoundingClientRect().width));
          const spilling = await findSpills(page.locator(".ht-panel"));
          await resize(page, 1200);
          assert.ok(widths.length > 3 && Math.min(...widths) > 200, `${widths}`);
          assert.deepEqual(spilling, []);
        });

        await t.test("Escape closes a form, and not Settings", async () => {
          await servers.getByLabel("Name").press("Escape");
          await servers.locator("form").waitFor({ state: "detached" });
          assert.ok(await servers.isVisible());
        });

        await t.test("a grammar joins the languages, and a missing file is explained", async () => {
          const row = option(page, "More grammars");
          const [lua, nim] = ["lua", "nim"].map((name) => join(workspace, `${name}.wasm`));
          writeFileSync(nim, "");
          await click("Add")(row);
          await fill(row, { "Name": "lua", "Path": lua, "File endings": ".lua" });
          await saveElsewhere(["astGrammars"], [{ name: "nim", path: nim, extensions: [".nim"] }]);
          await click("Save")(row);
          await row.locator("form").waitFor({ state: "detached" });
          assert.equal(
            await row.getByRole("alert").innerText(),
            `astGrammars.lua cannot load: no file was found at ${lua}`,
          );
          assert.equal(await row.getByRole("status").innerText(), "");
          assert.deepEqual(hashline().astGrammars.map(({ name }) => name), ["nim", "lua"]);
          assert.ok(await option(page, "Languages to parse").getByLabel("lua").isChecked());
          await change(page, "More grammars", click("Reset"));
        });

        await t.test("a write that does not arrive is said so", async () => {
          await page.route("**/api/settings.mutate", (route) => route.abort(), { times: 1 });
          const row = option(page, "Let columns narrow");
          const before = await row.getByRole("switch").isChecked();
          await toggle(row);
          await row.getByText("Not saved").waitFor();
          assert.equal(await row.getByRole("switch").isChecked(), before);
        });

        await t.test("a syntax error is pointed to, and what was typed stays", async () => {
          const before = stored();
          writeFileSync(join(home, "settings.yaml"), `${before}\nbroken: [1`);
          const row = option(page, "Entries in a list");
          await enter("77")(row);
          await row.getByText("settings.yaml for a syntax error").waitFor();
          assert.equal(await row.getByRole("textbox").inputValue(), "77");
          writeFileSync(join(home, "settings.yaml"), before);
          await change(page, "Entries in a list", (row) => row.getByRole("textbox").press("Enter"));
          assert.equal(parse(stored())["git-tools"].maxEntries, 77);
        });

        await t.test("servers that are written as a list are left as they are", async () => {
          const [before, list] = [hashline().lspServers, [{ id: "one", ...kept }]];
          await saveElsewhere(["lspServers"], list);
          await servers.getByText("fields under its name").waitFor();
          assert.equal(await servers.getByRole("button", { name: "Add" }).count(), 0);
          await change(page, "More servers", click("Reset"));
          await click("Undo")(servers);
          await servers.getByText("fields under its name").waitFor();
          assert.deepEqual(hashline().lspServers, list);
          await saveElsewhere(["lspServers"], before);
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

  const edited = parse(stored());
  Object.assign(edited.hashline, { contextLines: 50, lsp: false, contextlines: 1 });
  edited.hashline.lspServers.hand.command = "hand --stdio";
  writeFileSync(join(home, "settings.yaml"), JSON.stringify(edited));
  const ruby = { command: ["ruby-lsp"], extensions: [".rb", "Rakefile"], rootMarkers: ["Gemfile"] };
  const patch = [
    { id: "md-fix-tables", disabled: true },
    { id: "hashline", config: { lspServers: { ruby } } },
  ];
  await driveWeb({ workspace, home, patch }, (web) =>
    browse(web, {}, async ({ page }) => {
      await t.test("settings outlive a restart, and a row that is off has no panel", async () => {
        assert.deepEqual(await openPanels(page), ["hashline", "git-tools"]);
        assert.equal(await page.getByLabel("Line numbers").inputValue(), "none");
        assert.match(await (await web.startSession()).call("read", PRICE), /^\w+\|export/m);
      });

      await t.test("a server in the profile is shown, and is not copied by a save", async () => {
        const servers = option(page, "More servers");
        const entry = servers.getByRole("group", { name: "ruby" });
        assert.match(await entry.innerText(), /ruby-lsp · .rb Rakefile\s+Edit\s+in the profile/);
        assert.match(await servers.getByRole("alert").innerText(), /^lspServers.hand is invalid/);
        await click("Edit")(servers.getByRole("group", { name: "hand" }));
        await change(page, "More servers", click("Save"));
        assert.deepEqual(hashline().lspServers.hand.command, ["hand", "--stdio"]);
        assert.equal(hashline().lspServers.ruby, undefined);
      });

      await t.test("one invalid key is named, and the others are in force", async () => {
        const panel = page.locator("[data-handtools-settings=hashline]");
        assert.match(await panel.innerText(), /Check: contextLines, contextlines\n/);
        const row = option(page, "Context lines");
        assert.match(await row.getByRole("alert").innerText(), /^contextLines is invalid.*20.*50/);
        assert.match(web.output(), /hashline\.contextLines is ignored/);
        assert.ok(!(await web.startSession()).tools().some(({ name }) => name === "lsp"));
        await change(page, "Context lines", enter("5"));
        assert.equal(await row.getByRole("alert").count(), 0);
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

/**
 * Gives the bundle this host under the names of DSH 0.1.7, and hides the earlier ones. It is the only
 * test of the slot `plugins.bundle.config`, the service `configForms` and the later icons' names.
 */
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
