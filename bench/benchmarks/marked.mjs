// The gate on a real program: marked's CLI on every sixth example of the CommonMark spec.
import { mkdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import spec from "commonmark-spec";
import { copyOfPackage, medianTimes, ratioRow, recordedProject, vise, xargs } from "../support.mjs";

const EXAMPLES = spec.tests.filter(({ number }) => number % 6 === 0);

export default function* marked() {
  const root = copyOfPackage("marked-15.0.12");
  mkdirSync(join(root, "cases"));
  for (const { number, markdown } of EXAMPLES) writeFileSync(join(root, `cases/${number}.md`), markdown);
  const probe = [{ id: "render", each: "cases/*.md", run: 'node bin/marked.js < "$VISE_CASE"' }];
  recordedProject({ vise: { version: 1, jobs: 2 }, probe }, root);

  const commands = EXAMPLES.map(({ number }) => `node bin/marked.js < cases/${number}.md`);
  const [time, floor] = medianTimes([() => vise(root, "gate"), () => xargs(root, commands)]);
  yield ratioRow(`${commands.length} runs of marked, against xargs`, { time, floor, atMost: 1.1 });
}
