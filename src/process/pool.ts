export interface Job {
  /** Runs with nothing beside it. */
  alone: boolean;
  /** Two jobs that name the same resource never overlap. */
  resources: readonly string[];
  /** Resolves to false to start no further job. */
  run(): Promise<boolean>;
}

/** Starts jobs strictly in order, at most `width` at once, and resolves when none is running. */
export function runJobs(jobs: Iterable<Job>, width: number): Promise<void> {
  const queue = jobs[Symbol.iterator]();
  const running = new Set<Job>();
  let next: Job | undefined = queue.next().value;
  let thrown: { error: unknown } | undefined;

  const conflict = (a: Job, b: Job): boolean => a.alone || b.alone || a.resources.some((r) => b.resources.includes(r));
  const mayStart = (job: Job): boolean => running.size < width && ![...running].some((other) => conflict(job, other));

  return new Promise((resolve, reject) => {
    const start = async (job: Job): Promise<void> => {
      running.add(job);
      try {
        if (!(await job.run())) next = undefined;
      } catch (error) {
        thrown ??= { error };
        next = undefined;
      }
      running.delete(job);
      fill();
    };
    const fill = (): void => {
      while (next && mayStart(next)) {
        const job = next;
        next = queue.next().value;
        void start(job);
      }
      if (running.size > 0) return;
      if (thrown) reject(thrown.error);
      else resolve();
    };
    fill();
  });
}
