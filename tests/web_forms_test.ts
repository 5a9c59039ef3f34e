import assert from "node:assert/strict";
import { existsSync, rmSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import process from "node:process";
import { test } from "node:test";
import { setTimeout } from "node:timers/promises";
import { driveWeb, scratchFolder, toSentCall } from "./driver/mod.ts";
import STORED from "./testdata/cards_of_0.1.0.json" with { type: "json" };
import { browse, expand, needsChromium, resize } from "./web/browser.ts";
import { body, clipboard, findSpills, summary, texts } from "./web/cards.ts";
import { DEEP_PATH, FORM_FILES, playForms } from "./web/forms.ts";
import { makeProject } from "./web/project.ts";

const OPTIONS = needsChromium();
const WIDE = { width: 1280, height: 900 };

/** Compares all summaries at once, each with its text or pattern. */
async function assertSummaries(cards, expected) {
  const actual = {};
  for (const [key, card] of Object.entries(cards)) {
    const text = await summary(card);
    actual[key] = expected[key]?.test?.(text) ? expected[key] : text;
  }
  assert.deepEqual(actual, expected);
}

test("cards and approvals tell the whole truth", OPTIONS, async (t) => {
  const [workspace, home] = [await makeProject(FORM_FILES), scratchFolder()];
  const hook = (name) => {
    rmSync(join(workspace, "waiting"), { force: true });
    // It waits until the file is removed.
    const script = "#!/bin/sh\ntouch waiting\nwhile [ -f waiting ]; do sleep 0.1; done\nexit 1\n";
    writeFileSync(join(workspace, ".git/hooks", name), script, { mode: 0o755 });
  };
  const hookIsWaiting = async () => {
    while (!existsSync(join(workspace, "waiting"))) await setTimeout(50);
  };
  const options = { workspace, home, timeoutMs: 400_000 };
  let pid;
  const first = driveWeb(
    options,
    (web) =>
      browse(web, { viewport: WIDE }, async ({ page, send, errors }) => {
        const speak = async (value) => {
          await web.rpc("settings.mutate", {
            ns: "locale",
            ops: [{ op: "set", path: ["preference"], value }],
          });
          await page.locator(`html[lang^=${value}]`).waitFor();
        };
        const turn = await send("Odd calls");
        const calls = await playForms(page, turn, workspace);
        const cards = Object.fromEntries(
          Object.entries(calls).map(([key, { card }]) => [key, card]),
        );

        await t.test("each form is summed up, with its state", () =>
          assertSummaries(cards, {
            places: "Read | 2 files · 1 folder | 1 not read | src/cart.ts, misc/order.txt, misc",
            parts: "Read | src/cart.ts | lines 2–4, 11–14 of 15",
            folded: "Read | large.js | 2400 lines | folded to an outline",
            folder: "Read | misc | 4 items",
            counted: "Grep | colour | 2 matching lines in 2 files",
            laterPage: "Grep | step\\(\\d\\d\\) | 88 matching lines in 1 file · showing 81–88",
            within: "Grep | items.push | 1 matching line in 1 file",
            references: "Language server | references formatPrice | src/price.ts | " +
              "114 lines in 3 files · showing 1–100 | more follow",
            preview: `AST rewrite | console.log($A) | ${DEEP_PATH} | +1−1 | 1 to rewrite | ` +
              "preview, nothing written",
            errors: "Edit | src/price.ts | +1−1 | 2 new errors",
            renameFile:
              /^Language server \| rename file → money.ts \| src\/price.ts \| \+2−2 \| 3 files · 1 moved$/,
            wide: "Edit | wide.txt | +2−2",
            lastLine: "Write | last.txt | +1−1 | line endings only",
            moved: "Edit | misc/order.txt | +1−1 | 1 line moved or indented",
            word: "Edit | +2−2 | 2 files · 3 replacements",
            files: "Edit | +1 | 3 files · 1 new · 1 deleted · 1 moved",
            undo: "Undo | +2−3 | 2 steps · 4 files · 1 new · 1 deleted · 1 moved",
            redo: "Redo | +2−2 | 2 files",
            refusedBatch: /^Edit \| ends.txt \| last.txt \| Refused \| /,
            refusedAnchor: /^Edit \| misc\/order.txt \| Refused \| /,
            endings: "Git diff | ends.txt | +2−2 | 1 file",
            onlyStaged: /^Git diff \| nothing unstaged; \d+ files staged$/,
            log: "Git log | src/money.ts | 1 commit | more follow",
            status: /\| merge in progress \| 3 conflicts$/,
            conflicts: /3 files \| 3 conflicts$/,
            binary: "Git diff | HEAD~ HEAD | +2−2 | 3 files",
          }));

        await t.test("a closed card shortens its path, and never its state", async () => {
          assert.deepEqual(await findSpills(page.locator(".ht-card")), []);
          const { height } = await cards.preview.boundingBox();
          assert.equal(height, (await cards.wide.boundingBox()).height);
          assert.match(await body(cards.preview), /preview, nothing written/);
        });

        await t.test("reads and searches show each of their forms", async () => {
          assert.match(
            await body(cards.places),
            /^Not read\nmissing.ts\n.*add\(name.*three.*photo.png/s,
          );
          assert.equal(await (await expand(cards.parts)).locator(".ht-gap").count(), 1);
          assert.match(await body(cards.folded), /function f61\(\) \{… to line 120/);
          assert.match(await body(cards.counted), /misc\/old.txt\n1 line/);
          assert.match(await body(cards.within), /in Cart.add 7-9/);
          assert.equal(await cards.within.getByRole("note").count(), 0);
        });

        await t.test("a change far along a line is shown, and copied as an excerpt", async () => {
          assert.deepEqual((await texts(await expand(cards.wide), "mark")).slice(0, 2), [
            "old",
            "new",
          ]);
          await cards.wide.getByRole("button", { name: "Copy excerpt" }).click();
          assert.match(
            await clipboard(page),
            /^….* new .*… \[line cut\]\nline 1\nline 2\nline 3\n\[… lines left out\]\nline 16\n/,
          );
        });

        await t.test("changed endings, whole files and undone calls are shown", async () => {
          const changed = async (card) => texts(await expand(card), "del, ins");
          assert.deepEqual(await changed(cards.lastLine), ["bno newline at the end", "b"]);
          assert.deepEqual(await changed(cards.endings), ["aCRLF", "bCRLF", "aLF", "bLF"]);
          const files = await body(cards.files);
          assert.match(files, /misc\/new.txt\nmoved from misc\/old.txt/);
          assert.match(files, /misc\/photo.png\ndeleted · binary or link/);
          assert.match(await body(cards.word), /spare.txt\n\+1\n−1\n2 replacements/);
          assert.match(await body(cards.undo), /^Undone\n2\nEdit\n3 files\n\+1\nEdit\n2 files/);
        });

        await t.test("git names conflicts, binary files, renames and a commit's body", async () => {
          await expand(cards.conflicts);
          assert.deepEqual(
            (await texts(cards.conflicts, ".ht-heading > :is(.ht-path, .ht-quiet)")).join(" | ")
              .split(/ \| (?=\w+\.)/).sort(),
            [
              "both.txt | conflict: both modified",
              "gone.txt | conflict: deleted by them",
              "logo.bin | conflict: both modified · binary",
            ],
          );
          assert.doesNotMatch(await body(cards.conflicts), /Unmerged|other pages/);
          assert.match(await body(cards.binary), /logo.bin\nbinary/);
          assert.match(await body(cards.log), /renamed from src\/price.ts\nIt holds more\./);
        });

        await t.test("at 400 px, opened cards cut nothing, in either language", async () => {
          await page.locator(".ht-summary[aria-expanded=false]")
            .evaluateAll((all) => all.forEach((row) => row.click()));
          await resize(page, 400);
          const spilling = await findSpills(page.locator(".ht-card"));
          await speak("zh");
          spilling.push(...await findSpills(page.locator(".ht-card")));
          await resize(page, WIDE.width);
          assert.deepEqual(spilling, []);
        });

        await t.test("a Chinese card has no English but the user's names", async () => {
          const own = await texts(
            page,
            "[data-state=done] :is(.ht-state, .ht-quiet, .ht-copy, small)",
          );
          const names = /[\w/]+\.\w+|origin\/main|main|Tester|(CR)?LF|Cart/g;
          assert.deepEqual(own.filter((text) => /[a-z]/i.test(text.replace(names, ""))), []);
          assert.match(await summary(cards.status), /合并进行中/);
          assert.match(await summary(cards.renameFile), /重命名文件 → money.ts/);
        });

        /** Makes a call, refuses its approval in the page, and gives the text that was shown. */
        async function ask(tool, args) {
          const refusal = turn.refused(tool, args);
          const panel = page.locator("[data-approval-key]");
          const text = await panel.locator("[data-approval-scroll]").innerText();
          await panel.getByRole("button").first().click();
          await refusal;
          await panel.waitFor({ state: "detached" });
          return text;
        }

        await t.test("an approval opens with what is at stake, in the UI's language", async () => {
          writeFileSync(join(workspace, "last.txt"), "unsaved\n");
          const reset = { mode: "hard", target: "HEAD~2", confirm: true };
          const escalation = {
            sandbox_permissions: "danger-full-access",
            justification: "Because",
          };
          const write = { path: "../a.txt", content: "", ...escalation };
          const [repository, file] = [workspace, join(workspace, "../a.txt")];
          const starts = (text, start) => assert.equal(text.slice(0, start.length), start);
          const chinese = await ask("git_reset", reset);
          starts(chinese, `在 ${repository} 中，将 main 硬重置到 `);
          assert.match(chinese.split("。")[0], /丢弃 2 个提交，以及 1 个文件/);
          starts(await ask("write", write), `write 请求 danger-full-access 权限，以写入 ${file}。`);
          await speak("en");
          const english = await ask("git_reset", reset);
          starts(english, `In ${repository}, a hard reset of main`);
          assert.match(english.split(". ")[0], /2 commits and uncommitted work in 1 file$/);
          starts(
            await ask("write", write),
            `write asks for danger-full-access to write ${file}. Its reason: Because`,
          );
          starts(
            await ask("git_push", escalation),
            `git_push asks for danger-full-access to write ${repository}.`,
          );
        });

        await t.test("a call gets one card once its arguments have streamed in", async () => {
          const call = toSentCall(["write", { path: "slow.txt", content: "slowly\n".repeat(20) }]);
          const card = page.locator(`[data-chat-call-id="${call.id}"]`);
          await turn.stream(call, async () => {
            const arrived = async () =>
              JSON.stringify(await web.rpc("session.history", { sessionId: turn.id })).includes(
                "slow.txt",
              );
            while (!await arrived()) await setTimeout(50);
            assert.equal(await card.locator("[data-state]:not([data-state=running])").count(), 0);
          });
          await card.locator("[data-state=done]").waitFor();
          assert.equal(await summary(card), "Write | slow.txt | +20 | new file");

          const cut = {
            ...toSentCall(["edit"]),
            function: { name: "edit", arguments: '{"file_pa' },
          };
          await turn.send({ tool_calls: [cut] });
          assert.match(await body(page.locator(`[data-chat-call-id="${cut.id}"]`)), /\{"file_pa$/);
        });

        await t.test("a commit that was stopped too late says that it was made", async () => {
          hook("post-commit");
          const late = turn.refused("git_commit", { message: "Late", allow_empty: true });
          await hookIsWaiting();
          await web.rpc("session.cancel", { sessionId: turn.id });
          const card = page.locator(".ht-card[data-state=stopped]:has-text('made')");
          assert.equal(await summary(card), "Git commit | Late | Stopped | the commit was made");
          rmSync(join(workspace, ".git/hooks/post-commit"));
          // The model hears of it with the user's next message.
          await page.locator("textarea").fill("Go on.");
          await page.locator("textarea").press("Enter");
          assert.match(await late, /the commit was made/);
        });

        assert.deepEqual(errors, []);
        hook("pre-commit");
        turn.call("git_commit", { Message: "Cut", allow_empty: true }).catch(() => {});
        await hookIsWaiting();
        assert.equal(
          await summary(page.locator(".ht-card[data-state=running]")),
          "Git commit | Cut | Running",
        );
        pid = web.pid;
        process.kill(pid, "SIGKILL");
        rmSync(join(workspace, "waiting"));
      }),
  );
  await first.catch((error) => assert.ok(pid, error));

  await driveWeb(
    options,
    (web) =>
      browse(web, { viewport: WIDE }, async ({ page, send, errors }) => {
        await page.getByText("Odd calls").first().click();

        await t.test("a call that a restart cut short does not run for ever", async () => {
          const card = page.locator("[data-handtools-card=git_commit]:has-text('Cut')");
          assert.equal(await summary(card), "Git commit | Cut | Stopped | may have taken effect");
        });

        await t.test("data that 0.1.0 stored is drawn", async () => {
          const turn = await send();
          const sent = Object.keys(STORED).map((key) => ({ ...toSentCall(["git_repo"]), id: key }));
          await turn.send({ tool_calls: sent });
          turn.finish();
          await page.route("**/api/session.history", async (route) => {
            await route.fulfill({
              json: JSON.parse(await (await route.fetch()).text(), putStored),
            });
          });
          await page.reload();
          const cards = Object.fromEntries(
            sent.map(({ id }) => [id, page.locator(`[data-chat-call-id="${id}"]`)]),
          );
          await assertSummaries(cards, {
            read: "Read | src/price.ts | 4 lines",
            outline: /^Read \| src\/cart.ts \| outline, \d items$/,
            laterPage: "Grep | hit | 3 matching lines in 1 file · showing 2–3",
            astGrep: "AST search | console.log($A) | 1 match in 1 file",
            references:
              "Language server | references formatPrice | src/price.ts | 3 lines in 2 files",
            rename: "Language server | rename formatPrice → money | +3−3 | 2 files",
            edit: "Edit | src/cart.ts | +1−1 | new errors on 1 line",
            undo: "Undo | src/cart.ts | +1−1",
            preview: /1 to rewrite \| preview, nothing written$/,
            longLine: "Edit | long.txt | +1−1",
            endings: "Write | ends.txt | line endings or encoding only",
            repo: "Git repo | main · 1 remote",
            diff: "Git diff | src/price.ts | +1−1 | 1 file",
            stage: "Git stage | 5 staged",
            onlyStaged: "Git diff | nothing unstaged; 5 files staged",
            commit: /^Git commit \| Rename \| \+\d−\d \| \w{7} · main$/,
            log: "Git log | 2 commits",
            branch: "Git branches | main · 2 branches",
            push: "Git push | main updated",
            fetch: "Git fetch | up to date · origin/main",
            reset: /\| 1 commit dropped$/,
            status: /\| merge in progress \| 3 conflicts$/,
            conflicts: /3 files \| 3 conflicts$/,
          });
          await page.locator(".ht-summary").evaluateAll((all) => all.forEach((row) => row.click()));
          const asText = [];
          for (const [key, card] of Object.entries(cards)) {
            if (/^Result\n/.test(await body(card))) asText.push(key);
          }
          assert.deepEqual(asText, ["onlyStaged", "fetch"]);
          assert.deepEqual(await texts(cards.diff, "ins mark"), ["money"]);
          assert.match(await body(cards.longLine), /Copy excerpt.*line cut/s);
          assert.doesNotMatch(await body(cards.conflicts), /Unmerged path|other pages/);
        });
        assert.deepEqual(errors, []);
      }),
  );
});

/** Turns a call or result in a session's history into the stored one that has its id. */
function putStored(_key, value) {
  const call = STORED[value?.callId];
  if (call && "arguments" in value) {
    return { ...value, name: call.tool, arguments: JSON.stringify(call.args) };
  }
  const result = STORED[value?.message?.source?.callId];
  return result ? { ...value, meta: result.meta } : value;
}
