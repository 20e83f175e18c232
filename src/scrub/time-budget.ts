import { type Context, createContext, runInContext } from "node:vm";

let context: Context | undefined;

/** Time shared by several pieces of synchronous work. Only node:vm can interrupt a regular expression. */
export class TimeBudget {
  constructor(private milliseconds: number) {}

  /** The result of the work, or nothing if the time ran out. */
  spend<Result>(work: () => Result): { result: Result } | undefined {
    if (this.milliseconds <= 0) return undefined;
    context ??= createContext();
    context.work = work;
    const started = performance.now();
    try {
      return { result: runInContext("work()", context, { timeout: Math.ceil(this.milliseconds) }) };
    } catch (error) {
      if ((error as NodeJS.ErrnoException).code === "ERR_SCRIPT_EXECUTION_TIMEOUT") return undefined;
      throw error;
    } finally {
      context.work = undefined;
      this.milliseconds -= performance.now() - started;
    }
  }
}
