import { expect, test } from "vitest";
import {
  counts,
  expectOutcome,
  explanation,
  freeze,
  manifest,
  type Project,
  project,
  recorded,
  sha256,
} from "../support/index.js";

const logged = (id: string, work = "sleep 0.05") => `echo ${id} >> "$HOME/log"; ${work}; echo ${id} >> "$HOME/log"`;

/** A probe that ran alone wrote both of its lines next to each other. */
function expectRanAlone(repo: Project, id: string) {
  const log = repo.home.lines("log").join(" ");
  expect(log).toContain(id);
  expect(log.replaceAll(`${id} ${id}`, ""), log).not.toContain(id);
}

test("with two jobs, two probes that wait for each other finish", async () => {
  const meet = (me: string, you: string) => `touch "$HOME/${me}"; until [ -e "$HOME/${you}" ]; do sleep 0.02; done`;
  const repo = project({ "vise.toml": manifest({ a: meet("a", "b"), b: meet("b", "a") }, { vise: { jobs: 2 } }) });
  await freeze(repo);

  repo.home.remove("a");
  repo.home.remove("b");
  repo.replace("vise.toml", "jobs = 2", "jobs = 1");
  expectOutcome(await repo.json("gate --jobs 2"), "green");
});

test.each([
  { when: "jobs is absent", vise: {}, command: "record" },
  { when: "--jobs 1 overrides the manifest", vise: { jobs: 4 }, command: "record --jobs 1" },
])("probes run one at a time when $when", async ({ vise, command }) => {
  const repo = project({ "vise.toml": manifest({ a: logged("a"), b: logged("b") }, { vise }) });
  expectOutcome(await repo.json(command), "green");
  expect(repo.home.lines("log").join("")).toBe("aabbaabb");
});

test("a serial probe never runs beside another", async () => {
  const probes = { a: logged("a"), solo: { run: logged("solo"), serial: true }, b: logged("b") };
  expectRanAlone(await recorded({ "vise.toml": manifest(probes, { vise: { jobs: 4 } }) }), "solo");
});

test("probes that share an artifact never overlap", async () => {
  const writes = (id: string, path: string) => ({
    run: logged(id, `mkdir -p out; echo ${id} > out/shared; sleep 0.05`),
    files: [path],
  });
  const repo = await recorded({
    "vise.toml": manifest({ a: writes("a", "out/shared"), b: writes("b", "./out/shared") }, { vise: { jobs: 4 } }),
  });
  expectRanAlone(repo, "a");
  expect(Object.values(repo.lockfile().probes.a.files)).toEqual([sha256("a\n")]);
});

test("with several jobs, record's second pass runs in reverse", async () => {
  const probes = Object.fromEntries(
    ["a", "b", "c"].map((id) => [id, { run: `echo ${id} >> "$HOME/log"`, serial: true }]),
  );
  const repo = await recorded({ "vise.toml": manifest(probes, { vise: { jobs: 2 } }) });
  expect(repo.home.lines("log").join("")).toBe("abccba");
});

test("probes that agree only when alone are told to be serial", async () => {
  const contends =
    'touch "$HOME/busy.$$"; sleep 0.25; ls "$HOME" | grep busy | grep -v "\\.$$\\$"; sleep 0.05; rm "$HOME/busy.$$"';
  const reply = await project({ "vise.toml": manifest({ a: contends, b: contends }, { vise: { jobs: 2 } }) }).json(
    "record",
  );
  expectOutcome(reply, "flake");
  expect(explanation(reply)).toContain("serial");
});

test("output does not depend on scheduling", async () => {
  const probes = { slow: "sleep 0.1; cat word", quick: "cat word word", steady: "true" };
  const repo = await recorded({ "vise.toml": manifest(probes, { vise: { jobs: "auto" } }), word: "old\n" });
  repo.write({ word: "new\n" });
  const alone = await repo.vise("verify --json --jobs 1");
  expect(alone.exit).toBe(1);
  expect(await repo.vise("verify --json --jobs 3")).toEqual(alone);
});

test("--bail stops at the first confirmed failure, and next time tries that probe first", async () => {
  const reads = (id: string) => `echo ${id} >> "$HOME/log"; cat ${id}`;
  const repo = await recorded({
    "vise.toml": manifest({ a: reads("a"), b: reads("b"), c: reads("c") }),
    a: "",
    b: "",
    c: "",
  });
  repo.write({ b: "changed", c: "changed" });

  repo.home.remove("log");
  const reply = await repo.json("gate --bail");
  expectOutcome(reply, "behavior", ["b"]);
  expect(reply.counts).toEqual(counts({ declared: 3, pass: 1, behavior: 1, skipped: 1 }));
  expect(repo.home.lines("log")).toEqual(["a", "b", "b"]);

  repo.home.remove("log");
  expectOutcome(await repo.json("gate --bail"), "behavior", ["b"]);
  expect(repo.home.lines("log")).toEqual(["b", "b"]);

  repo.git("checkout", ".");
  expect(await repo.json("gate --bail")).toMatchObject({ exit: 0, counts: { pass: 3 } });
});
