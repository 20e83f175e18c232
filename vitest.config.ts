import { defineConfig } from "vitest/config";

// `npm test` stays quick by leaving these to `npm run test:long`. CI runs both.
const LONG = [
  "test/slow/**/*.test.ts",
  "test/loop/{adapters,checks,guards,lifecycle}.test.ts",
  "test/vitest/{bad-input,commonmark,evasions,ide,shards,verdicts,watch}.test.ts",
];

export default defineConfig({
  test: {
    include: process.env.VISE_TESTS === "long" ? LONG : ["test/**/*.test.ts"],
    exclude: process.env.VISE_TESTS === "quick" ? LONG : [],
    globalSetup: "test/support/packed.ts",
    // Scenarios start real processes, so the limit only has to catch a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: "100%",
  },
});
