import type { Problem } from "../protocol.js";

/** What happened during the running call, besides its result. */
export const incidents = {
  /** The first thing that it may not do. Catching the error does not take it back. */
  problem: undefined as Problem | undefined,
  stdout: "",
  stderr: "",
  /** The errors and rejections that nothing handled. */
  strays: [] as unknown[],
  hasWritten: false,
  /** The paths to which `mkdtemp` has added random characters. */
  randomNames: [] as string[],
};

export function forgetIncidents(): void {
  incidents.problem = undefined;
  incidents.stdout = "";
  incidents.stderr = "";
  incidents.strays.length = 0;
  incidents.hasWritten = false;
  incidents.randomNames.length = 0;
}

export function stop(problem: Problem): never {
  incidents.problem ??= problem;
  throw new Error(`vise stopped this call: ${problem.cause}`);
}

/** Takes in what calls print and leave unhandled, and keeps them from ending the process. */
export function watchProcess(): void {
  for (const name of ["stdout", "stderr"] as const) {
    process[name].write = (data: string | Uint8Array, ...rest: unknown[]): boolean => {
      incidents[name] += typeof data === "string" ? data : Buffer.from(data).toString("latin1");
      const callback = rest.at(-1);
      if (typeof callback === "function") process.nextTick(callback);
      return true;
    };
  }
  for (const event of ["uncaughtException", "unhandledRejection"])
    process.on(event, (error) => incidents.strays.push(error));
  process.exit = (code) =>
    stop({ kind: "exits", cause: `it called process.exit(${code ?? ""})`, remedy: "probe it as a command" });
}
