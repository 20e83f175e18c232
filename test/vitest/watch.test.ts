import { expect, test } from "vitest";
import { freeze, manifest, until } from "../support/index.js";
import { testFile, verdictLines, vitestProject } from "../support/vitest.js";

test("watch mode runs setup each time, judges reruns as partial, journals nothing and lets go of the lock", async () => {
  const setup = { run: 'echo setup >> "$HOME/log"' };
  const repo = await freeze(
    vitestProject({
      "vise.toml": manifest({ greet: "echo hello" }, { vitest: {}, setup }),
      "lib.js": "export const one = 1;\n",
      "a.test.js": testFile(`
        import { appendFileSync } from "node:fs";
        import { one } from "./lib.js";
        appendFileSync(process.env.HOME + "/log", "collect\\n");
        probe("one", () => one);`),
      "b.test.js": testFile('probe("two", () => 2);'),
    }),
  );
  const journal = repo.journal();
  repo.home.write({ log: "", output: "" });
  const watch = 'exec node node_modules/vitest/vitest.mjs --watch --reporter=vise > "$HOME/output" 2>&1';
  repo.spawn("sh", ["-c", watch], { env: { NO_COLOR: "1" } });
  const output = () => repo.home.read("output");
  let seen = 0;

  async function verdictAfter(change: () => void) {
    repo.home.write({ log: "" });
    change();
    const line = await until(() => verdictLines(output())[seen]).catch(output);
    seen++;
    expect(repo.home.lines("log").slice(0, 2), output()).toEqual(["setup", "collect"]);
    await until(() => !repo.exists(".vise/run.lock"));
    return line;
  }

  expect(await verdictAfter(() => {})).toBe("GATE GREEN — 3/3");
  expect(await verdictAfter(() => repo.replace("lib.js", "1", "11"))).toMatch(/^GATE RED .*a\.test\.js > one/);
  expect(await verdictAfter(() => repo.replace("lib.js", "11", "1"))).toMatch(/^GATE PARTIAL/);
  expect(repo.journal()).toEqual(journal);
});
