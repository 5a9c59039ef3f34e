import type { Task } from "./task.ts";

/** The tasks. */
export const TASKS: readonly Task[] = [];

/** @throws {RangeError} If no task has that name. */
export function findTask(name: string): Task {
  const task = TASKS.find((task) => task.name === name);
  if (task) return task;
  const names = TASKS.map(({ name }) => name).join(", ");
  throw new RangeError(`There is no task "${name}". Choose from ${names}.`);
}
