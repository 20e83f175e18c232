// What a probe() block costs beside the snapshot that it replaces.
import { medianTimes, ratioRow, recordedProject, suite, vitest, vitestWithReporter } from "../support.mjs";

const PROBES = 1000;

const forEachOrder = (statement) => `
const order = (n) => ({
  id: n,
  customer: "customer " + n,
  paid: n % 2 === 0,
  lines: [1, 2, 3].map((line) => ({ sku: n + "-" + line, cents: n * line })),
});
for (let n = 0; n < ${PROBES}; n++) ${statement};
`;

export default function* inProcess() {
  const probes = recordedProject(
    { vise: { version: 1 }, vitest: {} },
    suite(`import { probe } from "vise";${forEachOrder('probe("order " + n, () => order(n))')}`),
  );
  const snapshots = suite(
    `import { expect, test } from "vitest";${forEachOrder('test("order " + n, () => expect(order(n)).toMatchSnapshot())')}`,
  );
  vitest(snapshots, "--update");

  const [time, floor] = medianTimes([() => vitestWithReporter(probes, PROBES), () => vitest(snapshots)]);
  yield ratioRow(`${PROBES} probe() blocks against toMatchSnapshot`, { time, floor, atMost: 1.3 });
}
