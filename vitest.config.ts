import { defineConfig } from "vitest/config";

// `npm test` stays quick by leaving these to `npm run test:long`. CI runs both.
const LONG = [
  "test/slow/**/*.test.ts",
  "test/faults/kills.test.ts",
  "test/loop/{adapters,checks,guards,lifecycle}.test.ts",
  "test/vitest/{bad-input,commonmark,evasions,ide,shards,verdicts,watch}.test.ts",
];

const SETS = {
  quick: { exclude: LONG },
  long: { include: LONG },
  stress: { include: ["test/faults/*.test.ts"], testTimeout: 1_800_000 },
};

export default defineConfig({
  test: {
    include: ["test/**/*.test.ts"],
    exclude: [],
    globalSetup: "test/support/packed.ts",
    // Scenarios start real processes, so the limit only has to catch a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: "100%",
    ...SETS[process.env.VISE_TESTS ?? ""],
  },
});
