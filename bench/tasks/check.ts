import { Project } from "./project.ts";
import type { Task } from "./task.ts";

/**
 * Checks that a task's judge fails at the start and passes with the real commit, which also shows
 * that this machine has what the project's tests need.
 *
 * @param clones As for {@linkcode Project.checkOut}.
 * @throws If either does not hold, with what the tests printed.
 */
export async function checkTask(task: Task, clones?: string): Promise<void> {
  const project = await Project.checkOut(task, clones);
  const before = await project.judge();
  if (before.passed) throw new Error(`${task.name} passes with nothing done:\n${before.output}`);
  await project.solve();
  const after = await project.judge();
  if (!after.passed) throw new Error(`${task.name} fails with the real commit:\n${after.output}`);
}
