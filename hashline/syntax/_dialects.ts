/**
 * What it takes to parse a fragment of each language. A pattern is seldom a whole program: Go
 * reads `fmt.Println(x)` at the top of a file as a conversion, and C reads `free(p)` as a type.
 *
 * @module
 */

/** Code to put around a pattern. */
export interface Context {
  /** The surrounding code, with `…` where the pattern goes. */
  readonly code: string;
  /** Patterns to try here even though an earlier context accepted them. */
  readonly also?: RegExp;
  /** If given, no other patterns are tried here. */
  readonly only?: RegExp;
}

/** How patterns are parsed in one language. */
export interface Dialect {
  /** Tried in order. */
  readonly contexts: readonly Context[];
  /** Stand-ins for a metavariable where a plain name cannot go, with `…` for the name. */
  readonly spellings: readonly string[];
  /** A second reading for each metavariable that follows `after`. */
  readonly variant?: { readonly after: RegExp; readonly spelling: string };
}

/** `class $A`, `if ($A)`: whole as far as it goes, but without its body. */
const HEADER = /[\w$)\]>]$/;
/** A header that starts with a keyword, which a grammar may also take for a name. */
const KEYWORD_HEADER =
  /^(\w+\s+)*(class|interface|struct|enum|function|if|for|foreach|while|switch)\b/;
/** `int $X`, `private static $T $N`: starts with two words, the first no statement keyword. */
const DECLARATION =
  /^(?!(return|throw|new|delete|await|else)\b)[\w$:.<>,[\]?]+(?! [*&] )[\s*&]+[\w$~@]/;
