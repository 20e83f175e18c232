import { misuse } from "../model/failure.js";
import type { Allowance } from "../search/budget.js";

export interface SearchOptions extends Allowance {
  seed?: number | undefined;
  /** The modules whose exports are called, in place of the package's entry points. */
  modules?: readonly string[] | undefined;
  /** False leaves the project's tests out. */
  tests?: boolean | undefined;
  /** The command that runs the tests, in place of the package's `test` script. */
  testCommand?: readonly string[] | undefined;
}

export function checkSearchOptions(
  command: string,
  { time, runs, seed, tests, testCommand = [] }: SearchOptions,
): void {
  const isWhole = (number: number): boolean => Number.isSafeInteger(number) && number >= 0;
  if (time !== undefined && runs !== undefined)
    throw misuse(command, "--time and --runs exclude each other", "give one of them");
  if (time !== undefined && !(time > 0 && time <= 86_400))
    throw misuse(command, "--time is not valid", "give a number of seconds, up to 86400");
  if (runs !== undefined && !isWhole(runs)) throw misuse(command, "--runs is not valid", "give a whole number");
  if (seed !== undefined && !isWhole(seed)) throw misuse(command, "--seed is not valid", "give a whole number");
  if (tests === false && testCommand.length > 0)
    throw misuse(command, "--no-tests and a test command exclude each other", "give one of them");
}
