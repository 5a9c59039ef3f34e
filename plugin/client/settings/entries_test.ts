import assert from "node:assert/strict";
import { test } from "node:test";
import fc from "fast-check";
import { holdsEntries, putEntry, restoreEntries } from "./entries.ts";

const key = fc.constantFrom("name", "id", "command", "0");
const { value } = fc.letrec((tie) => ({
  value: fc.oneof(
    { maxDepth: 3 },
    fc.constantFrom("foo --stdio", 5, null),
    fc.array(tie("value"), { maxLength: 2 }),
    fc.dictionary(key, tie("value"), { maxKeys: 2, noNullPrototype: true }),
  ),
}));
const storage = fc.constantFrom("object", "array");

test("putEntry() keeps all that is stored, whatever its shape, or stores nothing", () => {
  const outcomes = new Set();
  fc.assert(
    fc.property(storage, value, (storage, stored) => {
      const put = () => putEntry(storage, { stored, inForce: [] }, { name: "mine" });
      outcomes.add(holdsEntries(storage, stored));
      if (!holdsEntries(storage, stored)) return void assert.throws(put, TypeError);
      const isArray = storage === "array";
      assert.deepEqual(
        put(),
        isArray ? [...stored ?? [], { name: "mine" }] : { ...stored, mine: {} },
      );
      if (stored !== null) assert.equal(Array.isArray(stored), isArray);
    }),
    { seed: 7, numRuns: 1000 },
  );
  assert.equal(outcomes.size, 2);
});

test("restoreEntries() takes back the reset of any value exactly", () => {
  const after = { stored: undefined, inForce: [] };
  fc.assert(
    fc.property(storage, value, (storage, stored) => {
      assert.deepEqual(restoreEntries(storage, after, { stored, inForce: [] }, after), stored);
    }),
    { seed: 7 },
  );
});
