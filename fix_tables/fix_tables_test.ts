import assert from "node:assert/strict";
import { test } from "node:test";
import { fixTables } from "./mod.ts";
import cases from "./testdata/cases.json" with { type: "json" };

const RAGGED = ["|a|b|", "|-|-|", "|1|2|"];
const ALIGNED = ["| a   | b   |", "| --- | --- |", "| 1   | 2   |"];

/** Checks a document in which `+` marks a table to align and `=` one to leave alone. */
function assertTables(template: string) {
  const fill = (marked: string[]) =>
    template.replace(
      /^(.*)<([+=])>$/gm,
      (_, prefix, mark) => (mark === "+" ? marked : RAGGED).map((row) => prefix + row).join("\n"),
    );
  for (const ending of ["\n", "\r\n", "\r"]) {
    const [input, expected] = [RAGGED, ALIGNED].map((rows) => fill(rows).replaceAll("\n", ending));
    assert.equal(fixTables(input).text, expected);
  }
}

for (const { name, input, expected, options } of cases) {
  test(`fixTables(): ${name}`, () => {
    assert.equal(fixTables(input, options).text, expected);
    assert.equal(fixTables(expected, options).changedLines, 0);
  });
}

test("fixTables() counts lines, whatever their endings", () => {
  const count = (text: string) => {
    const { changedLines, totalLines } = fixTables(text);
    return [changedLines, totalLines];
  };
  assert.deepEqual(count(""), [0, 0]);
  assert.deepEqual(count("a\r\nb\rc\n\n"), [0, 4]);
  assert.deepEqual(count(`# T\n\n${ALIGNED.join("\n")}\n|3|4|`), [1, 6]);
});

test("fixTables() lists rows with surplus cells, but not template lines or ignored tables", () => {
  const table = "|a|b|\n|-|-|\n|`x|y`|z|\n{{ a | b | c }}\n";
  const { surplusRows } = fixTables(`---\n---\n${table}\n<!-- dprint-ignore -->\n${table}`);
  assert.deepEqual(surplusRows, [{ line: 5, cells: 3, columns: 2 }]);
});

test("fixTables() refuses a maxCol that is not an integer of at least 3", () => {
  for (const maxCol of [2, 0, -5, 3.5, NaN, Infinity]) {
    assert.throws(() => fixTables("", { maxCol }), new RegExp(`RangeError.*maxCol ${maxCol}:`));
  }
});

test("fixTables() counts only a paragraph's first delimiter row", () => {
  assertTables("a|b|c\n-|-\n<=>\n\n<+>");
});

test("fixTables() takes an underline below link definitions for text", () => {
  // The paragraph goes on, so the tag cannot start an HTML block and hide the table.
  assertTables("[a]: <b c>\n  'title'\n[d]:\n/e(f)\n===\n<span>\n<+>");
  assertTables("[a]: b c\n===\n<span>\n<=>");
});

test("fixTables() leaves a table whose header is unsafe to rewrite", () => {
  for (const text of ["a\n|-|\n|b|", "a\\|b\n|-|", "- [x] a|b\n  -|-", "x\n    |a|b|\n|-|-|"]) {
    assert.equal(fixTables(text).text, text);
  }
});

test("fixTables() gives rows the delimiter row's prefix under a marker or a label", () => {
  assert.equal(
    fixTables("> 1. |a|\n>     |-|\n>    |b").text,
    "> 1. | a   |\n>     | --- |\n>     | b   |",
  );
  assert.equal(fixTables("[^n]: |a|\n    |-|").text, "[^n]: | a   |\n    | --- |");
});

test("fixTables() ends containers at blank lines as GitHub does", () => {
  assertTables("[^n]: x\n\n    <+>");
  assertTables("[^n]: x\n \n    <=>");
  assertTables("-\n\n    <=>");
  assertTables("- [a]: b\n\n\n    <=>");
  assertTables("> - x\n>\n>     <+>\n\n>     <=>");
});

test("fixTables() leaves front matter alone only if it is first and closed", () => {
  assertTables("\ufeff--- \n\n<=>\n...\n<+>");
  assertTables("+++\n\n<=>\n+++\n<+>");
  assertTables("---\n```\n---\n<+>");
  assertTables("---\n\n<+>");
  assertTables("+++\n\n<+>\n\n---");
  assertTables("\n---\n\n<+>\n\n---");
});

test("fixTables() leaves math alone only if it is closed", () => {
  assertTables("$$\n\n<=>\n\n$$\n\n<+>\n\n$$\nx\n$$\n<+>");
  assertTables("> $$\n> <=>\n> $$\n\n<+>");
  assertTables("$$\n\n<+>");
  assertTables("$$ x $$\n\n<+>\n\n$$");
});

test("fixTables() obeys other formatters' ignore comments", () => {
  for (const name of ["prettier", "deno-fmt", "dprint", "markdown-table-prettify"]) {
    assertTables(`<!-- ${name}-ignore -->\n\n<=>\n\n<+>\n\n<!--${name}-ignore-start-->\n<=>`);
  }
  assertTables("<!-- prettier-ignore -->\n# Heading\n<+>");
  assertTables("<!-- other-ignore -->\n<+>");
  assertTables("```\n<!-- prettier-ignore-start -->\n```\n<+>");
  assertTables("<!-- dprint-ignore-start -->\n<!-- prettier-ignore-end -->\n<=>");
  assertTables("<!-- dprint-ignore-start -->\n</div>\n<!-- dprint-ignore-end -->\n\n<+>");
});

