import { expect, test } from "vitest";
import { expectOutcome, freeze, GREETER, project } from "../support/index.js";
import { expectFailures, testFile, vitestProject } from "../support/vitest.js";
import { PRICE, shop } from "./shop.js";

test("--probe selects by id, and run prints a probe's present value and journals nothing", async () => {
  const repo = await shop();
  repo.replace("lib.js", "=> 1", "=> 4711");
  const journal = repo.journal();
  expect(await repo.vise(["run", PRICE])).toMatchObject({ exit: 0, stdout: expect.stringContaining("4711") });
  expect(repo.journal()).toEqual(journal);

  const selected = await repo.json(["gate", "--probe", "price.test.js > rate"]);
  expect(selected).toMatchObject({ exit: 0, partial: true, counts: { declared: 1, pass: 1 } });
  expectOutcome(await repo.json(["gate", "--probe", "price.test.js > absent"]), "fix_invocation");
});

test("--probe takes a probe with its cases, and leaves those that only start alike", async () => {
  const repo = await freeze(
    vitestProject({
      "vise.toml": '[vise]\nversion = 1\n[vitest]\n[[probe]]\nid = "b.test.js"\nrun = "true"\n',
      "n.js": "export default 1;\n",
      "cases/x": "",
      "a.test.js": testFile(`
        import n from "./n.js";
        for (const title of ["parse", "parse: empty input", "parse [strict]", "cat:all"]) probe(title, () => n);
        probe("cat", { each: "cases/*", run: "cat n.js" });`),
      "b.test.js": testFile('probe("kept", () => 0);'),
    }),
  );
  const before = repo.lockfile().probes;
  repo.commit({ "n.js": "export default 2;\n" });
  const named = ["--probe", "a.test.js > parse", "--probe", "a.test.js > cat"];
  const ids = ["a.test.js > cat:cases/x", "a.test.js > parse"];
  expectOutcome(await repo.json(["record", ...named, "--i-reviewed-the-diff"]), "green");
  const after = repo.lockfile().probes;
  expect(Object.keys(before).filter((id) => JSON.stringify(before[id]) !== JSON.stringify(after[id]))).toEqual(ids);
  expect(await repo.json(["gate", ...named])).toMatchObject({ exit: 0, counts: { declared: 2, pass: 2 } });

  // This name is both an id of vise.toml and a test file.
  expectOutcome(await repo.json("record --probe b.test.js --i-reviewed-the-diff"), "green");
  expect(repo.lockfile().probes).toEqual(after);
});

test("a reviewed record accepts a changed value, and leaves every other entry as it was", async () => {
  const repo = await shop();
  const { [PRICE]: before, ...others } = repo.lockfile().probes;
  repo.replace("lib.js", "=> 1", "=> 4711");
  repo.commit();
  const preview = await repo.json("record --preview");
  expect(preview.review_diff).toMatch(/price\.test\.js > price.*- ?1.*\+ ?4711/s);
  expectOutcome(await repo.json(["record", "--accept", preview.candidate]), "green");
  expect(repo.lockfile().probes).toEqual({ ...others, [PRICE]: expect.not.objectContaining(before) });
  expect(Object.values(repo.baseline()).join()).toContain("4711");
});

test("status counts the probes and names edited probe files, and neither it nor doctor runs a test", async () => {
  const repo = await shop();
  expect(await repo.json("status")).toMatchObject({ state: "ready", lock: { valid: true, probes: 6 } });
  expect((await repo.vise("status")).stdout).not.toContain("price.test.js");
  const noteLoading = '(await import("node:fs")).writeFileSync(process.env.HOME + "/loaded", "");\n';
  repo.write({ "price.test.js": repo.read("price.test.js") + noteLoading });
  const { stdout } = await repo.vise("status");
  expect(stdout).toContain("price.test.js");
  expect(stdout).not.toContain("local.test.js");

  const findings = async () => JSON.stringify((await repo.json("doctor")).findings);
  expect(await findings()).not.toMatch(/vitest/i);
  repo.remove("node_modules/vitest");
  expect(await findings()).toMatch(/vitest/i);
  expect(repo.home.exists("loaded")).toBe(false);
});

test("init turns [vitest] on where it finds Vitest, and record then refuses what differs between processes", async () => {
  const repo = vitestProject({
    "noisy.test.js": testFile(`
      probe("steady", () => 1);
      probe("pid", () => process.pid);
      probe("id", () => ({ id: crypto.randomUUID() }));`),
  });
  repo.remove("vise.toml");
  await repo.json("init");
  repo.commit();
  const reply = await repo.json("record");
  expectOutcome(reply, "flake");
  expectFailures(reply, { "noisy.test.js > pid": /^flake/, "noisy.test.js > id": /^flake.*scrub: \["uuid"\]/s });
  expect(reply.counts).toMatchObject({ declared: 3, pass: 1 });
  expect(repo.baseline()).toEqual({});
});

test("without Vitest, init leaves [vitest] off", async () => {
  const repo = project(GREETER);
  repo.remove("vise.toml");
  await repo.json("init");
  expect(repo.read("vise.toml")).not.toMatch(/^\[vitest\]/m);
});
