// The fixed cost of `--reporter=vise`: the same small suite, with and without it.
import { addedTimeRow, medianTimes, recordedProject, suite, vitest, vitestWithReporter } from "../support.mjs";

const ORDINARY_TEST = 'import { expect, test } from "vitest";\ntest("sum", () => expect(1 + 1).toBe(2));\n';

const SHAPES = {
  "probe() block": {
    tables: { vitest: {} },
    source: `import { probe } from "vise";\n${ORDINARY_TEST}probe("greeting", () => "hello");\n`,
  },
  "vise.toml probe": { tables: { probe: [{ id: "greeting", run: "echo hello" }] }, source: ORDINARY_TEST },
};

export default function* reporter() {
  for (const [shape, { tables, source }] of Object.entries(SHAPES)) {
    const root = recordedProject({ vise: { version: 1 }, ...tables }, suite(source));
    const [time, floor] = medianTimes([() => vitestWithReporter(root, 1), () => vitest(root)]);
    yield addedTimeRow(`added by the reporter, with one ${shape}`, { time, floor, atMost: 300 });
  }
}
