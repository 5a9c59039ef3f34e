import assert from "node:assert/strict";
import { test } from "node:test";
import { placeSection } from "./prompt.ts";

test("placeSection() puts a section halfway to the next built-in on either scale", () => {
  const section = { name: "ours", after: "edit", text: "" };
  const newer = { getSectionOrder: (name) => ({ TOOL_EDIT: 1300 })[name] };
  assert.deepEqual(placeSection({}, section), { name: "ours", order: 102.5 });
  assert.deepEqual(placeSection(newer, section), { name: "ours", order: 1350 });
  assert.deepEqual(placeSection(newer, { replaces: "edit", text: "" }), {
    name: "tool:edit",
    order: 1300,
  });
});
