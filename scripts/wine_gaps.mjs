// Preloaded into each test file under Wine. A test that fails after using something which Wine lacks
// is reported as skipped, with that reason. Any other failure stands.
import childProcess from "node:child_process";
import fs from "node:fs";
import { registerHooks, syncBuiltinESMExports } from "node:module";
import nodeTest from "node:test";

export * from "node:test";

/** What the running test has used. The tests of one file run in turn. */
let gap;

/** Notes the gap that `find` sees in the arguments of a call, if any. */
function watch(module, names, find) {
  for (const name of names) {
    const original = module[name];
    module[name] = (...args) => {
      gap ??= find(...args);
      return original(...args);
    };
  }
}

const links = () => "symbolic links";
watch(fs, ["symlinkSync"], links);
watch(fs.promises, ["symlink"], links);
watch(
  fs.promises,
  ["rename"],
  (from, to) => from.toLowerCase() === to.toLowerCase() ? "renames by case alone" : undefined,
);
// Wine 8 lacks a DLL that ripgrep needs.
watch(
  childProcess,
  ["spawn", "spawnSync", "execFileSync"],
  (program) => /(?:^|\\)(git|rg|python|sh)(?:\.exe)?$/.exec(program)?.[1],
);

syncBuiltinESMExports();
registerHooks({
  resolve: (specifier, context, next) =>
    next(specifier === "node:test" ? import.meta.url : specifier, context),
});

/** Stands in for the `test` of `node:test`. */
export function test(...args) {
  const body = args.pop();
  return nodeTest(...args, async (t) => {
    gap = undefined;
    try {
      await body(t);
    } catch (error) {
      if (!gap) throw error;
      t.skip(`Wine has no ${gap}`);
    }
  });
}
