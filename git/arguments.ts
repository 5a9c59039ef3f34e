/** Checks of arguments that several operations share. */
import { GitError } from "./git_error.ts";

/** Refuses a number that is not a whole one of at least `least`. */
export function requireInteger(name: string, value: number, least: number): void {
  if (Number.isInteger(value) && value >= least && value < 2 ** 31) return;
  const message = `\`${name}\` is ${value}. Give a whole number of ${least} or more.`;
  throw new GitError("E_GIT_ARGUMENT", message);
}

/** Refuses a value that is not among the choices. */
export function requireOneOf(name: string, value: string, choices: readonly string[]): void {
  if (choices.includes(value)) return;
  const message = `\`${name}\` is ${JSON.stringify(value)}. Give one of ${choices.join(", ")}.`;
  throw new GitError("E_GIT_ARGUMENT", message);
}

/** Refuses a name that git could take for an option, or that no ref can have. */
export function requireName(name: string): void {
  if (!/^-|\p{Cc}/u.test(name) && name.length <= 1000) return;
  const shown = JSON.stringify(name.slice(0, 100));
  throw new GitError("E_GIT_ARGUMENT", `${shown} is not a valid name. Give a name, not an option.`);
}
