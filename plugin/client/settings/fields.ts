/**
 * The options that the panel offers. Their bounds repeat the rows' schemas, which the host does not
 * hand to every version's browser; a test holds the two together.
 *
 * @module
 */
import { LANGUAGE_NAMES } from "../../../hashline/syntax/languages/names.ts";
import { isSame } from "../is_same.ts";
import type { MessageKey } from "../messages.ts";
import { type Codec, COMMAND, ENDINGS, integer, matching } from "./codecs.ts";
import { holdsEntries, type Layers, type Storage } from "./entries.ts";

/** A control for one option. */
export type Field =
  | { type: "switch" }
  | { type: "choice"; options: readonly MessageKey[] }
  | { type: "text"; codec: Codec }
  /** The option lists those of `names` that are off. */
  | { type: "except"; names(values: Record<string, unknown>): string[] }
  /** A list of named entries. */
  | { type: "records"; columns: Fields<Codec>; storage: Storage };

/** By the option's key, which is also the key of its label. */
export type Fields<Each = Field> = { [Key in MessageKey]?: Each };

/**
 * Says how a list must be written, if its control could not change it without losing a part. A
 * control for a single value replaces it whole, as its user means to.
 */
export function findMisfit(field: Field, { stored, inForce }: Layers): MessageKey | false {
  if (field.type === "except") return !isSame(stored ?? inForce, inForce) && "needsNames";
  if (field.type !== "records" || holdsEntries(field.storage, stored)) return false;
  return field.storage === "object" ? "needsEntriesByName" : "needsEntryList";
}

const DAY_MS = 86_400_000;
const SWITCH: Field = { type: "switch" };
const NAME = matching(/\S/, "needsValue");

const text = (codec: Codec): Field => ({ type: "text", codec });
const seconds = (minMs: number) => text(integer(minMs, DAY_MS, 1000));

/** Each row's options, by the row's id. */
export const ROWS: Record<"hashline" | "md-fix-tables" | "git-tools", Fields> = {
  hashline: {
    outputFormat: { type: "choice", options: ["text", "json"] },
    anchors: { type: "choice", options: ["distinct", "short"] },
    lineNumbers: { type: "choice", options: ["auto", "all", "none"] },
    contextLines: text(integer(0, 20)),
    foldOverBytes: text(integer(0, 2 ** 27)),
    ast: SWITCH,
    astDisabledLanguages: {
      type: "except",
      names: ({ astGrammars }) => [
        ...LANGUAGE_NAMES,
        ...(astGrammars as { name: string }[]).map(({ name }) => name),
      ],
    },
    astGrammars: {
      type: "records",
      columns: {
        name: NAME,
        path: matching(/^([A-Za-z]:)?[\\/]/, "needsPath"),
        extensions: ENDINGS,
      },
      storage: "array",
    },
    lsp: SWITCH,
    lspDiagnostics: SWITCH,
    lspDiagnosticsWaitMs: seconds(0),
    lspTimeoutMs: seconds(100),
    lspIdleMs: seconds(100),
    lspServers: {
      type: "records",
      columns: { name: NAME, command: COMMAND, extensions: ENDINGS },
      storage: "object",
    },
  },
  "md-fix-tables": {
    enabled: SWITCH,
    scope: { type: "choice", options: ["touched", "file"] },
    maxCol: text(integer(3, 1_000_000)),
    shrink: SWITCH,
    repair: SWITCH,
    extensions: text(ENDINGS),
    report: { type: "choice", options: ["changed", "always", "never"] },
  },
  "git-tools": {
    logCount: text(integer(1, 1000)),
    maxEntries: text(integer(1, 10_000)),
    maxPatchBytes: text(integer(1000, 28_000)),
    maxSnapshots: text(integer(2, 10_000)),
    timeoutMs: seconds(100),
    commitTimeoutMs: seconds(100),
    networkTimeoutMs: seconds(100),
  },
};
