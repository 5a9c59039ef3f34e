import assert from "node:assert/strict";
import { test } from "node:test";
import { TestRepo } from "../../git/testing/test_repo.ts";
import { describeEscalation, describeLoss, languageOf } from "./approval_text.ts";

const languageWith = (settings) => languageOf({ get: () => settings });

test("the chosen language is found in the older and in the newer settings service", () => {
  for (const [preference, language] of [["zh", "zh"], ["ja", "en"], [undefined, "en"]]) {
    const forms = [{ ns: "other", value: { preference: "zh" } }, {
      ns: "locale",
      value: { preference },
    }];
    const get = (name) => forms.find(({ ns }) => ns === name)?.value;
    assert.equal(languageWith({ get }), language);
    assert.equal(languageWith({ describe: () => forms }), language);
  }
  assert.equal(languageWith({ describe: () => [] }), "en");
  assert.equal(languageWith(undefined), "en");
});

test("an escalation shows the unseen characters of its paths and its reason", () => {
  const paths = ["/a\u202egpj.txt", "/b\nc"];
  const request = { tool: "edit", mode: "m", paths, hasOthers: false, justification: "x\ny\u202e" };
  for (const language of ["en", "zh"]) {
    assert.match(
      describeEscalation(request, language),
      /\/a<202e>gpj\.txt.*\/b<0a>c.\n.*x y<202e>$/,
    );
  }
});

test("a loss shows the unseen characters of its files and subjects", async () => {
  const repo = TestRepo.create({ a: "1" });
  repo.commit("fix \u202eabc", { a: "2" });
  repo.stage({ "b\u202egpj.txt": "new" });
  const git = await repo.open();
  const { loss } = await git.reset({ mode: "hard", target: "HEAD~" }).catch((error) => error);
  for (const language of ["en", "zh"]) {
    assert.match(describeLoss(loss, language), /b<202e>gpj\.txt.\n.*fix <202e>abc/);
  }
});
