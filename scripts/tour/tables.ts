import type { Chapter } from "./chapter.ts";

const DRAFT = `# Offices

|City|Opened|Status
|-|-:|:-:
|Lisbon|2019|✅
|東京|2024|🚧 moving
|Lima|2026
`;

export default {
  title: "Markdown tables stay aligned",
  async play({ say, call, show }) {
    say("The model writes a table without padding it. One line tells it what happened.");
    await call("write", { file_path: "offices.md", content: DRAFT });
    show("offices.md");

    say("A longer cell widens its column. The model need not read the file again first.");
    await call("edit", { file_path: "offices.md", old_string: "Lima", new_string: "Buenos Aires" });
    show("offices.md");

    say("When no table changes, nothing is added to the result.");
    await call("edit", { file_path: "offices.md", old_string: "# Offices", new_string: "# Sites" });
  },
} satisfies Chapter;
