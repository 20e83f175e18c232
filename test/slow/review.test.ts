import { expect, test } from "vitest";
import { expectOutcome, freeze, manifest, project, recorded } from "../support/index.js";
import { inTerminal } from "../support/terminal.js";
import { testFile, vitestProject } from "../support/vitest.js";

/** Two groups: three greetings reworded, and two totals changed. */
async function changed() {
  const greetings = ["ada", "bob", "eve"].map((name) => [name, `echo "$(cat greeting), ${name}"`]);
  const totals = ["east", "west"].map((region) => [region, `echo "${region} total $(cat total)"`]);
  const repo = await recorded({
    "vise.toml": manifest(Object.fromEntries([...greetings, ...totals])),
    greeting: "Hello",
    total: "12",
  });
  repo.commit({ greeting: "Hi", total: "13" });
  return repo;
}

test("after one group is accepted and another rejected, the gate is red on exactly the rejected probes", async () => {
  const repo = await changed();
  const terminal = await inTerminal(repo, "review");
  expect(await terminal.sees("Reviewing 1 of 2")).toMatch(/- east total 12\s+\+ east total 13/);
  await terminal.press("r");
  expect(await terminal.sees("Reviewing 2 of 2")).not.toContain("Hi, eve");
  await terminal.press("v");
  await terminal.sees("+ Hi, eve");
  await terminal.press("a");
  expect(await terminal.sees("exit 0")).toMatch(/accepted: ada, bob, eve\s+rejected: east, west/);
  expectOutcome(await repo.json("gate"), "behavior", ["east", "west"]);
});

test("the causes of a red fuzz run are stepped through with no baseline, and what is accepted stays so", async () => {
  const source = (unit, fee) => `exports.unit = () => "${unit}";\nexports.fee = () => ${fee};\n`;
  const repo = project({ "package.json": '{ "name": "a", "main": "a.js" }', "a.js": source("usd", 50) });
  repo.write({ "a.js": source("USD", 5) });
  const causes = async (flags = "") =>
    (await repo.json(`fuzz --runs 0${flags}`)).differences.map(({ at }) => at.join());
  const [first, second] = await causes();
  const terminal = await inTerminal(repo, "review");
  expect(await terminal.sees("Reviewing 1 of 2")).toMatch(
    new RegExp(`the edit at ${first}.*- exports.*\\+ exports.*\\(\\)`, "s"),
  );
  await terminal.press("a");
  await terminal.sees("Reviewing 2 of 2");
  await terminal.press("r");
  expect(await terminal.sees("exit 0")).toContain(`undo the edits at ${second}`);
  expect([await causes(), await causes(" --no-trailers")]).toEqual([[second], [first, second]]);
});

test("what is written is what was shown, although the code has changed since", async () => {
  const repo = await changed();
  const terminal = await inTerminal(repo, "review");
  await terminal.sees("Reviewing 1 of 2");
  repo.write({ total: "14" });
  await terminal.press("a");
  await terminal.press("a");
  await terminal.sees("exit 0");
  expectOutcome(await repo.json("gate"), "behavior", ["east", "west"]);
  repo.write({ total: "13" });
  expectOutcome(await repo.json("gate"), "green");
});

test.each(["q", "C-c", "SIGKILL"])("%s after an acceptance writes nothing", async (ending) => {
  const repo = await changed();
  const before = repo.baseline();
  const terminal = await inTerminal(repo, "review");
  await terminal.sees("Reviewing 1 of 2");
  await terminal.press("a");
  await terminal.sees("Reviewing 2 of 2");
  if (ending === "SIGKILL") process.kill(terminal.pid(), ending);
  else await terminal.press(ending);
  await terminal.sees("exit ");
  expect(repo.baseline()).toEqual(before);
  expectOutcome(await repo.json("gate"), "behavior", ["ada", "bob", "eve", "east", "west"]);
});

test("test-file probes are reviewed and re-recorded one by one", async () => {
  const file = (...values: unknown[]) => ({
    "a.test.js": testFile(values.map((value, at) => `probe("p${at}", () => ${JSON.stringify(value)});`).join("\n")),
  });
  const repo = await freeze(vitestProject(file(1, "one", true)));
  repo.commit(file(2, "two", false));
  expectOutcome(await repo.json(["record", "--probe", "a.test.js > p2", "--i-reviewed-the-diff"]), "green");
  const terminal = await inTerminal(repo, "review", repo.path("node_modules/vise/dist/bin/vise.cjs"));
  await terminal.sees("Reviewing 1 of 2");
  await terminal.press("a");
  await terminal.press("s");
  await terminal.sees("exit 0");
  expect(Object.keys((await repo.json("gate")).failures)).toEqual(["a.test.js > p1"]);
});
