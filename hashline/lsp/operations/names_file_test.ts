import assert from "node:assert/strict";
import { resolve } from "node:path";
import { test } from "node:test";
import { namesFile } from "./names_file.ts";

const INDEX = "src/cache/etag/index.ts";
const CASES = [
  [INDEX, "jsr.json", '"./etag": "./src/cache/etag/index.ts"', true],
  [INDEX, "package.json", '"import": "./dist/cache/etag/index.js"', true],
  [INDEX, "src/cache/a.vue", 'from "./etag"', true],
  [INDEX, "src/cache/etag/a.vue", "from './index'", true],
  [INDEX, "src/a.vue", 'from "@/etag"', true],
  [INDEX, "README.md", "See src/cache/etag/index.ts.", true],
  [INDEX, "src/other/a.ts", 'from "./index"', false],
  [INDEX, "src/other/a.ts", 'from "../cors/index.ts"; // index.ts, etag', false],
  [INDEX, "src/other/a.ts", 'from "./etag"', false],
  ["src/a.test.ts", "Makefile", "run src/a.test.ts", true],
  ["src/price.ts", "docs/a.md", "[it](../src/price.ts#L1) and `price.ts`", true],
  ["src/price.ts", "lib/a.ts", 'from "./price.ts"; from "../src/prices.ts"', false],
];

test("namesFile() tells a file's path from others that end alike", () => {
  for (const [file, holder, text, expected] of CASES) {
    assert.equal(namesFile(text, resolve(holder), resolve(file)), expected, `${holder}: ${text}`);
  }
});
