import { HELD_OUT } from "./held_out.ts";
import type { Task } from "./task.ts";
import { TUNED } from "./tuned.ts";

/** The tasks. After changing one, run `npm run play -- check NAME`. */
export const TASKS: readonly Task[] = [
  ...TUNED,
  ...HELD_OUT.map((task): Task => ({ ...task, heldOut: true })),
];

/** @throws {RangeError} If no task has that name. */
export function findTask(name: string): Task {
  const task = TASKS.find((task) => task.name === name);
  if (task) return task;
  const names = TASKS.map(({ name }) => name).join(", ");
  throw new RangeError(`There is no task "${name}". Choose from ${names}.`);
}
