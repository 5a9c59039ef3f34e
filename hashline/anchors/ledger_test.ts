import assert from "node:assert/strict";
import { renameSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { AnchorStore } from "../mod.ts";
import { refused, setUp, text } from "../testing/fixture.ts";
import { Content } from "../text/content.ts";
import { pathOfAnchor } from "./resolve.ts";

function setUpLedgers(files, scheme) {
  const store = new AnchorStore();
  const fixture = setUp(files, { store, settings: { anchors: scheme } });
  return { ...fixture, transact: (work) => store.transact({ id: "main" }, work) };
}

/** Moves lines 2 and 3 of `f`, which is `a b c d`, to between the two lines of `g`. */
async function moveLines({ transact, root, put }) {
  const [f, g] = [text("a / d"), text("x / b / c / y")];
  await transact((transaction) => {
    const [from, to] = ["f", "g"].map((name) => transaction.storedLedger(join(root, name)));
    const moved = from.lift([[2, 2, 2]]);
    from.advance([[1, 1, 1], [4, 2, 1]], Content.of(f), "main");
    to.advance([[1, 1, 1], [2, 4, 1]], Content.of(g), "main");
    to.place(moved, "main");
  });
  put(f, "f");
  put(g, "g");
}

test("place() takes lines' anchors to another file, shown only as far as they were", async () => {
  const fixture = setUpLedgers({ f: text("a / b / c / d"), g: text("x / y") }, "distinct");
  const { workspace, anchors, open, get } = fixture;
  const other = open({ agent: { id: "other" } });
  const [inF, inG] = [await anchors("f", other), await anchors("g")];
  await workspace.read("f", { limit: 2 });
  await moveLines(fixture);

  assert.match(
    (await refused(workspace.edit("f", [`<${inF[2]}>B`]), "E_BAD_ANCHOR")).message,
    /to g/,
  );
  await refused(workspace.edit("g", [`<${inG[1]}-${inG[2]}>X`]), "E_RANGE_UNSERVED");
  assert.deepEqual((await workspace.edit("g", [`<${inF[2]}:2>B`])).notices, []);
  await other.edit("g", [`<${inF[3]}>C`]);
  assert.equal(get("g"), text("x / B / C / y"));
});

test("place() leaves short anchors behind, but the lines count as shown", async () => {
  const fixture = setUpLedgers({ f: text("a / b / c / d"), g: text("x / y") }, "short");
  const { workspace, anchors, get } = fixture;
  const [inF, inG] = [await anchors("f"), await anchors("g")];
  await moveLines(fixture);
  await refused(workspace.edit("f", [`<${inF[2]}>B`]), "E_STALE");
  await workspace.edit("g", [`<${inG[1]}-${inG[2]}>X`]);
  assert.equal(get("g"), "X\n");
});

for (const scheme of ["distinct", "short"]) {
  test(`moveLedger() takes ${scheme} anchors along, and follows a later change`, async () => {
    const { workspace, anchors, transact, root, put, get } = setUpLedgers(text("a / b"), scheme);
    const at = await anchors();
    const to = { path: join(root, "g"), displayPath: "g" };
    renameSync(join(root, "f"), to.path);
    await transact((transaction) => transaction.moveLedger(join(root, "f"), to));
    put(text("top / a / b"), "g");
    put(text("a / b"), "f");
    await refused(
      workspace.edit("f", [`<${at[2]}>B`]),
      scheme === "short" ? "E_STALE" : "E_BAD_ANCHOR",
    );
    await workspace.edit("g", [`<${at[2]}>B`]);
    assert.equal(get("g"), text("top / a / B"));
  });
}

test("pathOfAnchor() finds the file of a live, retired or mistyped anchor, however long ago", async () => {
  const names = Array.from({ length: 250 }, (_, index) => `f${index}`);
  const files = Object.fromEntries(names.map((name) => [name, text("a / b")]));
  const { workspace, anchors, transact, root } = setUpLedgers(files, "distinct");
  const at = await anchors("f0");
  await workspace.edit("f0", [{ op: "delete", anchor: at[1] }]);
  for (const name of names.slice(1)) await anchors(name);
  await transact((transaction) => {
    for (const anchor of [at[1], at[2], `${at[2]}7`]) {
      assert.equal(pathOfAnchor(transaction, anchor), join(root, "f0"));
    }
    assert.throws(() => pathOfAnchor(transaction, "zoom"), { code: "E_BAD_ANCHOR" });
  });
});
