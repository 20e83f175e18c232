import picomatch from "picomatch";
import { defineConfig } from "vitest/config";
import { BaseSequencer, type TestSpecification } from "vitest/node";
import { browserScripts } from "./.ci/browser-scripts.js";

// `npm test` stays quick by leaving these to `npm run test:long`. Those that guard against a false green or a lost
// baseline come first, because a slow CI machine runs out of time before the end.
const LONG = [
  "test/vitest/{evasions,verdicts,shards}.test.ts",
  "test/faults/kills.test.ts",
  "test/loop/{guards,checks}.test.ts",
  "test/vitest/{reporter,probes,matchers}.test.ts",
  "test/coverage/{changes,lines,processes}.test.ts",
  "test/loop/{lifecycle,builtin,adapters}.test.ts",
  "test/vitest/{bad-input,commands,commonmark,ide,noise,projects,watch}.test.ts",
  "test/examples/{library,marked,monorepo}.test.ts",
  "test/slow/*.test.ts",
];

class AsListed extends BaseSequencer {
  override async sort(files: TestSpecification[]) {
    const place = ({ moduleId }: TestSpecification) =>
      LONG.findIndex((glob) => picomatch.isMatch(moduleId, `**/${glob}`, { dot: true }));
    return (await super.sort(files)).sort((a, b) => place(a) - place(b));
  }
}

const SETS = {
  quick: { exclude: LONG },
  long: { include: LONG, sequence: { sequencer: AsListed } },
  stress: { include: ["test/faults/*.test.ts"], testTimeout: 1_800_000 },
};

export default defineConfig({
  plugins: [browserScripts],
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
