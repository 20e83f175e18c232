import type { Test, TestArtifact } from "@vitest/runner";
import type { WorkerRequest } from "./task.js";
import { vitest } from "./vitest.js";

/** Asks the reporter, and waits. Vitest hands an artifact to its reporters and then back, in every pool. */
export async function ask<Type extends WorkerRequest["type"]>(
  test: Test,
  question: { type: Type; ids: string[] },
): Promise<Extract<WorkerRequest, { type: Type }>> {
  const answered: unknown = await vitest().recordArtifact(test, question as unknown as TestArtifact);
  test.artifacts.pop();
  return answered as Extract<WorkerRequest, { type: Type }>;
}
