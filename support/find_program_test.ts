import assert from "node:assert/strict";
import { test } from "node:test";
import { pathFolders, programCandidates } from "./find_program.ts";

test("pathFolders() leaves out relative entries", () => {
  assert.deepEqual(pathFolders({ PATH: ".::bin:/usr/bin" }, "linux"), ["/usr/bin"]);
  assert.deepEqual(pathFolders({ PATH: '"C:\\Tools";.' }, "win32"), ["C:\\Tools"]);
});

test("programCandidates() adds Windows' endings to a name that has none", () => {
  const search = { folders: ["C:\\a"], windowsEndings: [".exe", ".cmd"] };
  assert.deepEqual(programCandidates("x", search, "win32"), ["C:\\a\\x.exe", "C:\\a\\x.cmd"]);
  assert.deepEqual(programCandidates("x.CMD", search, "win32"), ["C:\\a\\x.CMD"]);
  assert.deepEqual(programCandidates("/opt/x", search, "linux"), ["/opt/x"]);
});
