// What calls cost beside the snapshots that they replace, and how that grows with their number.
import { cpSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import spec from "commonmark-spec";
import {
  copyOfPackage,
  emptyFolder,
  measuredRun,
  median,
  medianTimes,
  memoryRow,
  ratioRow,
  recordedProject,
  suite,
  vise,
  vitest,
} from "../support.mjs";

const MANIFEST = { vise: { version: 1, jobs: 2 }, probe: [{ id: "api", calls: "api.calls.js" }] };

export default function* calls() {
  yield commonMark();
  yield* manyCalls();
}

function commonMark() {
  // The spec prints a tab as an arrow.
  const texts = spec.tests.map(({ markdown }) => JSON.stringify(markdown.replaceAll("→", "\t")));
  const root = copyOfPackage("marked-15.0.12");
  const snapshots = suite(
    [
      'import { expect, test } from "vitest";',
      'import { parse } from "marked";',
      ...texts.map((text, at) => `test("example ${at}", () => expect(parse(${text})).toMatchSnapshot());`),
    ].join("\n"),
  );
  cpSync(root, join(snapshots, "node_modules/marked"), { recursive: true });
  vitest(snapshots, "--update");
  recordedCalls(root, ['import { parse } from "marked";', ...texts.map((text) => `parse(${text});`)]);

  const [time, floor] = medianTimes([() => vise(root, "gate"), () => vitest(snapshots)]);
  return ratioRow(`${texts.length} calls of marked, against toMatchSnapshot`, { time, floor, atMost: 0.6 });
}

function* manyCalls() {
  const [many, few] = [orders(10_000), orders(1000)];
  const runs = [few, many, few, many, few, many].map((root) => measuredRun(root, "gate"));
  const [short, long] = [0, 1].map((side) => runs.filter((_, at) => at % 2 === side));
  const [time, floor] = [long, short].map((side) => median(side.map(({ time }) => time)));
  yield ratioRow("10,000 calls, against 1,000", { time, floor, atMost: 11 });
  const mebibytes = Math.max(...long.map(({ mebibytes }) => mebibytes));
  yield memoryRow("peak memory with 10,000 calls", { mebibytes, under: 250 });
}

function orders(count) {
  const root = emptyFolder();
  writeFileSync(join(root, "order.mjs"), "export const order = (id) => ({ id, paid: id % 2 === 0 });\n");
  const lines = Array.from({ length: count }, (_, id) => `order(${id});`);
  return recordedCalls(root, ['import { order } from "./order.mjs";', ...lines]);
}

function recordedCalls(root, lines) {
  writeFileSync(join(root, "api.calls.js"), `${lines.join("\n")}\n`);
  return recordedProject(MANIFEST, root);
}
