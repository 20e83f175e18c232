import { expect, test } from "vitest";
import { project } from "../support/index.js";

test.each([
  ["2.9.5", true],
  ["2.29.3", true],
  ["2.30.0", false],
  ["2.39.5 (Apple Git-154)", false],
])("doctor finds git %s too old: %s", async (version, isOld) => {
  const repo = project();
  repo.home.write({
    git: `#!/bin/sh\nif [ "$1" = version ]; then echo "git version ${version}"; else PATH=\${PATH#*:} exec git "$@"; fi\n`,
  });
  const { findings } = await repo.json("doctor", { env: { PATH: `${repo.home.root}:${repo.env.PATH}` } });
  expect(findings.some(({ check }) => check === "git-version")).toBe(isOld);
});
