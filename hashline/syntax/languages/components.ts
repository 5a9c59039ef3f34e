import type { Definition, Script } from "./definition.ts";

/** Vue's single-file components. */
export const VUE: Definition = {
  name: "vue",
  extensions: [".vue"],
  hasNoGrammar: true,
  findScripts,
};

/** Svelte's components. */
export const SVELTE: Definition = {
  name: "svelte",
  extensions: [".svelte"],
  hasNoGrammar: true,
  findScripts,
};

/** A script's tag stands first on its line or after another tag. Any other is text about one. */
const OPENER = /<!--|(?:^[ \t]*|(?<=>)[ \t]*)<script(?=[\s>])/gm;
const ATTRIBUTES = /(?:"[^"]*"|'[^']*'|[^"'>])*>/y;
const LANGUAGES: Record<string, string> = {
  js: "javascript",
  jsx: "javascript",
  module: "javascript",
  javascript: "javascript",
  ts: "typescript",
  typescript: "typescript",
};

function findScripts(text: string): Script[] {
  const scripts: Script[] = [];
  OPENER.lastIndex = 0;
  for (let opener = OPENER.exec(text); opener; opener = OPENER.exec(text)) {
    if (opener[0] === "<!--") {
      const end = text.indexOf("-->", OPENER.lastIndex);
      if (end < 0) break;
      OPENER.lastIndex = end;
      continue;
    }
    ATTRIBUTES.lastIndex = OPENER.lastIndex;
    const attributes = ATTRIBUTES.exec(text)?.[0];
    if (!attributes) break;
    const start = OPENER.lastIndex = ATTRIBUTES.lastIndex;
    if (attributes.endsWith("/>")) continue;
    const end = text.indexOf("</script", start);
    const valueOf = (name: string) =>
      new RegExp(`\\s${name}=["']?(?:text/|application/)?([^\\s"'>]+)`).exec(attributes)?.[1];
    const written = valueOf("lang") ?? valueOf("type") ?? "js";
    const language = Object.hasOwn(LANGUAGES, written) ? LANGUAGES[written] : written;
    // A data block, such as `application/ld+json`, is part of the markup.
    if (valueOf("lang") || language !== written || written in LANGUAGES) {
      scripts.push({ language, start, end: end < 0 ? text.length : end, isClosed: end >= 0 });
    }
    if (end < 0) break;
    OPENER.lastIndex = end;
  }
  return scripts;
}
