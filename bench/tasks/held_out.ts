import { BUN, PYTEST, RUBY, SLOW_TESTS, type Task } from "./task.ts";

/** The tasks kept for the final figures. Move one to `TUNED` once its sessions change a tool. */
export const HELD_OUT: readonly Task[] = [
  {
    name: "tomlkit-captured-key",
    kind: "bug",
    repository: "python-poetry/tomlkit",
    commit: "495a42ecc9119eaaeb895def0fd025a71cd1cf60",
    prompt: 'After `doc = parse("a.b = 1\\n")`, `doc["a"]["c"] = {}` and `doc["z"] = 2`, the ' +
      "document is written with `z` under the header `[a.c]`, so it reads back as `a.c.z`. " +
      "The new key should go before the dotted one, as it goes before an ordinary table: " +
      '`"z = 2\\n\\na.b = 1\\n\\n[a.c]\\n"`. Where a dotted key writes no header at any ' +
      "depth, new keys should still follow it.",
    runner: PYTEST,
    tests: ["tests/test_toml_document.py"],
  },
  {
    name: "rake-lost-options",
    kind: "bug",
    repository: "ruby/rake",
    commit: "5886caa127339046cedef67713ef990a7eb7710c",
    prompt: "Our CI sets `TESTOPTS=--ci-reporter`, but with `rake -v test` or `t.verbose = true` " +
      "the tests get only `-v`. Turning on verbosity should leave the environment alone. In " +
      "both cases, add `-v` after the test options that are there, unless it is among them. " +
      "Let `option_list` take a keyword `verbose:` for that, with the task's own setting as " +
      "its default.",
    runner: RUBY,
    tests: ["test/test_rake_test_task.rb", "test/test_rake_file_utils.rb"],
    gone: [{ pattern: "TESTOPTS.\\] *=[^=~]", path: "lib/rake/file_utils_ext.rb" }],
  },
  {
    name: "yaml-trailing-comma",
    kind: "feature",
    repository: "eemeli/yaml",
    commit: "79af840c9de2db51ce70976646b71e6865177252",
    prompt: "Add an output option `trailingComma`, off by default. With it, a flow map or flow " +
      "sequence that is written over several lines, for whatever reason, gets a comma after " +
      "its last entry, before any comment. One that fits on a line stays as it is, and the " +
      "comma does not count towards whether it fits.",
    runner: BUN,
    tests: ["./tests/doc/stringify.ts"],
  },
  {
    name: "rack-unlimited-query",
    kind: "feature",
    repository: "rack/rack",
    commit: "8bf4eb078498edc9105fb04add80d89c5340e60b",
    prompt: "We need to switch off the caps on a query's size in bytes and on its number of " +
      "parameters. Let `nil` for `bytesize_limit` or `params_limit` mean no limit, and " +
      "likewise a negative number in their environment variables. With no limit on the size, " +
      "a posted form's body should be read whole, in one read without a length.",
    runner: RUBY,
    tests: ["test/spec_query_parser.rb", "test/spec_request.rb"],
  },
  {
    name: "sympy-extract-helpers",
    kind: "restructuring",
    repository: "sympy/sympy",
    commit: "a3d3d023775ea92bbaae6076dfb97c3ff900d2e7",
    prompt: "I am about to write Zippel's GCD algorithm, which shares helpers with the modular " +
      "one. Move `_trivial_gcd`, `_gf_gcd`, `_primitive`, `_deg`, `_LC` and " +
      "`_chinese_remainder_reconstruction_multivariate` to a new module " +
      "`sympy/polys/zippel.py`, with the imports in their doctests updated and no import left " +
      "unused. Also let `_trivial_gcd` answer for two constants, with their GCD and both " +
      "cofactors as elements of the ring. Leave the tests as they are. " + SLOW_TESTS,
    runner: PYTEST,
    // The commit also changes what `_primitive` returns, which the prompt does not ask for.
    tests: [
      ...["gf_gcd", "trivial_gcd", "LC", "deg", "chinese_remainder_reconstruction_multivariate"]
        .map((name) => `sympy/polys/tests/test_zippel.py::test_${name}`),
      "sympy/polys/tests/test_modulargcd.py",
    ],
    gone: [{
      pattern: "^def _(trivial_gcd|gf_gcd|primitive|deg|LC|chinese_[a-z_]*multivariate)\\(",
      path: "sympy/polys/modulargcd.py",
    }, { pattern: "modulargcd import", path: "sympy/polys/zippel.py" }],
  },
  {
    name: "rexml-instance-state",
    kind: "restructuring",
    repository: "ruby/rexml",
    commit: "7d9e7c2e08d81b688ab6a9d0d1b329b619d1ca55",
    prompt: "XPath queries in different threads disturb each other, because `REXML::Functions` " +
      "keeps its context, variables and namespaces globally. Turn the module into a class " +
      "`FunctionsClass`, with instance methods and that state in each instance, and have every " +
      "evaluator behind `XPath.match` use an instance of its own. Keep `REXML::Functions` as a " +
      "shared instance, for `QuickPath` and outside callers. Leave the tests as they are.",
    runner: `${RUBY} -rhelper`,
    tests: [
      "test/functions/test_base.rb",
      "test/functions/test_number.rb",
      "test/xpath/test_base.rb",
      "test/xpath/test_compare.rb",
    ],
    gone: [
      { pattern: "^[^#]*(module Functions$|@@(context|variables|namespace_context))", path: "lib" },
      { pattern: "^[^#]*Functions(::|\\.)", path: "lib/rexml/xpath_parser.rb" },
    ],
  },
  {
    name: "networkx-missed-match",
    kind: "navigation",
    repository: "networkx/networkx",
    commit: "139259c6c5479b35ddde9318203ae715b25a3192",
    prompt: "Searching the graph `nx.Graph([(0, 1)])` for a subgraph of one node with ISMAGS " +
      "finds two matches, but none once I pass `edge_match=lambda a, b: True`. Matches also go " +
      "missing with `node_match` when the graph has a colour that the subgraph lacks. Find the " +
      "cause and fix it. " + SLOW_TESTS,
    runner: PYTEST,
    tests: ["networkx/algorithms/isomorphism/tests/test_ismags.py::TestSubgraphIsomorphism"],
  },
  {
    name: "hono-async-title",
    kind: "navigation",
    repository: "honojs/hono",
    commit: "765d13b00913a2b857f4f78065996a9c86aa4eff",
    prompt: "When I render a page on the server and its `<title>` holds an async component, the " +
      "HTML has `[object Promise]` where the title was. It should come out as any other " +
      "title does: in the head if the page has one, and in its place if not.",
    runner: BUN,
    tests: ["src/jsx/intrinsic-element/components.test.tsx"],
  },
];
