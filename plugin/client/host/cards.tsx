/**
 * Hands the host's tool calls to a card, in one shape for every version.
 *
 * @module
 */
import type { FC } from "react";
import { translator } from "../messages.ts";
import { type Page, PageContext } from "../page.ts";
import { fromBuiltIn, unpack } from "./card_data.ts";
import { type ClientContext, fillSlot } from "./context.ts";
import type { LocaleProps } from "./locale.ts";

/** A tool call, as far as it has come. */
export interface Call {
  tool: string;
  state: "running" | "done" | "stopped" | "error";
  /** What the model sent, which need not fit the tool's schema. */
  args: Record<string, unknown>;
  /** What the model read. */
  text: string;
  /** The tool's value, unchecked. The host keeps none for failed and nested calls. */
  data?: unknown;
  /** The error's code, where the host kept it. */
  code?: string;
  /** Whether it was cut short after it had begun, so that it may have done its work. */
  isOutcomeUnknown: boolean;
  /** Shows the call in the host's trajectory view. */
  inspect?(): void;
}

interface ViewProps extends LocaleProps {
  toolName: string;
  /** Later versions also pass a block whose arguments are still arriving, without `argsRaw`. */
  block: {
    kind?: string;
    argsRaw?: string;
    call?: { argsRaw: string } | null;
    content?: { text?: string }[];
    isError?: boolean;
    error?: { code: string };
    meta?: unknown;
  };
  cwd?: string;
  home?: string;
  /** Only later versions heed `line`. */
  openFile(path: string, options?: { line?: number }): void;
  inspect?(): void;
}

/** The codes of a call that the user, or the end of DSH, cut short. */
const STOPPED = /^interrupted$|^ABORTED|_CANCELLED$|^TOOL_(NOT_STARTED|OUTCOME_UNKNOWN)$/;
/** Those that the host gives in place of whatever the tool did or said. */
const OUTCOME_UNKNOWN = /^(interrupted|ABORTED|TOOL_OUTCOME_UNKNOWN)$/;

/** Draws the calls of `tools` with `Card`. */
export function mountCards(ctx: ClientContext, tools: string[], Card: FC<{ call: Call }>): void {
  function View(props: ViewProps) {
    const page: Page = {
      t: translator(props.t),
      openFile: (path, line) => props.openFile(path, { line }),
      shorten: (path) => rebase(rebase(path, props.cwd, false), props.home, true),
    };
    return (
      <PageContext.Provider value={page}>
        <Card call={toCall(props)} />
      </PageContext.Provider>
    );
  }
  for (const tool of tools) fillSlot(ctx, "tool.call.toolview", tool, View, -1);
}

function toCall({ toolName: tool, block, inspect }: ViewProps): Call {
  const args = parseArguments(block.call?.argsRaw ?? block.argsRaw ?? "{}");
  const code = block.error?.code;
  const ended = STOPPED.test(code ?? "") ? "stopped" : block.isError ? "error" : "done";
  const state = block.kind === "tool-result" ? ended : "running";
  const text = block.content?.map((part) => part.text ?? "").join("") ?? "";
  const data = state === "done" ? fromBuiltIn(unpack(block.meta), args) : undefined;
  const isOutcomeUnknown = OUTCOME_UNKNOWN.test(code ?? "");
  return { tool, state, args, text, data, code, isOutcomeUnknown, inspect };
}

function parseArguments(raw: string): Record<string, unknown> {
  try {
    return { ...JSON.parse(raw) };
  } catch {
    return raw ? { "": raw } : {};
  }
}

function rebase(path: string, folder = "", isHome: boolean): string {
  const root = folder.replace(/[/\\]+$/, "");
  if (!root || !path.startsWith(root) || !/[/\\]/.test(path.charAt(root.length))) return path;
  return isHome ? `~${path.slice(root.length)}` : path.slice(root.length + 1);
}
