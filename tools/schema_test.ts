/**
 * An endpoint that dislikes one tool's schema fails the whole request. These are the rules that
 * OpenAI's function declarations and Gemini's `parametersJsonSchema`, which DSH sends, have in common.
 */
import assert from "node:assert/strict";
import { test } from "node:test";
import { GIT_TOOLS } from "./git/mod.ts";
import { HASHLINE_TOOLS } from "./hashline/mod.ts";

const NAME = /^[A-Za-z_]\w{0,63}$/;
const KEYWORDS = {
  string: ["enum"],
  integer: [],
  number: [],
  boolean: [],
  array: ["items"],
  object: ["properties", "required"],
};

function* faultsOf(schema, path) {
  if (schema.oneOf && Object.keys(schema).every((key) => /^(oneOf|description)$/.test(key))) {
    for (const form of schema.oneOf) yield* faultsOf(form, path);
    return;
  }
  const { type, items, properties = {}, required = [] } = schema;
  if (!Object.hasOwn(KEYWORDS, type)) return yield `${path} needs one type`;
  for (const keyword of Object.keys(schema)) {
    if (!["type", "description", ...KEYWORDS[type]].includes(keyword)) {
      yield `${path} has ${keyword}`;
    }
  }
  if (schema.enum?.some((choice) => typeof choice !== "string" || choice === "")) {
    yield `${path} has a choice that is no text`;
  }
  if (type === "array") yield* items ? faultsOf(items, `${path}[]`) : [`${path} needs items`];
  if (type !== "object") return;
  if (path.includes(".") && Object.keys(properties).length === 0) yield `${path} needs properties`;
  for (const name of required) if (!(name in properties)) yield `${path} lacks ${name}`;
  for (const [name, field] of Object.entries(properties)) {
    if (!NAME.test(name)) yield `${path} has the name ${name}`;
    yield* faultsOf(field, `${path}.${name}`);
  }
}

test("every tool's schema is one that OpenAI's and Gemini's endpoints accept", () => {
  const tools = [...HASHLINE_TOOLS, ...GIT_TOOLS];
  assert.deepEqual(tools.flatMap(({ name, parameters }) => [...faultsOf(parameters, name)]), []);
  for (const { name, description, parameters } of tools) {
    assert.match(name, NAME);
    assert.equal(parameters.type, "object");
    assert.ok(description.length <= 1024, `${name}'s description is too long for Azure OpenAI`);
  }
});

test("those rules catch the forms that endpoints reject", () => {
  const properties = {
    a: { type: "array" },
    b: { oneOf: [{ type: "string" }, {}] },
    c: { type: "object", additionalProperties: true },
    "-i": { type: "boolean" },
  };
  assert.deepEqual([...faultsOf({ type: "object", properties, required: ["d"] }, "t")], [
    "t lacks d",
    "t.a needs items",
    "t.b needs one type",
    "t.c has additionalProperties",
    "t.c needs properties",
    "t has the name -i",
  ]);
});
