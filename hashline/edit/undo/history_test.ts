import assert from "node:assert/strict";
import { Buffer } from "node:buffer";
import * as fs from "node:fs";
import { basename, join } from "node:path";
import { test } from "node:test";
import { AnchorStore, localFiles, Refusal } from "../../mod.ts";
import { setUp } from "../../testing/fixture.ts";
import { seeded } from "../../testing/outside_changes.ts";
import { snapshot } from "../../testing/snapshot.ts";

const FILES = {
  "plain": "one\ntwo\nthree\n",
  "run.sh": "\uFEFF#!/bin/sh\r\necho\nlast",
  "old/image": Buffer.from([0x89, 0, 0xff, 10, 13]),
  "wide": Buffer.from("\uFEFF一\r\n😀\r\n", "utf16le"),
  // Shift-JIS, with both spellings of ≒.
  "legacy": Buffer.from([0x87, 0x90, 10, 0x81, 0xe0, 10, 0x82, 0xa0, 10]),
  "empty": "",
};
const PATHS = [...Object.keys(FILES), "link", "new", "a/b/c", "a/d", "old/x/y", "PLAIN"];
const CHANGING = ["write", "writeBytes", "link", "move", "remove", "removeFolder"];

/** A workspace whose disk fails, and whose process dies, at the operations that `faults` names. */
function faulty() {
  const fixture = setUp(FILES);
  const { root, state } = fixture;
  fs.chmodSync(join(root, "run.sh"), 0o751);
  fs.chmodSync(join(root, "old/image"), 0o600);
  fs.symlinkSync("nowhere/at/all", join(root, "link"));
  const local = localFiles(root);
  const world = { ...fixture, workspace: undefined, faults: [], isDead: false };
  let store;

  function strike(fault) {
    if (fault === "crash" && !world.isDead) {
      const filter = (path) => basename(path) !== "lock";
      fs.cpSync(state, `${state}-at-death`, { recursive: true, filter });
      world.isDead = true;
    }
    if (fault || world.isDead) throw new Error("injected");
  }
  const files = { ...local };
  for (const method of CHANGING) {
    files[method] = async (...args) => {
      const fault = world.faults.shift();
      // A folder that cannot be removed stays, by design.
      const isExempt = method === "removeFolder" && fault?.kind !== "crash";
      strike(!isExempt && fault?.when === "before" ? fault.kind : undefined);
      const outcome = await local[method](...args);
      strike(!isExempt && fault?.when === "after" ? fault.kind : undefined);
      return outcome;
    };
  }
  world.restart = async () => {
    await store?.flush();
    if (world.isDead) {
      fs.rmSync(state, { recursive: true });
      fs.renameSync(`${state}-at-death`, state);
    }
    Object.assign(world, { isDead: false, faults: [] });
    store = new AnchorStore({ directory: state });
    world.workspace = fixture.open({ store, files });
  };
  return world;
}

async function propose(workspace, root, random) {
  const present = () => Object.keys(snapshot(root)).filter((path) => PATHS.includes(path));
  const pick = (paths) => paths[random(paths.length)] ?? "plain";
  const proposals = [];
  for (let count = 1 + random(4); count > 0; count--) {
    const path = pick(present());
    // Often, a path that this batch frees.
    const freed = proposals.filter(({ kind }) => kind === "move" || kind === "remove");
    const to = freed.length && random(2)
      ? pick(freed).path
      : pick(PATHS.filter((each) => !present().includes(each)));
    const kind = random(6);
    if (kind === 0) proposals.push({ kind: "create", path: to, text: `made ${random(99)}\n` });
    if (kind === 1) proposals.push({ kind: "remove", path });
    if (kind === 2 || kind === 3) proposals.push({ kind: "move", path, to });
    const document = kind >= 3 && await workspace.open(path).catch(() => undefined);
    if (!document) continue;
    const [start, end] = [0, 0].map(() =>
      document.lines.start(1 + random(document.lines.count + 1))
    )
      .sort((a, b) => a - b);
    proposals.push({ document, splices: [{ start, end, text: `あ${random(99)}\n` }] });
  }
  return proposals;
}

test("any batches, undos and redos, with failures and crashes, can be undone to the byte", async () => {
  const met = new Set();
  for (let seed = 1; seed <= 40; seed++) {
    const random = seeded(seed);
    const world = faulty();
    const { root } = world;
    const start = snapshot(root);
    await world.restart();
    await world.workspace.read("legacy", { encoding: "shift_jis" });
    /** The disk before each step that can be undone, and after each that can be redone. */
    const [past, future] = [[], []];

    for (let turn = 0; turn < 12; turn++) {
      const before = snapshot(root);
      const action = ["undo", "redo"][random(6)] ?? "apply";
      const proposals = await propose(world.workspace, root, random);
      for (let faults = random(5) - 2; faults > 0; faults--) {
        const [kind, when] = [["error", "crash"][random(2)], ["before", "after"][random(2)]];
        world.faults[random(4)] = { kind, when };
      }
      const running = action === "apply"
        ? world.workspace.apply(proposals)
        : world.workspace.undo(undefined, { redo: action === "redo" });
      const outcome = await running.catch((error) => error);
      const after = snapshot(root);
      const place = `seed ${seed}, turn ${turn}: ${action} ${outcome.stack ?? ""}`;
      const hasCrashed = world.isDead;
      world.faults = [];

      if (hasCrashed || outcome.code === "E_PARTIAL_WRITE") {
        met.add(`${hasCrashed ? "crash" : "partial"} in ${action}`);
        await world.restart();
        const { notices } = await world.workspace.apply([]);
        const offersUndo = !hasCrashed || /Undo restores/.test(notices[0]);
        const isWhole = hasCrashed && !/as before/.test(notices[0]);
        if (!isWhole) {
          if (offersUndo) await world.workspace.undo();
          assert.deepEqual(snapshot(root), before, place);
          if (offersUndo) future.push(undefined);
          continue;
        }
      } else if (outcome instanceof Error) {
        assert(outcome instanceof Refusal || outcome.message === "injected", place);
        assert.notEqual(outcome.code, "E_UNDO_STALE", future.includes(undefined) || place);
        assert.deepEqual(after, before, place);
        met.add(outcome.code ?? "rollback");
        continue;
      } else if (action === "apply" && outcome.files.length === 0) continue;

      met.add(action);
      const expected = action === "apply" ? undefined : (action === "undo" ? past : future).pop();
      if (expected) assert.deepEqual(snapshot(root), expected, place);
      (action === "undo" ? future : past).push(before);
      if (action === "apply") future.length = 0;
    }
    if (past.length) await world.workspace.undo(undefined, { steps: 100 });
    assert.deepEqual(snapshot(root), start, `seed ${seed}`);
    await world.restart();
  }
  const wanted = ["apply", "undo", "redo", "rollback", "crash in apply", "crash in undo"];
  for (const each of [...wanted, "partial in apply", "E_OVERLAP"]) assert(met.has(each), each);
});
