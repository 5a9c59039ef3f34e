import { Objection } from "../anchors/resolve.ts";
import type { Call } from "../call.ts";
import { Refusal } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import type { Transaction } from "../state/transaction.ts";
import { Batch } from "./plan/batch.ts";
import { hunksOf, isIdle } from "./change.ts";
import { commit, type Committed } from "./commit/commit.ts";
import { countTags, findRepeats, judgeNewText } from "./plan/garbled.ts";
import { type Failure, refuse } from "./objections.ts";
import type { FilePlan } from "./plan/plan.ts";
import { type Edit, type EditGroup, listItems } from "./plan/request.ts";
import { describeStalePaths } from "./relative_paths.ts";

/** Warnings kept of one batch. */
const MAX_WARNINGS = 10;

/** Validates every edit against one snapshot of its file, then writes them all. */
export async function editFiles(
  call: Call,
  transaction: Transaction,
  defaultPath: string | undefined,
  edits: readonly (Edit | EditGroup)[],
): Promise<Committed> {
  const items = Array.isArray(edits) ? listItems(defaultPath, edits) : [];
  assertBatchSize(items.length);
  const batch = new Batch(call, transaction);
  for (const item of items) await batch.add(item);
  const { files, failures, warnings } = batch;
  judgeNewTexts(batch, items.length > 1);
  for (const plan of files.plans) {
    plan.dropReplacedOccurrences();
    plan.carryInnerEdits();
    failures.push(...findOverlaps(plan), ...findLostLines(batch, plan));
    warnings.push(...plan.resolver.warnings);
  }
  if (failures.length) {
    const named = items.length > 1
      ? failures
      : failures.map((each) => ({ ...each, item: undefined }));
    throw refuse(call, transaction, named);
  }

  const changes = files.plans.filter((plan) => !files.isDeleted(plan))
    .map((plan) => plan.toChange()).filter((change) => !isIdle(change));
  const committed = await commit(call, transaction, [...changes, ...files.fileChanges]);
  for (const change of changes.filter(({ moved, replacements }) => !moved && !replacements)) {
    for (const repeat of findRepeats(change.after.lines, hunksOf(change))) {
      warnings.push(changes.length > 1 ? `${change.document.displayPath}: ${repeat}` : repeat);
    }
  }
  warnings.push(...describeStalePaths(committed.checks.written));
  const { notices } = committed.result;
  notices.push(...new Set(files.notices), ...warnings.slice(0, MAX_WARNINGS));
  if (warnings.length > MAX_WARNINGS) {
    notices.push(`${warnings.length - MAX_WARNINGS} more warnings like these.`);
  }
  return committed;
}

function assertBatchSize(size: number): void {
  if (size === 0) {
    const message = "There is nothing to do. Send edits as a list, or old_string and new_string.";
    throw new Refusal("E_BAD_REQUEST", message);
  }
  if (size > LIMITS.edits) {
    const message = `A batch holds at most ${LIMITS.edits} edits, not ${size}. ` +
      "Nothing was written. Split it.";
    throw new Refusal("E_TOO_LARGE", message);
  }
}

function judgeNewTexts({ newTexts, failures, warnings }: Batch, namesItems: boolean): void {
  const tags = countTags(newTexts.map(({ text }) => text));
  for (const newText of newTexts) {
    try {
      const warning = judgeNewText(newText, tags);
      if (warning) warnings.push(namesItems ? `${newText.item}: ${warning}` : warning);
    } catch (objection) {
      if (!(objection instanceof Objection)) throw objection;
      failures.push({ objection, item: newText.item });
    }
  }
}

/** One failure for each edit that runs into another. */
function findOverlaps(plan: FilePlan): Failure[] {
  const byItem = new Map(plan.overlaps().map((overlap) => [overlap.item, overlap]));
  return [...byItem.values()].map(({ item, other, line, isRestructured }) => ({
    objection: new Objection(
      "E_OVERLAP",
      `It overlaps ${other} at line ${line}. ` +
        (isRestructured
          ? "Move or indent first; a second call then works with the same anchors."
          : "Merge the two into one edit, or send them in two calls."),
      [line],
    ),
    item,
    document: plan.document,
  }));
}

/** Lines may leave a file that the batch deletes, but those that go into it would be lost. */
function findLostLines({ files }: Batch, plan: FilePlan): Failure[] {
  const item = files.isDeleted(plan) ? plan.firstWriter : undefined;
  if (item === undefined) return [];
  const message =
    `It writes to ${plan.document.displayPath}, which this call deletes. Send only one of the two.`;
  return [{ objection: new Objection("E_OVERLAP", message), item }];
}
