import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { GIT_SETTINGS as git } from "../../../tools/git/settings.ts";
import { HASHLINE_SETTINGS as hashline } from "../../../tools/hashline/settings.ts";
import { TABLES_SETTINGS as tables } from "../../../tools/tables/settings.ts";
import { COMMAND, ENDINGS, integer, readField } from "./codecs.ts";
import { findMisfit, ROWS } from "./fields.ts";

const SCHEMAS = { hashline, "md-fix-tables": tables, "git-tools": git };

test("the panel accepts exactly what the rows' schemas do", () => {
  for (const [row, fields] of Object.entries(ROWS)) {
    for (const [key, field] of Object.entries(fields)) {
      const schema = SCHEMAS[row].dict[key];
      assert.ok(schema, `${row} has no ${key}`);
      assert.equal(field.type === "switch", schema.type === "boolean", key);
      if (field.type === "choice") {
        assert.deepEqual(field.options, schema.list.map(({ value }) => value), key);
      }
      if (field.type === "records") {
        const required = Object.keys(schema.inner.dict)
          .filter((name) => schema.inner.dict[name].meta.required);
        assert.deepEqual(
          Object.keys(field.columns),
          field.storage === "object" ? ["name", ...required] : required,
        );
      }
      if (schema.type === "number") {
        const { min, max } = schema.meta;
        assert.deepEqual(
          [min - 1, min, max, max + 1].map((value) => field.codec.parse(field.codec.format(value))),
          [undefined, min, max, undefined],
          key,
        );
      }
    }
  }
});

test("integer() takes only numbers, in any width of digits", () => {
  const typed = ["", "1.5", "1e1", "0x2", "-1", " １２ "];
  assert.deepEqual(typed.map(integer(0, 20).parse), [...Array(5).fill(undefined), 12]);
  assert.equal(integer(0, 9000, 1000).parse("1.1"), 1100);
});

test("ENDINGS takes any usual separator, and refuses what is no ending", () => {
  for (const text of [".md, .mdx", ".md;.mdx", ".md；.mdx", "。md、．mdx", ".md|.mdx;"]) {
    assert.deepEqual(ENDINGS.parse(text), [".md", ".mdx"], text);
  }
  for (const text of ["*.md", " ", ";", ".", '[".md"]', ".md/.mdx", ".md:.mdx"]) {
    assert.equal(ENDINGS.parse(text), undefined, text);
  }
});

test("COMMAND reads back any arguments that it shows", () => {
  assert.deepEqual(COMMAND.parse('"C:\\My Tools\\ls.exe" --stdio'), [
    "C:\\My Tools\\ls.exe",
    "--stdio",
  ]);
  for (const text of ['ls "open', "", '""', "' ' --stdio"]) {
    assert.equal(COMMAND.parse(text), undefined);
  }
  const word = fc.string({ unit: fc.constantFrom(..."a \"'\\"), maxLength: 6 });
  fc.assert(
    fc.property(fc.array(word, { minLength: 1 }).filter(([name]) => name.trim() !== ""), (argv) => {
      assert.deepEqual(COMMAND.parse(COMMAND.format(argv)), argv);
    }),
    { seed: 7 },
  );
});

test("readField() splits a stored text, and leaves any other untouched value as it is", () => {
  const untouched = (codec, stored) => readField(codec, codec.format(stored), stored);
  assert.deepEqual(untouched(COMMAND, "foo --stdio"), ["foo", "--stdio"]);
  for (const stored of [5, ["foo", 5], { program: "foo" }, [".a b"]]) {
    for (const codec of [COMMAND, ENDINGS]) assert.equal(untouched(codec, stored), stored);
  }
  assert.equal(untouched(COMMAND, []), undefined);
});

test("findMisfit() names the shape of a list that its control would damage", () => {
  const misfit = (key, stored, inForce = []) => findMisfit(ROWS.hashline[key], { stored, inForce });
  assert.equal(misfit("lspServers", [{ id: "one" }]), "needsEntriesByName");
  assert.equal(misfit("lspServers", { one: { command: 5 } }), false);
  assert.equal(misfit("astGrammars", { lua: { path: "/lua.wasm" } }), "needsEntryList");
  assert.equal(misfit("astDisabledLanguages", ["go", 5]), "needsNames");
  assert.equal(misfit("astDisabledLanguages", ["go"], ["go"]), false);
  assert.equal(misfit("contextLines", "many", 3), false);
});
