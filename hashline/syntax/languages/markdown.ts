import type { Definition } from "./definition.ts";

/** Markdown. It has no grammar: `outline/headings.ts` reads it. */
export const MARKDOWN: Definition = {
  name: "markdown",
  aliases: ["md"],
  extensions: [".md", ".markdown", ".mdx"],
  hasNoGrammar: true,
};
