import { Objection, Resolver } from "../anchors/resolve.ts";
import { type Call, openDocument } from "../call.ts";
import { Refusal } from "../errors.ts";
import { LIMITS } from "../limits.ts";
import type { Transaction } from "../state/transaction.ts";
import { hunksOf, isIdle, toChange } from "./change.ts";
import { commit, type Committed } from "./commit.ts";
import { countTags, findRepeats, judgeNewText } from "./garbled.ts";
import { type Failure, refuse } from "./objections.ts";
import { FilePlan } from "./plan.ts";
import { type Edit, type EditGroup, listItems, parseEdit } from "./request.ts";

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
  const plans = new Map<string, FilePlan>();
  const opened = new Map<string, Promise<FilePlan>>();
  const planFor = async (path: string) => {
    const file = await call.files.resolve(path);
    if (!plans.has(file.path)) {
      const resolver = new Resolver(transaction, await openDocument(call, file), call.resultBytes);
      plans.set(file.path, new FilePlan(resolver, { transaction, ...call.settings }));
    }
    return plans.get(file.path)!;
  };

  const failures: Failure[] = [];
  for (const { edit, path, label } of items) {
    let plan: FilePlan | undefined;
    try {
      if (!path) throw new Objection("E_BAD_REQUEST", "file_path is missing. Name the file.");
      if (!opened.has(path)) opened.set(path, planFor(path));
      plan = await opened.get(path)!;
      plan.add(parseEdit(edit, call.settings.separator), label);
    } catch (objection) {
      if (!(objection instanceof Objection || objection instanceof Refusal)) throw objection;
      const item = items.length > 1 ? label : undefined;
      failures.push({ objection, item, document: plan?.resolver.document });
    }
  }
  const newTexts = [...plans.values()].flatMap((plan) => plan.newTexts);
  const warnings = [...plans.values()].flatMap((plan) => plan.resolver.warnings);
  const tags = countTags(newTexts.map(({ text }) => text));
  for (const newText of newTexts) {
    const item = items.length > 1 ? newText.item : undefined;
    try {
      const warning = judgeNewText(newText, tags);
      if (warning) warnings.push(item ? `${item}: ${warning}` : warning);
    } catch (objection) {
      if (!(objection instanceof Objection)) throw objection;
      failures.push({ objection, item });
    }
  }
  failures.push(...[...plans.values()].flatMap(findOverlaps));
  if (failures.length) throw refuse(call, transaction, failures);

  const changes = [...plans.values()]
    .map((plan) => toChange(plan.resolver.document, plan.apply(), "lines"));
  const committed = await commit(call, transaction, changes.filter((change) => !isIdle(change)));
  for (const change of changes) {
    for (const repeat of findRepeats(change.after.lines, hunksOf(change))) {
      warnings.push(changes.length > 1 ? `${change.document.displayPath}: ${repeat}` : repeat);
    }
  }
  committed.result.notices.push(...warnings.slice(0, MAX_WARNINGS));
  if (warnings.length > MAX_WARNINGS) {
    committed.result.notices.push(`${warnings.length - MAX_WARNINGS} more warnings like these.`);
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

/** One failure for each edit that runs into another. */
function findOverlaps(plan: FilePlan): Failure[] {
  const byItem = new Map(plan.overlaps().map((overlap) => [overlap.item, overlap]));
  return [...byItem.values()].map(({ item, other, line }) => ({
    objection: new Objection(
      "E_OVERLAP",
      `It overlaps ${other} at line ${line}. Merge the two into one edit.`,
      [line],
    ),
    item,
    document: plan.resolver.document,
  }));
}
