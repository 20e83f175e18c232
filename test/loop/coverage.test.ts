import { expect, test } from "vitest";
import { manifest, project, recorded } from "../support/index.js";
import { changesOn, GREETING, scripted } from "./support.js";

test("--min-coverage fails an attempt whose lines no probe runs, and the JSON counts them", async () => {
  const repo = await recorded({ "vise.toml": manifest({ main: "node main.js" }), "main.js": "console.log(1);\n" });
  const agent = `echo 'console.log(2 - 1);' > main.js
    grep -q 'not executed: main.js:2' || echo 'function idle() {}' >> main.js`;
  const reply = await scripted(repo, agent, "--min-coverage", "100");
  expect(reply).toMatchObject({
    passed: true,
    gate: { commands: ["vise gate", "vise coverage --fail-under 100"] },
    coverage: { executed: 1, load_only: 0, not_executed: 0, percent: 100, unmeasured: [] },
    timeline: [{ verdict: "fail", errors: expect.stringContaining("1/2 changed lines") }, { verdict: "pass" }],
  });
  expect(changesOn(repo, reply.branch)).toBe("M\tmain.js");
});

test("a pass that was held to less coverage is redone", async () => {
  const repo = await recorded({ "vise.toml": manifest({ idle: "true" }) });
  expect(await scripted(repo, "echo 'f();' > a.js")).toMatchObject({ passed: true });
  const reply = await scripted(repo, "echo 'f();' > a.js", "--min-coverage", "50", "-n", "1");
  expect(reply).toMatchObject({ state: "failed", coverage: { percent: 0 } });
});

test("--min-coverage is refused without a baseline", async () => {
  const reply = await scripted(project(GREETING), "true", "--verify", "true", "--min-coverage", "50");
  expect([reply.exit, reply.next.detail]).toEqual([2, expect.stringContaining("no baseline")]);
});
