import assert from "node:assert/strict";
import { test } from "node:test";
import { languageOf } from "./approval_text.ts";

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
