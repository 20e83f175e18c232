import { expect, test } from "vitest";
import { project } from "../../support/index.js";
import { changesOn, scripted } from "../support.js";

const FILES = {
  "package.json": '{ "name": "lib", "type": "module", "main": "lib.js" }',
  "lib.js": "export const isLong = (n) => n >= 5;\n",
  "README.md": '```js\nimport { isLong } from "lib";\nisLong(1);\n```\n',
};
const FLAGS = ["--fuzz", "0.5", "--no-install"];

test("--fuzz gives a finding to the next attempt, and has it in the next round's clone", async () => {
  const agent = `if grep -qxF 'isLong(5)'; then test='5 <= n'; else test='n > 5'; fi
    echo "export const isLong = (n) => $test;" > lib.js`;
  const remembers = "grep -q 'n > 5' lib.js || grep -qF 'isLong(5)' .vise/fuzz/findings.json";
  const repo = project(FILES);
  const reply = await scripted(repo, agent, ...FLAGS, "--verify", remembers);
  expect(reply).toMatchObject({
    passed: true,
    gate: { commands: [remembers, "vise fuzz --time 0.5"] },
    timeline: [{ verdict: "fail", errors: expect.stringContaining("isLong(5)") }, { verdict: "pass" }],
  });
  expect(changesOn(repo, reply.branch)).toBe("M\tlib.js");
});

test("--fuzz has the agent write a test for what was not compared", async () => {
  const lib = "export const size = (n) => (n?.constructor === Symbol ? 2 * 1 : 1);";
  const reaching = 'import { size } from "./lib.js"; size(Symbol());';
  const agent = `if grep -q 'were not compared'; then echo '${reaching}' > lib.test.js; fi
    echo '${lib.replace("2 * 1", "2")}' > lib.js`;
  const scripts = '"scripts": { "test": "node --test" }';
  const repo = project({ "package.json": `{ "private": true, "type": "module", ${scripts} }`, "lib.js": lib });
  const reply = await scripted(repo, agent, ...FLAGS);
  expect(reply).toMatchObject({
    passed: true,
    timeline: [{ verdict: "fail", errors: expect.stringContaining("lib.js:1") }, { verdict: "pass" }],
  });
});

test("--fuzz passes work that changes no code", async () => {
  expect(await scripted(project(FILES), "echo more >> README.md", ...FLAGS)).toMatchObject({ passed: true });
});
