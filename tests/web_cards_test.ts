import assert from "node:assert/strict";
import { readFileSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import fc from "fast-check";
import { APPROVE_ALL, driveWeb, scratchFolder } from "./driver/mod.ts";
import { browse, expand, needsChromium, resize } from "./web/browser.ts";
import { body, clipboard, findSpills, summary, texts } from "./web/cards.ts";
import { git, makeProject } from "./web/project.ts";
import { player, playScene } from "./web/scene.ts";

const OPTIONS = needsChromium();
const MARKUP = '<img src=x onerror="globalThis.hit=1"><script>globalThis.hit=1</script>';
const HOSTILE = [MARKUP, "", "\t</code></div> &amp; {0} [a](javascript:1)", "a\u202eb\x1b[31m 😀"];

async function produced(page) {
  const row = page.locator("[data-produced-files-row]").last();
  await row.waitFor();
  return await row.locator("button").evaluateAll((all) => all.map(({ title }) => title));
}

test("the cards in the web UI", OPTIONS, async (t) => {
  const workspace = await makeProject({
    "<b>.html": HOSTILE.join("\n"),
    "long.ts": Array.from({ length: 2000 }, (_, at) => `let v${at};\n`).join(""),
  });
  const options = { workspace, extraPlugins: [APPROVE_ALL], timeoutMs: 240_000 };
  await driveWeb(options, (web) =>
    browse(web, {}, async ({ page, send, errors, opened }) => {
      const turn = await send();
      const calls = await playScene(page, turn, workspace);
      const cards = Object.fromEntries(Object.entries(calls).map(([key, { card }]) => [key, card]));
      turn.finish();

      await t.test("every tool has a card, which sums its call up in one line", async () => {
        const summaries = {
          read: "Read | src/cart.ts | 15 lines",
          outline: /^Read \| src\/cart.ts \| outline, \d items$/,
          grep: "Grep | cents | 7 matching lines in 2 files",
          astGrep: "AST search | formatPrice($$$ARGS) | 1 match in 1 file",
          references:
            "Language server | references formatPrice | src/price.ts | 3 lines in 2 files",
          hover: /hover formatPrice .* function formatPrice\(cents: number/,
          edit: "Edit | src/cart.ts | +1−1 | 1 new error",
          undo: "Undo | src/cart.ts | +1−1",
          rename: "Language server | rename formatPrice → formatMoney | +3−3 | 2 files",
          astEdit: "AST rewrite | console.log($A) | src/price.ts | +1−1 | 1 rewritten",
          table: "Edit | README.md | +1 | tables aligned",
          write: "Write | tax.py | +5 | new file",
          stale: /^Edit \| src\/cart.ts \| Refused \| The line/,
          repo: "Git repo | main · 1 remote",
          stage: "Git stage | 2 staged",
          status: "Git status | main · 2 staged · 2 unstaged · 1 untracked · origin/main",
          diff: "Git diff | +5−5 | 2 files · 1 untracked",
          commit: /^Git commit \| Add tax and coffee \| \+9−3 \| \w{7} · main$/,
          log: "Git log | 2 commits",
          branch: "Git branches | main · 3 branches",
          push: "Git push | main updated",
          unconfirmed:
            /^Git reset \| hard HEAD~1 \| Refused \| In .* discards 1 commit and .* 2 files\./,
          reset: /main · \w{7} → \w{7} \| 1 commit dropped \| work in 2 files discarded$/,
          forcePush: "Git push | main forced | 1 commit dropped",
          fetch: "Git fetch | up to date · origin/main",
          badArgument: /^Git log \| Refused \| count must be/,
          failed: /^Git status \| Failed \| .*git/i,
        };
        for (const [key, { tool, card }] of Object.entries(calls)) {
          const expected = summaries[key];
          assert[typeof expected === "string" ? "equal" : "match"](await summary(card), expected);
          const toggle = card.locator(`[data-handtools-card="${tool}"] [aria-expanded]`);
          assert.equal(await toggle.getAttribute("aria-expanded"), "false");
        }
        const ours = turn.tools().map(({ name }) => name)
          .filter((name) => /^(git_|ast_|undo_|lsp$)/.test(name));
        const played = Object.values(calls).map(({ tool }) => tool);
        assert.deepEqual(ours.filter((name) => !played.includes(name)), []);
      });

      await t.test("a read is coloured, with every anchor and number", async () => {
        await expand(cards.read);
        const anchors = calls.read.text.match(/^\w+(?=(:\d+)?\|)/gm);
        assert.deepEqual(
          await texts(cards.read, ".ht-gutter"),
          anchors.flatMap((anchor, index) => [anchor, String(index + 1)]),
        );
        const colour = (text) =>
          cards.read.getByText(text, { exact: true }).evaluate((e) => getComputedStyle(e).color);
        const light = await colour("import");
        assert.notEqual(light, await colour("Cart"));
        await page.emulateMedia({ colorScheme: "dark" });
        await page.locator("body[data-ds-dark-theme]").waitFor();
        assert.notEqual(await colour("import"), light);
        assert.match(await body(cards.outline), /total\(\): string \{… to line 14/);
      });

      await t.test("changes mark their words, with errors at their lines", async () => {
        assert.deepEqual(await texts(await expand(cards.edit), "ins mark"), [" * discount"]);
        assert.match((await texts(cards.edit, "ins + [role=note]"))[0], /discount/);
        assert.deepEqual(await texts(await expand(cards.astEdit), "mark"), ["log", "debug"]);
        await expand(cards.rename);
        assert.deepEqual(await texts(cards.rename, "ins mark"), Array(3).fill("formatMoney"));
        assert.match(await body(cards.table), /4 table lines realigned/);
        assert.deepEqual(await texts(cards.table, "ins, del"), ["| Coffee | 4     |"]);
      });

      await t.test("hits are marked, by file", async () => {
        await expand(cards.grep);
        assert.deepEqual(await texts(cards.grep, "section .ht-path"), [
          "src/cart.ts",
          "src/price.ts",
        ]);
        assert.deepEqual(await texts(cards.grep, "mark"), Array(7).fill("cents"));
        const [match] = await texts(await expand(cards.astGrep), "mark");
        assert.equal(match, 'formatPrice(sum, "EUR")');
        await expand(cards.references);
        assert.deepEqual(await texts(cards.references, "mark"), Array(3).fill("formatPrice"));
      });

      await t.test("git's cards group files and say what was lost", async () => {
        assert.match(
          await body(cards.status),
          /^Staged.*added\ntax.py\nUnstaged.*cart.ts.*Untracked\nnotes.txt$/s,
        );
        assert.match(await body(cards.log), /Add tax and coffee\nTester.*Add the cart/s);
        assert.match(await body(cards.branch), /main\ncurrent\norigin\/main: 1 ahead/);
        assert.ok((await texts(await expand(cards.diff), "ins mark")).includes("unshift"));
        assert.match(
          await body(cards.reset),
          /dropped.*coffee.*discarded.*price.ts.*kept at refs.*untracked.*copied to/s,
        );
        assert.match(await body(cards.forcePush), /forced.*Commits dropped.*Add tax and coffee/s);
      });

      await t.test("a refusal shows its text as it is", async () => {
        for (const { card, text } of [calls.stale, calls.unconfirmed, calls.failed]) {
          assert.deepEqual(await texts(await expand(card), "pre"), [text]);
        }
        assert.match(await body(cards.stale), /unshift/);
        assert.match(await body(cards.unconfirmed), /src\/price.ts.*Add tax and coffee/s);
      });

      await t.test("a path opens its file by mouse and keyboard, and toggles nothing", async () => {
        const link = cards.write.getByRole("button", { name: "tax.py", exact: true });
        for (const open of [() => link.click(), () => link.press("Enter")]) {
          await Promise.all([page.waitForResponse(/openPath/), open()]);
        }
        assert.deepEqual(opened, Array(2).fill(join(workspace, "tax.py")));
        assert.equal(await cards.write.locator("[aria-expanded=false]").count(), 1);
      });

      await t.test("the turn lists files that no argument named", async () => {
        assert.deepEqual(await produced(page), [
          "src/cart.ts",
          "src/price.ts",
          "README.md",
          "tax.py",
        ]);
      });

      await t.test("nothing spills out of a narrow window", async () => {
        await resize(page, 380);
        for (const card of Object.values(cards)) await expand(card);
        const spilling = await findSpills(page.locator(".ht-card"));
        await resize(page, 1200);
        assert.deepEqual(spilling, []);
      });

      await t.test("a reload shows the same", async () => {
        const before = await Promise.all(Object.values(cards).map(summary));
        await page.reload();
        assert.deepEqual(await Promise.all(Object.values(cards).map(summary)), before);
        assert.deepEqual(await texts(await expand(cards.edit), "ins mark"), [" * discount"]);
      });

      await t.test("malformed data still renders", async () => {
        const count = await page.locator("[data-handtools-card]").count();
        for (const seed of [1, 2, 3]) {
          let spoiled = 0;
          await page.route("**/api/session.history", async (route) => {
            const json = JSON.parse(
              await (await route.fetch()).text(),
              (key, value) => key === "meta" ? spoil(value, seed * 1000 + spoiled++) : value,
            );
            await route.fulfill({ json });
          });
          await page.reload();
          await cards.failed.waitFor();
          await page.locator(".ht-summary").evaluateAll((all) => all.forEach((row) => row.click()));
          await cards.failed.locator(".ht-body").waitFor();
          assert.ok(spoiled > 20);
          const shown = await texts(page, "[data-handtools-card]:has(.ht-body)");
          assert.equal(shown.length, count);
          assert.deepEqual(shown.filter((text) => /undefined|NaN|\[object/.test(text)), []);
          await page.unroute("**/api/session.history");
        }
        await page.reload();
      });

      const next = await send();
      const play = player(page, next);

      await t.test("a file's text stays text, and is copied without anchors", async () => {
        const { card } = await play("read", { file_path: "<b>.html" });
        assert.deepEqual(await texts(await expand(card), "code"), HOSTILE);
        assert.deepEqual(await texts(card, "bdi"), ["\u202e", "\x1b"]);
        await card.getByRole("button", { name: "Copy" }).click();
        assert.equal(await clipboard(page), HOSTILE.join("\n"));
        await card.locator(".ht-code").selectText();
        await page.evaluate(() => navigator.clipboard.writeText(""));
        await page.keyboard.press("ControlOrMeta+C");
        assert.equal((await clipboard(page)).trimEnd(), HOSTILE.join("\n"));
        for (
          const [tool, args] of [
            ["grep", { pattern: "<img src=x" }],
            ["write", { file_path: "<b>.html", content: `${MARKUP}!\n` }],
            ["git_diff"],
            ["git_commit", { message: MARKUP, paths: ["<b>.html"] }],
          ]
        ) assert.ok((await body((await play(tool, args)).card)).includes("<img src=x"), tool);
        const missing = await player(page, next, "refused")("read", { file_path: MARKUP });
        assert.ok((await body(missing.card)).includes("<img src=x"));
        assert.equal(await page.locator(".ht-card :is(img, script, b, a)").count(), 0);
        assert.equal(await page.evaluate(() => globalThis.hit), undefined);
      });

      await t.test("unseen characters are shown by their code, wherever they are", async () => {
        const name = "a\u202egpj\n.txt";
        const { card } = await player(page, next, "refused")("read", { file_path: name });
        const codes = (selector) =>
          card.locator(`${selector} bdi`).evaluateAll((all) => all.map((e) => e.dataset.code));
        await expand(card);
        assert.deepEqual(await codes(".ht-summary .ht-path"), ["<202e>", "<0a>"]);
        assert.deepEqual(await codes("dd"), ["<202e>"]);
        const [glyphs, isInOrder] = await card.locator(".ht-name").evaluate((shown) => [
          [...shown.querySelectorAll("bdi > span")].map((e) => e.offsetWidth),
          shown.children[0].offsetLeft + shown.children[0].offsetWidth <
            shown.children[1].offsetLeft,
        ]);
        assert.deepEqual([glyphs, isInOrder], [[0, 0], true]);
        const commit = await play("git_commit", { message: "fix \u202eabc", allow_empty: true });
        assert.deepEqual(await texts(await expand(commit.card), "bdi"), ["\u202e", "\u202e"]);
      });

      await t.test("a long read holds every line, and colours those scrolled to", async () => {
        const card = await expand((await play("read", { file_path: "long.ts", offset: 1 })).card);
        const last = card.locator(".ht-line").nth(1999);
        await last.waitFor({ state: "attached" });
        await card.locator(".ht-code").selectText();
        await page.keyboard.press("ControlOrMeta+C");
        const file = readFileSync(join(workspace, "long.ts"), "utf8");
        assert.ok((await clipboard(page)).trimEnd() === file.trimEnd(), "a selection is the file");
        await last.scrollIntoViewIfNeeded();
        await last.getByText("let", { exact: true }).waitFor();
        assert.match(await last.textContent(), /2000let v1999;$/);
      });

      await t.test("card data is bounded", async () => {
        const content = "const line = 'of some ordinary length';\n".repeat(50_000);
        const { card } = await play("write", { file_path: "huge.txt", content });
        assert.match(await summary(card), /diff cut short$/);
        assert.match(await body(card), /diff cut short/);
        const sizes = [];
        JSON.stringify(await web.rpc("session.history", { sessionId: next.id }), (key, value) => {
          if (key === "meta") sizes.push(JSON.stringify(value).length);
          return value;
        });
        assert.ok(sizes.length > 0 && Math.max(...sizes) < 300_000, `${Math.max(...sizes)} bytes`);
      });

      await t.test("a running call shows its arguments, and stays open when it ends", async () => {
        const hook = "#!/bin/sh\nuntil [ -f go ]; do sleep 0.1; done\n";
        writeFileSync(join(workspace, ".git/hooks/pre-commit"), hook, { mode: 0o755 });
        const played = play("git_commit", { message: "Wait", allow_empty: true });
        const running = page.locator(".ht-card[data-state=running]");
        try {
          assert.equal(await summary(running), "Git commit | Wait | Running");
          assert.match(await body(running), /allow_empty\ntrue/);
        } finally {
          writeFileSync(join(workspace, "go"), "");
        }
        await (await played).card.locator("[data-state=done] .ht-hash").waitFor();
      });

      await t.test("a preview is not among the turn's files", async () => {
        const rewrite = { pattern: "console.log($A)", rewrite: "$A", path: "src/price.ts" };
        const { card } = await play("ast_edit", { ...rewrite, dry_run: true });
        assert.match(await summary(card), /preview, nothing written/);
        await next.refused("edit", {
          file_path: join(workspace, "huge.txt"),
          edits: ["no such anchor"],
        });
        next.finish("Finished.");
        await page.getByText("Finished.").waitFor();
        await page.getByTitle("huge.txt", { exact: true }).and(page.locator(":not(.ht-path)"))
          .waitFor();
        assert.deepEqual(await produced(page), ["<b>.html", "huge.txt"]);
      });

      const last = await send();

      await t.test("a conflict stands out in the status", async () => {
        const commit = (content) => {
          writeFileSync(join(workspace, "notes.txt"), content);
          git(workspace, "add", "notes.txt");
          git(workspace, "commit", "-m", content);
        };
        commit("ours\n");
        git(workspace, "switch", "-c", "other", "HEAD~");
        commit("theirs\n");
        assert.throws(() => git(workspace, "merge", "main"));
        const { card } = await player(page, last)("git_status");
        assert.match(await summary(card), /\| merge in progress \| 1 conflict$/);
        assert.match(await body(card), /^Conflicts\nnotes.txt\nboth added/);
        git(workspace, "merge", "--abort");
      });

      await t.test("a call that the user stops says so", async () => {
        rmSync(join(workspace, "go"));
        last.call("git_commit", { message: "Never", allow_empty: true }).catch(() => {});
        await page.locator(".ht-card[data-state=running]").waitFor();
        await web.rpc("session.cancel", { sessionId: last.id });
        const stopped = page.locator(".ht-card[data-state=stopped]");
        assert.equal(await summary(stopped), "Git commit | Never | Stopped");
      });

      assert.deepEqual(errors, []);
    }));
});

test("calls from before the plugin, and nested calls, render in Chinese", OPTIONS, async () => {
  const workspace = scratchFolder({ "a.ts": "let one = 1;\nlet two = 2;\n" });
  const home = scratchFolder();
  await driveWeb(
    { workspace, home, plugin: false },
    (web) =>
      browse(web, {}, async ({ page, send }) => {
        const { call, finish } = await send("Old work");
        await call("read", { file_path: "a.ts" });
        await call("grep", { pattern: "two" });
        await call("edit", { file_path: "a.ts", old_string: "two", new_string: "pair" });
        await call("write", { file_path: "b.txt", content: "new\n" });
        finish();
        await produced(page);
      }),
  );
  rmSync(join(home, "profiles"), { recursive: true });
  const env = { DSH_TOOLS_MODE: "code" };
  await driveWeb(
    { workspace, home, env },
    (web) =>
      browse(web, { locale: "zh-CN" }, async ({ page, send, errors }) => {
        await page.getByText("Old work").first().click();
        const card = (tool) => page.locator(`[data-handtools-card=${tool}]`).last();
        assert.equal(await summary(card("read")), "读取 | a.ts | 2 行");
        assert.deepEqual(await texts(await expand(card("read")), "code"), [
          "let one = 1;",
          "let two = 2;",
        ]);
        assert.equal(await summary(card("grep")), "搜索 | two | 1 个文件中有 1 行匹配");
        assert.deepEqual(await texts(await expand(card("edit")), "mark"), ["two", "pair"]);
        assert.deepEqual(await texts(await expand(card("write")), "ins"), ["new"]);
        assert.deepEqual(await produced(page), ["a.ts", "b.txt"]);

        const { call } = await send();
        const code = 'await tools.read({ file_path: "b.txt" });';
        await call("run_code", { code, description: "Read" });
        const nested = page.locator("[data-subcalls] [data-handtools-card=read][data-state=done]");
        assert.equal(await summary(nested), "读取 | b.txt");
        assert.match(await body(nested), /\w+:1\|new/);
        assert.deepEqual(errors, []);
      }),
  );
});

/** Puts a value of another type somewhere in `data`. */
function spoil(data, seed) {
  const root = { data: typeof data === "string" ? JSON.parse(data) : data };
  const places = [];
  JSON.stringify(root, function (key, value) {
    if (key) places.push([this, key]);
    return value;
  });
  const wrong = fc.constantFrom(undefined, null, 7, "text", [], [null], {}, { a: [] }, true);
  const [[[holder, key], value]] = fc.sample(fc.tuple(fc.constantFrom(...places), wrong), { seed });
  holder[key] = value;
  return root.data;
}
