import { readFileSync } from "node:fs";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { CLI, type Project } from "../../support/index.js";
import { greeter } from "../support.js";

/** Words that only the loop's code and the model SDK hold. Minifying keeps them. */
const TELLTALES = ["failed twice in a row", "Vise-Loop", "AI_GATEWAY_API_KEY", "vercel.ai.error", "cache_read_mtok"];

/** The telltales in all that Node compiled for a command. V8's coverage lists every script, however it was loaded. */
async function loadedBy(repo: Project, args: string, telltales = TELLTALES) {
  const folder = args.replace(/\W/g, "");
  await repo.vise(args, { env: { NODE_V8_COVERAGE: repo.home.path(folder) } });
  const code = repo.home
    .list(folder)
    .flatMap((name) => JSON.parse(repo.home.read(`${folder}/${name}`)).result)
    .filter(({ url }) => url.includes(dirname(CLI)))
    .map(({ url }) => readFileSync(url.replace("file://", ""), "utf8"));
  expect(code.join()).toContain("never judged");
  return telltales.filter((words) => code.some((text) => text.includes(words)));
}

test("only coverage loads the parser and the source map reader", async () => {
  const repo = await greeter();
  const libraries = ["BABEL_PARSER_SYNTAX_ERROR", "sourcesContent"];
  expect(await loadedBy(repo, "gate", libraries)).toEqual([]);
  expect(await loadedBy(repo, "coverage", libraries)).toEqual(libraries);
});

test("the gate loads none of the loop's code or the model SDK, green or red", async () => {
  const repo = await greeter();
  expect(await loadedBy(repo, "gate")).toEqual([]);
  repo.write({ "src/greet.sh": "echo Bye\n" });
  expect(await loadedBy(repo, "verify")).toEqual([]);
  // With no key, this ends just after the SDK has loaded.
  expect(await loadedBy(repo, "loop run x")).toEqual(TELLTALES);
});