const GENERIC_TYPE = /^[\w$.:]+<.*>$|\[\]$/s;
const MEMBER = /^(static|private|protected|public|readonly|async|get|set|\$\$\$\w*)\s+[\w$#]/;
const KEYED = /^[\w$"'-]+\??\s*:(?!:)/;
const HEADLESS_DECLARATION = new RegExp(`(?=${DECLARATION.source})[^=]*\\)$`);

const CLAUSES: readonly Context[] = [
  { code: "try {} …", only: /^(catch|finally)\b/ },
  { code: "if (_) {} …", only: /^else\b/ },
  { code: "switch (_) {\n…\n}", only: /^(case|default)\b/ },
];

function inside(outer: string, contexts: readonly Context[]): Context[] {
  return contexts.map((context) => ({ ...context, code: outer.replace("…", context.code) }));
}

const SCRIPT: Dialect = {
  contexts: [
    ...CLAUSES,
    { code: "…" },
    { code: "_ = {\n…\n}", also: KEYED, only: /^[^(]*:|^\.\.\./ },
    { code: "class _ {\n…\n}", also: MEMBER },
    { code: "… {}", only: HEADER, also: KEYWORD_HEADER },
    { code: "…\nclass _ {}", only: /^@/ },
    { code: "class _ {\n… {}\n}", only: HEADER, also: MEMBER },
    { code: "interface _ {\n…\n}", also: KEYED },
    { code: "function _(…) {}", only: KEYED, also: KEYED },
    { code: "let _: …", also: GENERIC_TYPE },
    { code: "<_>…</_>", only: /^\{/, also: /^\{\S/ },
    { code: "<_ … />", also: /^[\w-]+=[{"'$]/ },
  ],
  spellings: ['"…"', "{…}"],
};

const C: Dialect = {
  contexts: [
    // As a statement, `a * b` declares a pointer.
    { code: "int _ = (…);", only: /^[\w$]+ [*&] [^=;]*$/ },
    ...inside("void _() {\n…\n}", [...CLAUSES, { code: "…\n;" }]),
    { code: "…", also: new RegExp(`${DECLARATION.source}|^[A-Z_]+\\(.*\\)\\s*\\{`) },
    { code: "int _ = (…);", also: /^[\w$]+\s*[*&<]/ },
    { code: "struct _ {\n…\n;};", also: DECLARATION },
    { code: "… {}", only: HEADER, also: HEADLESS_DECLARATION },
    { code: "void _() {\n… {}\n}", only: HEADER, also: KEYWORD_HEADER },
    { code: "… _;", also: GENERIC_TYPE },
    { code: "int _ = {…};" },
  ],
  spellings: ["int …", '"…"'],
  variant: { after: /\bsizeof\s*\(\s*$/, spelling: "struct …" },
};

const JAVA_LIKE: Dialect = {
  contexts: [
    ...inside("class z { void z() {\n…\n} }", [...CLAUSES, { code: "…\n;" }]),
    { code: "class z {\n…\n}", also: new RegExp(`${DECLARATION.source}|^@.*;$`, "s") },
    { code: "class z {\n…;\n}", also: DECLARATION },
    { code: "…" },
    { code: "…;" },
    { code: "class z { int z = …; }", also: /^(typeof|sizeof|default|checked)\b/ },
    { code: "class z { z() {\n…\n;} }", only: /^(this|super)\s*\(/ },
    { code: "class z {\n… {}\n}", only: HEADER, also: HEADLESS_DECLARATION },
    { code: "class z { void z() {\n… {}\n} }", only: HEADER, also: KEYWORD_HEADER },
    { code: "… {}", only: HEADER, also: KEYWORD_HEADER },
    { code: "class z {\n…\nvoid z() {} }", only: /^[@[]/, also: /^\[/ },
    { code: "class z { … z; }", also: GENERIC_TYPE },
  ],
  spellings: ["int …"],
};

const DIALECTS = new Map(Object.entries<Dialect>({
  typescript: SCRIPT,
  tsx: SCRIPT,
  javascript: SCRIPT,
  c: C,
  cpp: C,
  java: {
    ...JAVA_LIKE,
    // In a method, the grammar would take these keywords for the names of types.
    contexts: [{ code: "…\n;", only: /^(import|package)\b/ }, ...JAVA_LIKE.contexts],
  },
  csharp: {
    ...JAVA_LIKE,
    contexts: [{ code: "…\n;", only: /^(using\s+[^(]|namespace\b)/ }, ...JAVA_LIKE.contexts],
  },
  python: {
    contexts: [
      { code: "try:\n  pass\n…", only: /^(except|finally)\b/ },
      { code: "if _:\n  pass\n…", only: /^(elif|else)\b/ },
      { code: "…" },
      { code: "_(…)", also: /^[\w$]+=[^\s=]/ },
      { code: "{…}", also: /^["'].*:/ },
      { code: "…\ndef _(): pass", only: /^@/ },
      { code: "…: pass", only: HEADER },
      { code: "…(): pass", only: HEADER },
      { code: "try:\n  pass\n…: pass", only: /^except\b/ },
      { code: "match _:\n …", only: /^case\b/ },
    ],
    spellings: ["…: _"],
  },
  go: {
    contexts: [
      { code: "…", only: /^(func\s+[\w$]|func\s*\(.*?\)\s*[\w$]+\(|import\b|package\b)/ },
      { code: "func _() { switch {\n…\n} }", only: /^(case|default)\b/ },
      { code: "func _() { select {\n…\n} }", only: /^case\b/, also: /<-/ },
      { code: "func _() {\n…\n}" },
      { code: "var _ = _{…}", also: KEYED },
      { code: "var _ …", also: /^(\*|\[|map\[|chan\b|\w+\.[A-Z]\w*$)/ },
      { code: "func _() {\n… {}\n}", only: HEADER },
      { code: "type T struct {\n…\n}" },
      { code: "type T interface {\n…\n}" },
    ],
    spellings: ["… _", '"…"', "…()"],
  },
  rust: {
    contexts: [
      { code: "fn _f() {\n…\n;}" },
      { code: "… {}", only: HEADER, also: /\bfn\s[^{]*$|^(pub\S*\s+)?(struct|mod|impl)\b[^{]*$/ },
      { code: "…() {}", only: /\bfn\s+[\w$]+$/ },
      { code: "fn _f() { match _x {\n…\n} }" },
      { code: "struct S {\n…\n}" },
      { code: "type T = …;", also: new RegExp(`${GENERIC_TYPE.source}|^&`, "s") },
    ],
    spellings: ["…: T", "… => 0,"],
  },
  ruby: {
    contexts: [
      { code: "begin\n…\nend", only: /^(rescue|ensure)\b/ },
      { code: "case _\n…\nend", only: /^when\b/ },
      { code: "…" },
      { code: "…\nend", only: HEADER },
      { code: "_(…)", also: /^\S+\s*=>/ },
    ],
    spellings: ["X…", "…: 0"],
    variant: { after: /::$/, spelling: "X…" },
  },
  php: {
    contexts: [
      ...inside("<?php\n…", [...CLAUSES, { code: "…\n;" }]),
      ...inside("<?php\nclass _ {\n…\n}", [
        { code: "…" },
        { code: "… {}", only: HEADER },
        { code: "…;", also: /\bfunction\b/ },
      ]),
      { code: "<?php\n… {}", only: HEADER, also: KEYWORD_HEADER },
      { code: "<?php\n[…];" },
      { code: "<?php\n…\nclass _ {}", only: /^#\[/ },
    ],
    spellings: ["$…", "X $…"],
  },
  bash: {
    contexts: [{ code: "…" }, { code: "[[ … ]]", only: /^-[a-z]\s/, also: /^-/ }, {
      code: "case _ in\n…\nesac",
    }],
    spellings: [],
  },
  css: {
    contexts: [
      { code: "_ {\n…\n}", only: /^[\w$-]+\s*:(\s|[^{]*;$)[^{]*$/ },
      { code: "…" },
      { code: "…;", only: /^@/ },
      { code: "_ { _: …; }", only: /^[\w$-]+\(|^#[\da-f]+$|^\d/i },
      { code: "_ {\n…\n}", only: /^[\w$-]+:/ },
      { code: "… {}", also: /^[#\w$-]/ },
    ],
    spellings: ["…:_;", "…{}", '"…"'],
  },
  json: { contexts: [{ code: "…" }, { code: "{…}" }], spellings: ['"…"', '"…":0'] },
}));

const PLAIN: Dialect = {
  contexts: [{ code: "…" }, { code: "…;" }],
  spellings: ['"…"', "X…"],
};

/** The dialect of the language called `name`; a plain one for an added grammar. */
export function dialectOf(name: string): Dialect {
  return DIALECTS.get(name) ?? PLAIN;
}
