import { expect, test } from "vitest";
import { freeze, manifest, until } from "../support/index.js";
import { expectFailures, testFile, verdictLines, vitestProject } from "../support/vitest.js";

const MANY = testFile("for (const n of [1, 2, 3, 4, 5, 6]) probe(`n${n}`, () => n);");
const timesSaid = (output: string) => output.split("there is no baseline").length - 1;

test("a missing baseline is not said for each probe", async () => {
  const repo = vitestProject({
    "vise.toml": manifest({ a: "true", b: "true", c: "true" }, { vitest: {} }),
    "a.test.js": MANY,
    "b.test.js": MANY,
  });
  for (const command of ["gate", "verify"]) {
    const { exit, output } = await repo.vise(command);
    expect([exit, timesSaid(output)], output).toEqual([4, 1]);
  }
  for (const others of ["", "--reporter=default"]) {
    const { exit, output } = await repo.vitest(`run ${others} --reporter=vise`);
    expect([exit, timesSaid(output)], output).toEqual([4, 1]);
    expect(output).toMatch(/Tests +15 failed/);
    // Once for the test files, and once for vise.toml.
    expect(output.match(/BaselineError: .*/g)).toEqual(Array(2).fill("BaselineError: not judged; see vise's verdict"));
  }
});

test("watch mode runs everything again when the baseline is recorded, changed or deleted", async () => {
  const repo = vitestProject({ "vise.toml": manifest({ a: "echo 1" }, { vitest: {} }), "a.test.js": MANY });
  await freeze(repo);
  const lock = repo.read("vise.lock");
  repo.remove("vise.lock");
  repo.home.write({ output: "" });
  const watch = 'exec node node_modules/vitest/vitest.mjs --watch --reporter=vise > "$HOME/output" 2>&1';
  repo.spawn("sh", ["-c", watch], { env: { NO_COLOR: "1" } });
  const output = () => repo.home.read("output");
  let seen = 0;
  async function nextVerdict() {
    const line = await until(() => verdictLines(output())[seen]).catch(output);
    seen++;
    return line;
  }

  expect(await nextVerdict()).toMatch(/^GATE INDETERMINATE/);
  repo.write({ "vise.lock": lock });
  expect(await nextVerdict()).toBe("GATE GREEN — 7/7");
  repo.write({ "vise.lock": lock.replace("UTC", "Asia/Tokyo") });
  expect(await nextVerdict()).toMatch(/^GATE INDETERMINATE/);
  repo.remove("vise.lock");
  expect(await nextVerdict()).toMatch(/^GATE INDETERMINATE/);
});

test("under the reporter, other tools make a match green and a mismatch a matter for a person", async () => {
  const env = { fingerprint: ['cat "$HOME/version"'], on_mismatch: "replay" };
  const repo = vitestProject({
    "vise.toml": manifest({}, { vitest: {}, env }),
    "a.test.js": testFile('import n from "./n.js"; probe("n", () => n);'),
    "n.js": "export default 41;",
  });
  repo.home.write({ version: "v20" });
  await freeze(repo);
  repo.home.write({ version: "v22" });
  expect((await repo.report()).reply.verdict).toBe("green");
  repo.replace("n.js", "41", "42");
  const { reply, output } = await repo.report();
  expectFailures(reply, { "a.test.js > n": /^operator: .*v20.*v22/ });
  expect(output).toMatch(/BaselineError: .*v20.*v22/);
});
