import { existsSync, readdirSync } from "node:fs";
import { execaSync } from "execa";
import { expect, test, vi } from "vitest";
import { fuzz } from "../../dist/api.js";
import { freeze, project, temporaryFolder, until } from "../support/index.js";

const SOURCE = "export const shipping = (total) => (total > 4999 ? 0 : 490);\n";
const LIBRARY = {
  "package.json": '{ "name": "shop", "type": "module", "exports": "./index.js" }',
  "index.js": SOURCE,
  "probes/api.calls.js": 'import { shipping } from "shop";\n\nshipping(20);\n',
  "vise.toml": '[vise]\nversion = 1\n\n[[probe]]\nid = "api"\ncalls = "probes/api.calls.js"\n',
};
const FOUND = { verdict: "red", differences: [{ input: "shipping(4999)" }] };
const UNCHECKED = expect.stringContaining("was not checked");
const RUN = "fuzz --seed 1 --runs 1500";

function library(files = {}) {
  const repo = project({ ...LIBRARY, ...files });
  repo.env.TMPDIR = temporaryFolder().root;
  return repo;
}
const withTables = (tables) => ({ "vise.toml": `${LIBRARY["vise.toml"]}\n${tables}\n` });
const plant = (repo) => repo.replace("index.js", "> 4999", ">= 4999");
const refusal = (detail) => ({ exit: 2, verdict: "indeterminate", next: { detail: expect.stringMatching(detail) } });
const cachedSides = ({ env }) => {
  const cache = `${env.TMPDIR}/vise-fuzz-${process.getuid?.()}`;
  return existsSync(cache) ? readdirSync(cache).map((name) => `${cache}/${name}`) : [];
};

test("a shallow clone names the fetch that it needs", async () => {
  const repo = await freeze(library());
  repo.commit({ "NOTES.md": "a" });
  const clone = repo.clone("--depth=1");
  plant(clone);
  expect(await clone.json(`${RUN} --since HEAD~1`)).toMatchObject(refusal(/shallow clone.*git fetch --unshallow/));
  expect(await clone.json(RUN)).toMatchObject(refusal(/shallow clone.*--since REF/));
  expect(await clone.json(`${RUN} --since HEAD`, { env: { TMPDIR: repo.env.TMPDIR } })).toMatchObject(FOUND);
});

test("an old side that does not build is blamed, with its output, every time", async () => {
  const repo = library({ ...withTables('[setup]\nrun = "sh build.sh"'), "build.sh": "echo no compiler; exit 3" });
  repo.write({ "build.sh": "true" });
  const blamed = { ...refusal(/the old side, \w{7}, does not build.*--since REF/), notes: ["no compiler"] };
  expect([await repo.json(RUN), await repo.json(RUN)]).toMatchObject([blamed, blamed]);
});

test("an old side that needs an ignored file does not match its baseline", async () => {
  const source = `import { existsSync } from "node:fs";
    const fee = existsSync(new URL("out/fee", import.meta.url)) ? 490 : 1;\n${SOURCE.replace("490", "fee")}`;
  const repo = library({ "index.js": source, "out/fee": "" });
  plant(await freeze(repo));
  expect(await repo.json(RUN)).toMatchObject(refusal(/does not match the baseline.*api:shipping\(20\).*\[setup\]/));
});

test("commands are held to the baseline too, and only when the side is made", async () => {
  const probe = `[[probe]]\nid = "say"\nrun = 'sh say.sh'\neach_line = "lines.txt"`;
  const say = 'echo "$VISE_LINE"; if [ "$VISE_LINE" = marked ]; then echo >> ~/count; fi 2>/dev/null; true\n';
  const repo = await freeze(library({ ...withTables(probe), "lines.txt": "marked\n", "say.sh": say }));
  const count = () => repo.home.read("count").length;
  const fuzzSay = async (flags = "") => {
    const before = count();
    return { ...(await repo.json(`fuzz --probe say --runs 0 --no-sandbox ${flags}`)), ran: count() - before };
  };
  repo.write({ "say.sh": `${say}# a comment\n` });
  const first = await fuzzSay();
  expect(first).toMatchObject({ verdict: "clear", notes: expect.not.arrayContaining([UNCHECKED]) });
  expect((await fuzzSay()).ran).toBe(first.ran - 1);

  repo.commit({ "say.sh": "echo broken\n" });
  repo.write({ "say.sh": "echo  broken\n" });
  expect(await fuzzSay("--since HEAD")).toMatchObject(
    refusal(/does not match the baseline.*say:marked.*gate is green/),
  );
});

