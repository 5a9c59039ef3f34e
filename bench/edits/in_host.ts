/**
 * Counts the tokens of two restructurings in the real DSH.
 *
 * @module
 */
import { drive } from "../../tests/driver/mod.ts";
import { printTable } from "../report.ts";

const repeat = (count: number, make: (index: number) => string) =>
  Array.from({ length: count }, (_, index) => make(index)).join("");

const FILES = {
  "src/shop.py": 'import os\n\n\nclass Cart:\n    """A cart."""\n' +
    repeat(
      197,
      (at) => `\n    def step_${at}(self, item):\n        self.n += ${at}\n        return item\n`,
    ) +
    "\n\ndef main():\n    return os.name\n",
  "src/start.js": `function start() {\n${repeat(51, (at) => `  register("route ${at}");\n`)}}\n`,
};

/** Moves a class of 790 lines to a new file, and wraps 51 lines in a `try`. */
export async function restructureInHost(count: (text: string) => number): Promise<void> {
  const rows = await drive({ files: FILES }, async ({ call }) => {
    const measure = async (task: string, args: object) => {
      const result = await call("edit", args);
      return { task, written: count(JSON.stringify(args)), read: count(result) };
    };
    const moved = await measure("Move a class of 790 lines", {
      file_path: "src/shop.py",
      edits: [{ op: "move", symbol: "Cart", to: "src/cart.py" }],
    });
    const page = await call("read", { file_path: "src/start.js" });
    const [anchor, end] = [0, 50].map((at) =>
      new RegExp(`^(\\w+).*"route ${at}"`, "m").exec(page)![1]
    );
    return [
      moved,
      await measure("Wrap 51 lines in a try", {
        edits: [
          { op: "insert_before", anchor, lines: "  try {" },
          { op: "indent", anchor, end, indent: 1 },
          `<${end}+>  } catch (error) {\n    report(error);\n  }`,
        ],
      }),
    ];
  });
  printTable("Tokens of one call in DSH", rows);
}
