import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { expectOutcome, recorded, requireTool } from "../support/index.js";
import { IGNORE_LINES } from "../support/project.js";
import { marked } from "./support.js";

const [, RECIPE] = readFileSync(new URL("../../docs/coverage.md", import.meta.url), "utf8").split("\n### C\n");
const block = (language: string) => RECIPE.split(`\`\`\`${language}\n`)[1].split("```")[0];

const SIGN = `#include <stdio.h>
#include <stdlib.h>
int main(int count, char **words) { // ran
  if (atoi(words[1]) < 0) // ran
    puts("negative"); // missed
  else
    puts("positive"); // ran
  return 3; // ran
}
`;

test("the manual's recipe measures C, and the next gate judges a plain build", async () => {
  requireTool("lcov", ["--version"], "lcov");
  const repo = await recorded({
    ".gitignore": `${IGNORE_LINES}build/\n`,
    "vise.toml": block("toml"),
    "covered.sh": block("sh"),
    "sign.c": SIGN,
  });
  const reply = await repo.json("coverage --all");
  expect(reply.files, JSON.stringify(reply)).toEqual({ "sign.c": marked(SIGN) });
  expect(reply.notes.join()).not.toMatch(/positive/);
  expect(repo.read("build/app")).toContain(".gcda");

  expectOutcome(await repo.json("gate"), "green");
  expect(repo.read("build/app")).not.toContain(".gcda");
});