test("a call that is not recorded, an unmet pin and a probe that is not fuzzed do not count against the old side", async () => {
  const pin = `[[probe]]\nid = "pin"\nrun = "cat"\nstdin = "in.txt"\nexpect.stdout = "spec.txt"`;
  const other = `[[probe]]\nid = "other"\nrun = "cat other.txt"`;
  const repo = library({ ...withTables(`${pin}\n\n${other}`), "in.txt": "a", "spec.txt": "b", "other.txt": "a" });
  expect(await repo.json("record")).toMatchObject({ exit: 0 });
  repo.commit({ "other.txt": "b", "probes/api.calls.js": `${LIBRARY["probes/api.calls.js"]}shipping(30);\n` });
  plant(repo);
  expect(await repo.json("fuzz --seed 1 --runs 300 --no-sandbox")).toMatchObject({
    ...FOUND,
    notes: expect.not.arrayContaining([UNCHECKED]),
  });
});

test("a result that holds the checkout's path is no mismatch", async () => {
  const probe = `[[probe]]\nid = "where"\nrun = "pwd"\neach_line = "lines.txt"`;
  const repo = await freeze(library({ ...withTables(probe), "lines.txt": "a\n" }));
  plant(repo);
  const { verdict, notes } = await repo.json("fuzz --probe where --runs 0 --no-sandbox");
  expect([verdict, notes[0]]).toEqual([
    "indeterminate",
    expect.stringMatching(/not checked.*where:a.*path of the checkout/),
  ]);
});

test("with another fingerprint the baseline decides nothing, and a note says so", async () => {
  const repo = library(withTables('[env]\nfingerprint = ["cat ~/tool"]'));
  repo.home.write({ tool: "1" });
  await freeze(repo);
  repo.home.write({ tool: "2" });
  repo.commit({ "index.js": SOURCE.replace("490", "500") });
  plant(repo);
  expect(await repo.json(`${RUN} --since HEAD`)).toMatchObject({
    ...FOUND,
    notes: [expect.stringMatching(/not checked against its baseline.*was "1", is "2"/)],
  });
});

async function expectEnded(pids: string[]) {
  const isRunning = () => /^[^Z]/m.test(execaSync("ps", ["-o", "stat=", "-p", pids.join()], { reject: false }).stdout);
  expect(pids.length).toBeGreaterThan(0);
  await until(() => !isRunning());
}

async function expectNothingLeft(repo, pids: string[]) {
  await expectEnded(pids);
  expect(readdirSync(repo.env.TMPDIR).filter((name) => /^vise-(?!fuzz-)/.test(name))).toEqual([]);
  expect(repo.git("worktree", "list").split("\n")).toHaveLength(1);
}

function descendantsOf(pid: number | string): string[] {
  const children = execaSync("pgrep", ["-P", String(pid)], { reject: false })
    .stdout.split("\n")
    .filter(Boolean);
  return children.flatMap((child) => [child, ...descendantsOf(child)]);
}

test("an interrupt prints what was found, and leaves no process", async () => {
  // Only a varied line sleeps, which shows that the search is under way.
  const probe = `[[probe]]\nid = "say"\nrun = '[ "$VISE_LINE" = a ] || sleep 0.4321'\neach_line = "lines.txt"`;
  const repo = library({ ...withTables(probe), "lines.txt": "a\n" });
  repo.replace("index.js", "490", "491");
  const running = repo.start("fuzz --time 100 --no-sandbox");
  await until(() => !execaSync("pgrep", ["-f", "^sleep 0.4321"], { reject: false }).failed);
  const pids = descendantsOf(running.pid);
  running.signal("SIGINT");
  expect(await running.finished).toMatchObject({
    exit: 1,
    stdout: expect.stringMatching(/- 490\n *\+ 491.*FUZZ RED/s),
  });
  await expectNothingLeft(repo, pids);
});

