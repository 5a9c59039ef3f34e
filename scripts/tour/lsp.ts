import { delimiter, join } from "node:path";
import { installPackages, TOOLS_ENV } from "../setup.ts";
import type { Chapter } from "./chapter.ts";

export default {
  title: "Language servers: references, rename and new errors",
  files: {
    "tsconfig.json": '{ "compilerOptions": { "strict": true, "noEmit": true } }\n',
    "price.ts": "export function total(prices: number[]): number {\n" +
      "  return prices.reduce((total, price) => total + price, 0);\n}\n",
    "cart.ts": 'import { total } from "./price";\n\nexport const due = total([3, 4]);\n',
  },
  async prepare() {
    const servers = join(await installPackages("tests/servers"), ".bin");
    return { env: { PATH: servers + delimiter + TOOLS_ENV.PATH } };
  },
  async play({ say, call }) {
    say("TypeScript's server is found on PATH and starts on demand. It skips the inner `total`.");
    const found = await call("lsp", {
      operation: "references",
      file_path: "cart.ts",
      symbol: "total",
    });
    const anchor = /^(\w+):1\|export function/m.exec(found)![1];

    say("Its rows can be edited at once. The result tells what the edit broke, in any file.");
    await call("edit", {
      file_path: "price.ts",
      edits: [{ anchor, old_string: "number[]", new_string: "number[], tax: number" }],
    });
    await call("undo_last_edit");

    say("A rename is one batch across files, and one step to undo.");
    await call("lsp", {
      operation: "rename",
      file_path: "cart.ts",
      symbol: "total",
      new_name: "sum",
    });
  },
} satisfies Chapter;
