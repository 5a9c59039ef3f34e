import assert from "node:assert/strict";
import { test } from "node:test";
import { numbered, refused, setUp } from "../../testing/fixture.ts";

const BODY = numbered(30);

/** The three ways to put a text in place of lines 2 to 28. */
const WAYS = {
  lines: (workspace, at, text) =>
    workspace.edit("f", [{ anchor: at[2], end: at[28], lines: text }]),
  new_string: (workspace, _at, text) =>
    workspace.edit("f", [{ old_string: numbered(28).slice(7, -1), new_string: text }]),
  content: (workspace, _at, text) => workspace.write("f", text),
};

async function send(way, text, before = BODY) {
  const { workspace, anchors, get } = setUp(before);
  return { outcome: WAYS[way](workspace, await anchors(), text), get };
}

const CANNOT_BE_MEANT = [
  "x</｜DSML｜parameter>",
  "x\n</parameter>\n</invoke>\n",
  "x</arg_value>",
  "x</content>",
  "x<｜tool▁call▁end｜>",
  "x<|tool_call_end|>",
  "a\n  // ... existing code ...\nb",
  "# ... rest of the function",
  "{/* … other props unchanged … */}",
  "<!-- The rest of the file remains the same -->",
  "/* existing code here */",
  "# 其余代码保持不变",
  "// ... 省略 ...",
  "[... previous sections ...]",
];

for (const way of Object.keys(WAYS)) {
  test(`${way} is refused if it cannot be meant, unless the file holds such text`, async () => {
    for (const text of CANNOT_BE_MEANT) {
      const { outcome, get } = await send(way, text);
      await refused(outcome, "E_GARBLED");
      assert.equal(get(), BODY);
      const holding = await send(way, text, `${BODY}${text}\n`);
      assert.deepEqual((await holding.outcome).notices, [], text);
    }
  });

  test(`${way} gets a warning if it merely looks wrong`, async () => {
    for (const text of ['["a", "b"]', "def f():\\n  print('it')\\n  pass", "Don't\\n\\nstop"]) {
      const { outcome, get } = await send(way, text);
      assert.match((await outcome).notices.join(), /written as one line/, text);
      assert(get().includes(text));
    }
  });

  test(`${way} passes in silence if it only resembles a slip`, async () => {
    const texts = [
      "<parameter>\n  x\n</parameter>",
      "<|tool_call_begin|>x<|tool_call_end|>",
      "print(\"a\\nb\\n\", f'\\n\\n')",
      "...",
      "f({\n  ...rest,\n  ...existing\n})",
      "// Keep the existing file unchanged if the hash is equal",
      "// Wait...",
      '  ["a", "b"]',
    ];
    for (const text of texts) {
      assert.deepEqual((await (await send(way, text)).outcome).notices, [], text);
    }
  });
}

test("edit() lets one item close the tag that another opens", async () => {
  const { workspace, anchors, get } = setUp("a\n");
  const [, anchor] = await anchors();
  await workspace.edit("f", [
    { op: "insert_before", anchor, lines: "<content>" },
    { op: "insert_after", anchor, lines: "</content>" },
  ]);
  assert.equal(get(), "<content>\na\n</content>\n");
});

test("edit() only warns of a placeholder that loses nothing", async () => {
  const { workspace, anchors } = setUp("a\n");
  const { notices } = await workspace.edit("f", [`<${(await anchors())[1]}+>// ... existing code`]);
  assert.match(notices[0], /written as it is/);
});

test("edit() warns of new lines that repeat their neighbours", async () => {
  for (
    const [edit, warning] of [
      [
        (at) => ({ anchor: at[3], lines: "a\nb\nC" }),
        "Lines 3-4 are now a copy of the lines above.",
      ],
      [(at) => ({ anchor: at[3], lines: "C\n}" }), "Line 5 is now a copy of the line above."],
      [
        (at) => ({ op: "insert_before", anchor: at[2], lines: "x\nb" }),
        "Line 4 is now a copy of the line above.",
      ],
      [() => ({ old_string: "c", new_string: "b\nC" }), "Line 3 is now a copy of the line above."],
      [(at) => ({ anchor: at[3], lines: "C\n  }" }), undefined],
      [(at) => ({ anchor: at[2], end: at[3], lines: "b\nC" }), undefined],
    ]
  ) {
    const { workspace, anchors } = setUp("a\nb\nc\n}\n");
    assert.equal((await workspace.edit("f", [edit(await anchors())])).notices[0], warning);
  }
});

test("edit() refuses a string item with a second marker", async () => {
  const { workspace, anchors, get } = setUp(numbered(4));
  const [, one, two, three, four] = await anchors();
  for (
    const item of [
      `<${one}>a\n<${four}>d`,
      `<${one}>a\n<${three}-${four}>d`,
      `<${four}>a\n<${one}+>d`,
      `<${two}>b</${two}>`,
      `<${two}:2>b\n</${two}:2>`,
      `<${one}-${two}>b</${one}-${two}>`,
      `<${one}>-<${three}>x`,
      `<${one}:1>..<${three}:3>x`,
      `<${one}><${three}>x`,
      `<${one}>-${three}>x`,
      { anchor: two, lines: `<${two}>b` },
    ]
  ) {
    await refused(workspace.edit("f", [item]), "E_PASTED_ROWS");
  }
  await workspace.edit("f", [`<${one}><${three}>x</${three}>`, {
    anchor: two,
    lines: `<${four}>`,
  }]);
  assert.equal(get(), `<${three}>x</${three}>\n<${four}>\nline 3\nline 4\n`);
});

test("edit() takes no HTML tag for a short anchor, unless it has its line", async () => {
  const { workspace, anchors, get } = setUp(numbered(1600), { settings: { anchors: "short" } });
  const line = (await anchors()).indexOf("hr");
  for (const item of ["<hr>two</hr>", "<hr>", "<li>a", "<TD>a"]) {
    await refused(workspace.edit("f", [item]), "E_BAD_REQUEST");
  }
  await workspace.edit("f", [`<hr:${line}>two`]);
  assert.equal(get(), numbered(1600).replace(`line ${line}\n`, "two\n"));
});
