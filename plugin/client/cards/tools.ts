/**
 * Which card each tool gets.
 *
 * @module
 */
import { isChange, LSP_OPERATIONS } from "../../../hashline/lsp/results.ts";
import { findChoice } from "../../../tools/arguments/names.ts";
import type { IconName } from "../host/primitives.ts";
import type { MessageKey, Translate } from "../messages.ts";
import type { Arguments } from "./arguments.ts";
import { describeChange } from "./change.tsx";
import { describeDiff } from "./git_diff.tsx";
import { describeBranches, describeLog, describeRepo, describeStatus } from "./git_reads.tsx";
import {
  describeCommit,
  describeFetch,
  describePush,
  describeReset,
  describeStage,
} from "./git_writes.tsx";
import { describeLsp } from "./lsp.tsx";
import { describeRead } from "./read.tsx";
import { describeGrep, describeStructuralSearch } from "./search.tsx";
import type { Describe } from "./view.ts";

/** An argument's name, or what makes words of several. */
type SubjectPart = string | ((args: Arguments, t: Translate) => string);

/** What is particular to one tool's card. */
export interface Tool<Value = never> {
  icon: IconName;
  describe: Describe<Value>;
  /** What a call is about, apart from its files. */
  subject?: SubjectPart[];
  /** Whether the files in its arguments are shown. */
  namesFiles?: true;
  /** Whether a call can change anything. */
  writes?(args: Arguments): boolean;
  /** The title, where it is not the tool's name. */
  title?(args: Arguments): MessageKey;
}

const ALWAYS = () => true;
const FILE_WRITER = {
  icon: "Edit",
  describe: describeChange,
  namesFiles: true,
  writes: ALWAYS,
} as const;

function gitReader<Value>(describe: Describe<Value>, ...subject: SubjectPart[]): Tool<Value> {
  return { icon: "Branch", describe, subject };
}

function gitWriter<Value>(describe: Describe<Value>, ...subject: SubjectPart[]): Tool<Value> {
  return { icon: "Branch", describe, subject, writes: ALWAYS };
}

/** An argument that is one of a few words, in the page's language. */
function word(name: string, choices: readonly string[]): SubjectPart {
  return (args, t) => {
    const choice = findChoice(args.text(name), choices);
    return choice ? t(`${name}.${choice}` as MessageKey) : args.text(name);
  };
}

function newName(args: Arguments): string {
  return args.text("new_name") && `→ ${args.text("new_name")}`;
}

/** By the tool's name, which is also the key of its title. */
export const TOOLS: Partial<Record<MessageKey, Tool>> = {
  read: { icon: "Browse", describe: describeRead, subject: ["symbol"], namesFiles: true },
  edit: FILE_WRITER,
  write: FILE_WRITER,
  undo_last_edit: {
    ...FILE_WRITER,
    icon: "Refresh",
    title: (args) => args.flag("redo") ? "redo" : "undo_last_edit",
  },
  grep: { icon: "Search", describe: describeGrep, subject: ["pattern"] },
  ast_grep: { icon: "Search", describe: describeStructuralSearch, subject: ["pattern"] },
  ast_edit: { ...FILE_WRITER, subject: ["pattern"], writes: (args) => !args.flag("dry_run") },
  lsp: {
    icon: "Code",
    describe: describeLsp,
    subject: [word("operation", LSP_OPERATIONS), "symbol", newName, "action"],
    namesFiles: true,
    writes: (args) =>
      isChange({ operation: args.text("operation") as never, action: args.text("action") }),
  },
  git_repo: gitReader(describeRepo, "repo"),
  git_status: gitReader(describeStatus, "repo"),
  git_log: gitReader(describeLog, "repo", "branch", "path"),
  git_branch: gitReader(describeBranches, "repo"),
  git_diff: gitReader(describeDiff, "repo", "base", "target", "path"),
  git_stage: gitWriter(describeStage, "repo"),
  git_commit: gitWriter(describeCommit, "message"),
  git_reset: gitWriter(describeReset, "repo", word("mode", ["soft", "mixed", "hard"]), "target"),
  git_push: gitWriter(describePush, "repo", "remote", "branch"),
  git_fetch: gitWriter(describeFetch, "repo", "remote"),
};
