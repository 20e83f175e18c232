import { readdirSync, readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { coverageIn } from "../../src/actions/coverage/coverage.js";
import { runGate } from "../../src/actions/gate.js";
import { recordIn } from "../../src/actions/record/record.js";
import { Capture } from "../../src/process/capture.js";
import type { ProbeKind } from "../../src/run/probe-kind.js";
import { withSession } from "../../src/run/session.js";
import { hashOf } from "../../src/util/hash.js";
import { manifest, project } from "../support/index.js";

/** Each file in words/ is a probe. Its value is what the first matching line of dictionary.txt turns that word into. */
const translations: ProbeKind = {
  name: "translation",
  declare: ({ project }) =>
    readdirSync(join(project.root, "words")).map((id) => ({
      id,
      kind: "translation",
      runHash: hashOf("translation"),
      deps: new Map(),
    })),
  async run(probes, { checkout, plan }) {
    const lines = readFileSync(join(checkout.project.root, "dictionary.txt"), "utf8").trimEnd().split("\n");
    const runs = probes.map(({ id }) => {
      const used = lines.findIndex((line) => line.startsWith(`${id} `));
      if (plan.coverage) {
        const folder = checkout.runner.scratch.freshFolder();
        const counts = lines.map((_, at) => `DA:${at + 1},${at === used ? 1 : 0}\n`).join("");
        writeFileSync(join(folder, "lcov.info"), `SF:dictionary.txt\n${counts}end_of_record\n`);
        plan.coverage.collector.addFolder(folder, { probes: [id], depth: "executed" });
      }
      const value = checkout.outputs.take(Capture.of(`${lines[used].split(" ")[1]}\n`, 100));
      return [id, { seen: { value, files: new Map() } }] as const;
    });
    return { runs, replayables: [] };
  },
};

test("a kind of probe that vise has never heard of is recorded, gated and covered beside commands", async () => {
  const repo = project({
    "vise.toml": manifest({ greet: "echo hello" }),
    "dictionary.txt": "cat chat\ndog chien\nowl hibou\n",
    "words/cat": "",
    "words/dog": "",
  });
  const inSession = (command, work) =>
    withSession(command, { cwd: repo.root }, (session) =>
      work({ ...session, kinds: [...session.kinds, translations] }),
    );
  const gate = () => inSession("gate", async (session) => (await runGate(session, {})).conclude());

  expect(await inSession("record", (session) => recordIn(session, {}))).toMatchObject({ exit: 0, counts: { pass: 3 } });
  expect(Object.keys(repo.lockfile().probes)).toEqual(["cat", "dog", "greet"]);
  repo.commit();
  expect(await gate()).toMatchObject({ verdict: "green", counts: { declared: 3, pass: 3 } });

  repo.write({ "dictionary.txt": "cat chat\ndog toutou\nowl chouette\n" });
  const red = await gate();
  expect(red).toMatchObject({ exit: 1, counts: { pass: 2, behavior: 1 } });
  expect(red.failures.dog.diff).toContain("- chien\n+ toutou");

  const covered = await inSession("coverage", (session) => coverageIn(session, { cwd: repo.root }));
  expect(covered.files).toEqual({ "dictionary.txt": { executed: [2], load_only: [], not_executed: [3] } });

  repo.remove("words/cat");
  expect((await gate()).failures.cat.detail).toMatch(/^in the baseline, but no longer declared/);
});
