import type { Declaration } from "../../hooks.ts";

/** Lines that open a block in which `#` starts no heading, with the lines that close it. */
function closerOf(line: string): RegExp | undefined {
  const fence = /^(\s*(?:(?:[-+*]|\d+[.)])\s+)?)(`{3,}(?=[^`]*$)|~{3,})/.exec(line);
  if (fence) return new RegExp(`^\\s{0,${fence[1].length + 3}}${fence[2]}+\\s*$`);
  if (/^ {0,3}<!--(?!.*-->)/.test(line)) return /-->/;
  const tag = /^ {0,3}<(pre|script|style|textarea)\b(?!.*<\/\1>)/i.exec(line)?.[1];
  return tag ? new RegExp(`</${tag}>`, "i") : undefined;
}

/** Lists the headings of a Markdown text. Each reaches to the next of its level or above. */
export function headings(text: string): Declaration[] {
  const lines = text.split(/\r?\n/);
  const found: { name: string; level: number; line: number }[] = [];
  const frontMatter = /^(---|\+\+\+)\r?\n(?=\S)[^]*?\n(\1|\.\.\.)[ \t]*(?=\r?\n|$)/.exec(text)?.[0];
  let closer: RegExp | undefined;
  /** The first line of the paragraph in progress; null in a list, quote or table. */
  let paragraph: number | null | undefined;
  for (let at = frontMatter?.split("\n").length ?? 0; at < lines.length; at++) {
    const line = lines[at];
    if (closer) {
      if (closer.test(line)) closer = undefined;
      continue;
    }
    const hashes = /^ {0,3}(#{1,6})(?:[ \t]|$)(.*)/.exec(line);
    const isUnderline = /^ {0,3}(=+|-+)[ \t]*$/.test(line);
    closer = closerOf(line);
    if (hashes) {
      const name = hashes[2].trim().replace(/(^|\s)#+$/, "").trim();
      found.push({ name, level: hashes[1].length, line: at + 1 });
    } else if (isUnderline && typeof paragraph === "number") {
      const name = lines.slice(paragraph, at).map((each) => each.trim()).join(" ");
      found.push({ name, level: line.includes("=") ? 1 : 2, line: paragraph + 1 });
    }
    if (hashes || isUnderline || closer || line.trim() === "") paragraph = undefined;
    else if (/^ {0,3}([-+*]\s|\d+[.)]\s|[>|<])/.test(line)) paragraph = null;
    else if (paragraph === undefined && !/^( {4}|\t)/.test(line)) paragraph = at;
  }

  const sections: Declaration[] = [];
  const open: { level: number; section: Declaration }[] = [];
  const closeDownTo = (level: number, last: number) => {
    while (last > 1 && lines[last - 1].trim() === "") last--;
    while (open.length > 0 && open.at(-1)!.level >= level) open.pop()!.section.endLine = last;
  };
  for (const { name, level, line } of found) {
    closeDownTo(level, line - 1);
    const section = {
      name,
      path: [...open.at(-1)?.section.path ?? [], name],
      kind: "heading",
      commentLine: line,
      line,
      endLine: line,
      depth: open.length,
      local: false,
    };
    sections.push(section);
    open.push({ level, section });
  }
  closeDownTo(1, lines.length);
  return sections;
}