test("fixTables() repairs nothing but a paragraph of rows", () => {
  const broken = "|a|b|\n|-|\n";
  assert.equal(fixTables(`${broken}# x`).text, "| a   | b   |\n| --- | --- |\n# x");
  for (
    const text of [
      `${broken}---`,
      `${broken}|`,
      `${broken}    |x|`,
      `x\n${broken}`,
      `<!-- prettier-ignore -->\n${broken}`,
      "> |a|b|\n> |-|\n|x|",
      "|a|b|\n-|",
      "|[[a|b]]|\n|-|",
      "|{{ a|b }}|\n|-|",
      "|\n|-|",
    ]
  ) assert.equal(fixTables(text).text, text);
});

test("fixTables() knows which blocks are open after prose that it passes over", () => {
  const prose = "# Title\n\ntext\n\n";
  for (const opener of ["```", "~~~", "<!--", "<?", "<!A", "<![CDATA[", "<PRE>", "<script>"]) {
    assertTables(`${prose}${opener}\n\n${prose}<=>`);
  }
  assertTables(`${prose}$$\n\n${prose}<=>\n\n$$`);
  assertTables(`${prose}- item\n\n  text\n\n    <+>`);
  assertTables(`> - # Item\n${prose}>     <=>`);
  assertTables(`<!-- prettier-ignore -->\n${prose}<+>`);
  assertTables(`${prose}- \`\`\`\n${prose}<+>`);
});

test("fixTables() aligns a table with too many cells to hold, and those after it", () => {
  const fill = ([header, delimiter, row]: string[]) =>
    `${header}\r\n${delimiter}\n${`${row}\r`.repeat(270_000)}\r${header}\n${delimiter}`;
  assert.ok(fixTables(fill(RAGGED)).text === fill(ALIGNED));
});

test("fixTables() keeps long runs of spaces within a cell, and replaces those around it", () => {
  const gap = " ".repeat(9);
  const { text } = fixTables(`|${gap}a${gap}b${gap}\t${gap}|${gap}|${gap}\n|-|-|\n|${gap}|c${gap}`);
  assert.equal(text, `| a${gap}b |     |\n| ----------- | --- |\n|  ${gap}  | c   |`);
  assert.equal(fixTables(text).changedLines, 0);
});

test("fixTables() finds tables at any depth", () => {
  assertTables(`${"> ".repeat(20_000)}<+>`);
  assertTables(`${"- ".repeat(20_000)}x${"\n".repeat(20_000)}${"  ".repeat(20_000)}<+>`);
});

test("fixTables() returns a result that spans many chunks whole", () => {
  const { text, changedLines } = fixTables(`|a|\n|-|\n${"|🚀|\n".repeat(50_000)}end`);
  assert.equal(text, `| a   |\n| --- |\n${"| 🚀  |\n".repeat(50_000)}end`);
  assert.equal(changedLines, 50_002);
});

test("fixTables() refuses a table whose empty cells would dwarf the document", () => {
  const text = `x\n\n${"|a".repeat(20_000)}\n${"|-".repeat(20_000)}\n${"|b\n".repeat(20_000)}`;
  assert.throws(() => fixTables(text), { code: "E_TOO_LARGE", message: /at line 3 / });
});

test("fixTables() never changes a template tag, nor a pipe in code, math or quotes", () => {
  const head = "| a   | b   | c   | d   |\n| --- | --- | --- | --- |\n";
  for (
    const rows of [
      '{% assign t = people\n | sort: "name" %}',
      '| {{ s | replace: "|", "/" }} |',
      '|{{ "}}" |upcase }}|',
      "|x|{{< note\ntext=a|b\n|c| >}}|",
      "{# don't\n|x|y|\n#}",
      "|<%= a||b %>|",
      "|<?php echo $a|$b ?>|",
      "|x|y|{% endfor %}",
      "|{a||b}|",
      "|`a|b`|",
      "|$|x|$|",
      '|<a title="a|b">x</a>|',
      "|'|'|",
      "|[[page|label]]|",
    ]
  ) {
    const { text, surplusRows } = fixTables(`${head}${rows}\n|1|\n`);
    assert.equal(text, `${head}${rows}\n| 1   |     |     |     |\n`);
    assert.deepEqual(surplusRows, []);
  }
  assertTables('{% include note.html text="\n\n<=>\n\n" %}\n\n<+>');
});

test("fixTables() aligns rows that only look like tags, math or quotes", () => {
  for (const row of ["|$5|$6|", "|it's|Bo's|", '|5"|6"|', "|{{ a }}|`b`|", "|`a\\|b`|{{|"]) {
    assert.match(fixTables(`|a|b|\n|-|-|\n${row}`).text, /\n\| \S.* \| \S.* \|$/, row);
  }
  assertTables("`{{` opens\n\n<+>\n\n`}}` closes {#id}\n\n<+>\n\n{# note #}");
  assertTables("```\n{{\n```\n\n<+>\n\n}}");
  assertTables("{% if a %}\n\n<+>\n\n{% endif %}");
});

test("fixTables() leaves a header that may hide a pipe", () => {
  for (const cell of ["$|x|$", "$ |x| $", "\\(|x|\\)", "P(A|B)", "<code>a|b</code>", '"a|b"']) {
    const text = `| ${cell} | Note |\n|-|-|\n|1|2|\n`;
    assert.equal(fixTables(text).text, text);
  }
  assert.equal(fixTables("|Fee ($)|b|\n|-|").text, "| Fee ($) | b   |\n| ------- | --- |");
});

test("fixTables() aligns only the tables that `only` names", () => {
  const [ragged, aligned] = [RAGGED, ALIGNED].map((rows) => rows.join("\n"));
  assert.equal(fixTables(`${ragged}\n\n${ragged}`, { only: [5] }).text, `${ragged}\n\n${aligned}`);
});
