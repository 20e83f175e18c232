import { defineConfig } from "vitest/config";
import { browserScripts } from "./.ci/browser-scripts.js";

// `npm test` leaves these to `npm run test:long`.
const SLOW = [
  "test/calls/load.test.ts",
  "test/coverage/{calls,changes,components,lines,processes,semver}.test.ts",
  "test/examples/{library,marked,marked-fuzz,monorepo}.test.ts",
  "test/faults/crowds.test.ts",
  "test/git/tarballs.test.ts",
  "test/loop/real/{agents,checks,clone,fuzz,lifecycle}.test.ts",
  "test/scenarios/{merge,moves,report,whole-output}.test.ts",
  "test/fuzz/{calls,components,equal-sides,old-side,packages,sequences}.test.ts",
  "test/search/{capture,from-tests}.test.ts",
  "test/slow/*.test.ts",
  "test/vitest/{bad-input,baseline-state,calls,commands,commonmark,evasions,ide,libraries,platform-values}.test.ts",
  "test/vitest/{ignored-files,record-at,record-new}.test.ts",
  "test/vitest/{globals,moves,probes,projects,reporter,serializers,shards,stray-errors,time-and-names,verdicts,watch}.test.ts",
];
// So are these, which fail without bubblewrap, tmux, Python, gcc, lcov, PostgreSQL or the right to mount.
const NEED_TOOLS = [
  "test/applications/*.test.ts",
  "test/calls/confinement.test.ts",
  "test/python/*.test.ts",
  "test/compare/{confinement,sides}.test.ts",
  "test/coverage/{c,sandbox}.test.ts",
  "test/examples/python-cli.test.ts",
  "test/fuzz/{commands,command-coverage}.test.ts",
  "test/faults/{full-disk,kills,search-kills}.test.ts",
  "test/scenarios/{agent-sandbox,disks,isolate,other-node,unreadable}.test.ts",
];
const LONG = [...SLOW, ...NEED_TOOLS];

const SETS = {
  quick: { exclude: LONG },
  long: { include: LONG },
  old: { include: ["test/vitest/too-old.ts"] },
  stress: { include: ["test/faults/*.test.ts"], testTimeout: 1_800_000 },
};

export default defineConfig({
  plugins: [browserScripts],
  test: {
    include: ["test/**/*.test.ts"],
    exclude: [],
    globalSetup: "test/support/global-setup.ts",
    // Scenarios start real processes, so the limit only has to catch a hang.
    testTimeout: 120_000,
    hookTimeout: 120_000,
    maxWorkers: "100%",
    // No test replaces a module, so a worker loads each one once instead of once for every file.
    isolate: false,
    unstubEnvs: true,
    ...SETS[process.env.VISE_TESTS ?? ""],
  },
});
