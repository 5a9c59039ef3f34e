import { BUN, PYTEST, RUBY, SLOW_TESTS, type Task } from "./task.ts";

const BUN_ON_ZOD = `${BUN} --conditions=@zod/source`;

/** The tasks whose sessions the tools were tuned on. */
export const TUNED: readonly Task[] = [
  {
    name: "packaging-marker-text",
    kind: "bug",
    repository: "pypa/packaging",
    commit: "0a85b41e24c9b55b83f05ae696d73e8294a5b094",
    prompt:
      "Turning a parsed requirement back into text can change its meaning. `pkg; os_name == " +
      '"nt" and ((sys_platform == "linux" or sys_platform == "darwin"))` comes back with ' +
      "no parentheses at all, so the `or` now applies to everything before it. Fix that, " +
      "without adding parentheses around a whole condition.",
    runner: PYTEST,
    tests: ["tests/test_markers.py"],
  },
  {
    name: "rack-forwarded-ssl",
    kind: "bug",
    repository: "rack/rack",
    commit: "85a7ae09cc46571b1948c7a499328568d902b120",
    prompt:
      "We set `forwarded_priority` to an empty list so that no proxy header is trusted, yet " +
      "a client that sends `X-Forwarded-SSL: on` is still taken to use https. That header " +
      "should count only as one of the X-Forwarded family: make it an entry `:ssl` of the " +
      "priority list for those protocol headers, first by default.",
    runner: RUBY,
    tests: ["test/spec_request.rb"],
  },
  {
    name: "hono-policy-nonce",
    kind: "bug",
    repository: "honojs/hono",
    commit: "402eb3abe561914f41ee0f8e37f1d7f211f1ee51",
    prompt: "We send both an enforced and a report-only content security policy. As soon as one " +
      "of them uses a nonce, requests fail or the other policy comes out wrong. Each should " +
      "keep its own directives, and they should share one nonce.",
    runner: BUN,
    tests: ["src/middleware/secure-headers/index.test.ts"],
  },
  {
    name: "jinja-namespace-tuple",
    kind: "feature",
    repository: "pallets/jinja",
    commit: "ee832194cd9f55f75e5a51359b709d535efe957f",
    prompt:
      "Let a template assign several attributes of a namespace at once, as in `{% set ns.a, " +
      "ns.b = 1, 2 %}`, which is a syntax error today. Assigning an attribute of something " +
      "that is no namespace must still raise the same error.",
    runner: PYTEST,
    tests: ["tests/test_core_tags.py", "tests/test_lexnparse.py"],
  },
  {
    name: "hono-jwt-realm",
    kind: "feature",
    repository: "honojs/hono",
    commit: "30277aee0ddd96b643a4958d6102abe6e54d9a29",
    prompt:
      "When a request's JSON Web Token is missing or invalid, the 401's challenge gives the " +
      "request's URL as its realm. Add an option `realm` to both middlewares that check " +
      "such tokens, with the URL as its default. Escape double quotes in the challenge's " +
      "realm and description with a backslash.",
    runner: BUN,
    tests: ["src/middleware/jwt/index.test.ts"],
  },
  {
    name: "liquid-cumulative-limits",
    kind: "feature",
    repository: "Shopify/liquid",
    commit: "59d8d0d22db3b4865deecde0ab2683bea25a1e9f",
    prompt:
      "A template can get around the caps on its render and assign scores by spreading work " +
      "over partials, as the scores start again for each. Add readable totals that are " +
      "never reset, `cumulative_render_score` and `cumulative_assign_score`, and caps on " +
      "them, `cumulative_render_score_limit` and `cumulative_assign_score_limit`, which are " +
      "set like the present caps and are off by default. Going over one fails as the " +
      "present caps do, and so does any reset while a total is over its cap.",
    runner: RUBY,
    tests: ["test/unit/resource_limits_unit_test.rb", "test/integration/template_test.rb"],
  },
  {
    name: "rack-split-mock",
    kind: "restructuring",
    repository: "rack/rack",
    commit: "75fff851b46a2ada897eaa9dca74812592c39aa3",
    prompt: "`Rack::MockRequest` and `Rack::MockResponse` share a file. Give each its own, " +
      "`mock_request.rb` and `mock_response.rb`, with the requires that it needs, and " +
      "autoload them from there. Requiring the old file must still load both. Leave the " +
      "tests as they are.",
    runner: RUBY,
    tests: ["test/spec_mock_request.rb", "test/spec_mock_response.rb"],
    gone: [{ pattern: "class Mock", path: "lib/rack/mock.rb" }, {
      pattern: "rack/mock.$",
      path: "lib/rack.rb",
    }],
  },
  {
    name: "hono-move-exception",
    kind: "restructuring",
    repository: "honojs/hono",
    commit: "39e855f0a4a49106c7cf452406a3e8ef7503f1b2",
    prompt:
      "`HTTPException` is public API and should not live among the utilities. Move its file " +
      "to `src/http-exception.ts`, with its test beside it, update every import, and " +
      "export it from the package as `hono/http-exception`. Leave the generated `deno_dist` " +
      "alone.",
    runner: BUN,
    tests: [
      "src/http-exception.test.ts",
      "src/middleware/bearer-auth/index.test.ts",
      "src/middleware/jwt/index.test.ts",
    ],
    gone: [{ pattern: "utils/http-exception", path: "src" }, {
      pattern: "utils/http-exception",
      path: "test_lagon",
    }, { pattern: "HTTPException", path: "src/utils" }],
  },
  {
    name: "rack-rename-files",
    kind: "restructuring",
    repository: "rack/rack",
    commit: "626272b2bc6b270bbd3d2aa6aaa64722350f42be",
    prompt: "`Rack::File` serves a whole folder, so rename it to `Rack::Files`, in `rack/files`, " +
      "and use the new name throughout the library, comments included. `require " +
      '"rack/file"` must still give `Rack::File`, as an alias. Leave the tests as they are.',
    runner: RUBY,
    tests: ["test/spec_files.rb", "test/spec_static.rb"],
    gone: [
      { pattern: "class File", path: "lib/rack/file.rb" },
      { pattern: "Rack::File([^s]|$)", path: "lib/rack/directory.rb" },
      { pattern: "Rack::File([^s]|$)", path: "lib/rack/static.rb" },
      { pattern: "Rack::File([^s]|$)", path: "lib/rack/sendfile.rb" },
    ],
  },
  {
    name: "liquid-rename-registers",
    kind: "restructuring",
    repository: "Shopify/liquid",
    commit: "41c19929ad352f512cc50bb9de5b9265d771608c",
    prompt: "Rename the class `StaticRegisters` to `Registers` in the library and its tests, " +
      "along with the files that are named after it. Keep the old constant as an alias.",
    runner: RUBY,
    tests: ["test/unit/registers_unit_test.rb", "test/unit/partial_cache_unit_test.rb"],
    gone: [{
      pattern: "class StaticRegisters|StaticRegisters[.)]|liquid/static_registers",
      path: "lib",
    }, { pattern: "StaticRegisters\\.new", path: "test" }],
  },
  {
    name: "packaging-split-manylinux",
    kind: "restructuring",
    repository: "pypa/packaging",
    commit: "d650cfd74fb9e63175b73603793ccae1d984a8b5",
    prompt: "Move all that serves only manylinux tags, the detection of glibc and of ELF headers " +
      "included, into a new private module `packaging/_manylinux.py`, and drop the imports " +
      "that this leaves unused. Keep the names, except that `_manylinux_tags` becomes " +
      "`platform_tags` and `_is_manylinux_compatible` becomes `_is_compatible`. Cache " +
      "`_get_glibc_version` with `functools.lru_cache` in place of its global list. Leave " +
      "the tests as they are.",
    runner: PYTEST,
    tests: ["tests/test_manylinux.py", "tests/test_tags.py::TestManylinuxPlatform"],
    fixtures: ["tests/manylinux"],
    gone: [{
      pattern: "_ELFFileHeader|def _[a-z_]*glibc|def _manylinux_tags",
      path: "packaging/tags.py",
    }],
  },
  {
    name: "sympy-infinite-coefficient",
    kind: "navigation",
    repository: "sympy/sympy",
    commit: "f8e69e7c09becf5f7d5994eba98e35045da3f1ec",
    prompt:
      "When SymPy picks the domain of a polynomial's coefficients, it treats an infinity as " +
      "if it were a symbol: `Poly(y + x + oo, y).domain` is a polynomial ring with `oo` " +
      "among its generators. Coefficients that hold `oo`, `-oo`, `zoo` or `nan` should get " +
      "the domain `EX`. " + SLOW_TESTS,
    runner: PYTEST,
    tests: ["sympy/polys/tests/test_constructor.py"],
  },
  {
    name: "zod-absent-key",
    kind: "navigation",
    repository: "colinhacks/zod",
    commit: "69be843f4864a6c320fb02a4f58f0e700526553c",
    prompt: "In Zod 4, take an object with an optional key whose `superRefine` adds an issue and " +
      "also sets `ctx.value`. Parsing `{}` rightly succeeds, but the result holds the value " +
      "that the failed check wrote. Parsing it asynchronously gives `{}`, as it should. " +
      "Make the two agree.",
    runner: BUN_ON_ZOD,
    tests: ["packages/zod/src/v4/classic/tests/optional.test.ts"],
  },
  {
    name: "zod-loose-record",
    kind: "navigation",
    repository: "colinhacks/zod",
    commit: "4cc4053d28fe6879fa360e2780ab52226202904e",
    prompt: 'In Zod 4, `z.looseRecord(z.enum(["a", "b"]), z.string())` rejects an input that has ' +
      "a further key, though a loose record should pass such keys through unchecked, as it " +
      "does when its keys are a pattern. Fix that, and never let a `__proto__` key through.",
    runner: BUN_ON_ZOD,
    tests: ["packages/zod/src/v4/classic/tests/record.test.ts"],
  },
  {
    name: "sympy-not-invertible",
    kind: "navigation",
    repository: "sympy/sympy",
    commit: "e09d9400ae45cd84fd084a5c199c853267393bbf",
    prompt: "`nonlinsolve([2*s*c - 2*sqrt(3)*c**2 + sqrt(3)*s - 3*c, s**2 + c**2 - 1], [s, c])` " +
      "raises `NotInvertible`, though the system has four real solutions. Find the cause " +
      "and fix it there. " + SLOW_TESTS,
    runner: PYTEST,
    tests: [
      "sympy/solvers/tests/test_solveset.py::test_nonlinsolve_issue_29750",
      "sympy/polys/tests/test_groebnertools.py",
    ],
  },
];
