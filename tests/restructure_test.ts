import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { snapshot } from "../hashline/testing/snapshot.ts";
import { drive } from "./driver/mod.ts";

const FILES = {
  "shop.py":
    'import os\r\n\r\n\r\nclass Cart:\r\n    note = """\r\n  kept\r\n"""\r\n\r\n\r\ndef main():\r\n    Cart()\r\n',
  "use.py": "Cart(Carts, Cart)\n",
  "old.txt": "gone\n",
};

test("edit restructures in DSH, and undo takes every step back", async () => {
  await drive({ files: FILES }, async ({ call, refused, workspace }) => {
    const before = snapshot(workspace);
    const disk = (path) => readFileSync(join(workspace, path), "utf8");

    const moved = await call("edit", {
      file_path: "shop.py",
      edits: [
        { op: "move", symbol: "Cart", to: "lib/cart.py" },
        { op: "move_file", file_path: "use.py", to: "lib/use.py" },
        { op: "delete_file", file_path: "old.txt" },
      ],
    });
    assert.equal(disk("shop.py"), "import os\r\n\r\n\r\ndef main():\r\n    Cart()\r\n");

    const [, anchor] = /^(\w+)\S*\|class Cart:$/m.exec(moved);
    const indent = { op: "indent", file_path: "lib/cart.py", symbol: "Cart", indent: "1" };
    await call("edit", { edits: [{ op: "insert_before", anchor, lines: "if True:" }, indent] });
    assert.equal(
      disk("lib/cart.py"),
      'if True:\r\n    class Cart:\r\n        note = """\r\n  kept\r\n"""\r\n',
    );

    const word = { old_string: "Cart", new_string: "Bag", replace_all: true, word: true };
    assert.equal(
      await call("edit", { file_path: ".", ...word }),
      "lib/cart.py: 1 replacement\nlib/use.py: 2 replacements\nshop.py: 1 replacement",
    );
    const clash = { op: "move_file", file_path: "shop.py", to: "lib/use.py" };
    assert.match(await refused("edit", clash), /E_EXISTS/);

    await call("undo_last_edit", { steps: 3 });
    assert.deepEqual(snapshot(workspace), before);
  });
});
