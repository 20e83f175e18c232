import { join } from "node:path";
import { expect, test } from "vitest";
import { expectOutcome, Folder, manifest, project, recorded } from "../support/index.js";
import { OWN_MODULES } from "../support/vitest.js";
import { lines } from "./support.js";

const SOURCE = new Folder(join(OWN_MODULES, "semver-7.7.2")).snapshot(".");
const CALLS = {
  sort: "2.0.0 1.2.3 1.2.3-beta.1 nonsense",
  range: "-r '^1.2 || ~2.1.x || 3.0.0 - 3.2' 1.2.3 2.1.9 3.1.0 4.0.0",
  increment: "-i preminor --preid rc 1.2.3",
  coerce: "-c v2.7",
  usage: "--help",
};
const PROBES = Object.fromEntries(Object.entries(CALLS).map(([id, args]) => [id, `node bin/semver.js ${args}`]));

test("an edit that no probe runs gates green and is not executed, until a probe calls it", async () => {
  const repo = await recorded({ ...SOURCE, "vise.toml": manifest(PROBES) });
  repo.replace("functions/major.js", "new SemVer(a, loose).major", 'new SemVer(a, loose)["major"]');
  repo.replace("internal/constants.js", "MAX_LENGTH = 256", "MAX_LENGTH = 2 ** 8");
  const constant = lines({ load_only: [7] });
  expectOutcome(await repo.json("gate"), "green");
  expect((await repo.json("coverage")).files).toEqual({
    "functions/major.js": lines({ not_executed: [4] }),
    "internal/constants.js": constant,
  });

  await repo.vise(["add", "major", "--", "node", "-p", 'require("./").major("3.1.4")']);
  expect((await repo.json("coverage")).files).toEqual({
    "functions/major.js": lines({ executed: [4] }),
    "internal/constants.js": constant,
  });
  expect((await repo.json("coverage --line functions/major.js:4")).line.probes).toEqual(["major"]);
});

test("the lines agree with c8's, but for those on which something that never ran begins", async () => {
  const repo = project({ ...SOURCE, "vise.toml": manifest(PROBES) });
  const { files } = await repo.json("coverage --all");
  repo.home.write({ "all.sh": Object.values(PROBES).join("\n") });
  await repo.shell(`node ${OWN_MODULES}/c8/bin/c8.js --all --reporter json --reports-dir ~/c8 sh ~/all.sh`);
  const theirs = JSON.parse(repo.home.read("c8/coverage-final.json"));

  const tally: Record<string, number> = {};
  for (const [file, { s: counts }] of Object.entries(theirs)) {
    const path = file.slice(repo.root.length + 1);
    const { executed, load_only, not_executed } = files[path];
    for (const [at, text] of SOURCE[path].replace(/\n$/, "").split("\n").entries()) {
      const ran = [...executed, ...load_only].includes(at + 1);
      const kind = compare(text, ran ? "ran" : not_executed.includes(at + 1) ? "missed" : "uncounted", counts[at] > 0);
      tally[kind] = (tally[kind] ?? 0) + 1;
    }
  }
  // docs/coverage.md has these figures.
  expect(tally).toEqual({
    agree: 1523,
    "no code": 935,
    "the head of a function that was never called": 42,
    "the head of a branch that was never entered": 38,
  });
});

function compare(text: string, ours: string, coveredByC8: boolean): string {
  if (ours === "uncounted") return /^[\s)\]},;{]*(\/\/.*|\/?\*.*)?$|^#!/.test(text) ? "no code" : `uncounted: ${text}`;
  if ((ours === "ran") === coveredByC8) return "agree";
  if (ours === "missed" && /=>|^ +(get )?\w+ \(.*\) {$/.test(text))
    return "the head of a function that was never called";
  if (ours === "missed" && /} (else|catch)|case '|default:/.test(text))
    return "the head of a branch that was never entered";
  return `${ours}: ${text}`;
}