test.for([
  ["SIGINT", 130],
  ["SIGTERM", 143],
  ["SIGKILL", undefined],
] as const)("%s during a build leaves no process, and nothing that the next run trips over", async ([signal, exit]) => {
  const busy = "mkdir out || exit; while [ -e hold ]; do echo spoilt > index.js; touch out/started; done";
  const repo = library(withTables(`[setup]\nrun = "${busy}"`));
  repo.write({ hold: "" });
  const running = repo.start(RUN);
  await until(() => cachedSides(repo).some((side) => existsSync(`${side}/tree/out/started`)));
  const pids = descendantsOf(running.pid);
  running.signal(signal);
  expect(await running.finished).toMatchObject(
    exit ? { exit, output: expect.stringContaining(`interrupted by ${signal}`) } : { signal },
  );
  await (exit ? expectNothingLeft(repo, pids) : expectEnded(pids));
  repo.git("clean", "--force", "hold");
  plant(repo);
  expect(await repo.json(RUN)).toMatchObject(FOUND);
  expect(cachedSides(repo)).toHaveLength(2);
});

test("vise/api finds, stops, aborts and refuses, and never throws", async () => {
  const repo = library();
  vi.stubEnv("TMPDIR", repo.env.TMPDIR);
  const options = { cwd: repo.root, seed: 1 };
  expect(await fuzz(options)).toMatchObject({ exit: 2, unchanged: true });
  plant(repo);
  expect(await fuzz({ ...options, since: "nowhere" })).toMatchObject(refusal(/knows no commit "nowhere".*fetch/));
  expect(await fuzz({ ...options, runs: 1500 })).toMatchObject({ cmd: "fuzz", exit: 1, ...FOUND });

  const at = (stage) => {
    const controller = new AbortController();
    return { signal: controller.signal, onEvent: (event) => event.stage === stage && controller.abort() };
  };
  const { signal: stop, onEvent } = at("fuzzing");
  expect(await fuzz({ ...options, time: 100, stop, onEvent })).toMatchObject(FOUND);
  for (const stage of ["building both sides", "fuzzing"])
    expect(await fuzz({ ...options, time: 100, ...at(stage) })).toMatchObject(refusal(/interrupted by the caller/));
  expect(readdirSync(repo.env.TMPDIR).filter((name) => /^vise-(?!fuzz-)/.test(name))).toEqual([]);
});

test("a build with no source maps is not clear unless an input ran the changed source", async () => {
  const source = `${SOURCE}export function label(text) {
    if (text.length > 1e6)
      return "long";
    return text.replace(/a/, "b");
  }\n`;
  const repo = library({
    ...withTables('[setup]\nrun = "mkdir -p dist && cp index.js dist"'),
    "package.json": LIBRARY["package.json"].replace("./index", "./dist/index"),
    ".gitignore": "dist/\n",
    "index.js": source,
  });
  const afterEdit = (from, to) => {
    repo.write({ "index.js": source.replace(from, to) });
    return repo.json("fuzz --seed 1 --runs 300");
  };
  expect(await afterEdit('"long"', '"too long"')).toMatchObject({
    ...refusal(/write a test that reaches index\.js:4/),
    lines: { changed: 1, reached: 0, unreached: ["index.js:4"] },
  });
  for (const [from, to] of [
    ["> 1e6", ">= 1e6 + 1"],
    ['/a/, "b"', "/a/, `b`"],
  ])
    expect(await afterEdit(from, to)).toMatchObject({ verdict: "clear", lines: { changed: 1, reached: 1 }, notes: [] });
});
