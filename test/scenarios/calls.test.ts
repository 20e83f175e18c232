import { expect, test } from "vitest";
import { review } from "../../src/actions/review/review.js";
import { expectOutcome, explanation, manifest, project, recorded } from "../support/index.js";

const IMPORT = 'import { split, upper } from "lib";\n';
const LIBRARY = {
  "vise.toml": manifest({ api: { calls: "api.calls.js" } }),
  "package.json": JSON.stringify({ name: "lib", type: "module", main: "index.js" }),
  "index.js": 'export const split = (text) => text.split(",");\nexport const upper = (text) => text.toUpperCase();\n',
  "api.calls.js": `${IMPORT}upper("x");\nsplit("a,b");\n`,
};
const UPPER = 'api:upper("x")';

test("a file takes one entry and one blob, and each call is judged alone", async () => {
  const repo = await recorded(LIBRARY);
  expect(Object.keys(repo.lockfile())).toEqual(["v", "fingerprint", "calls"]);
  const blobs = repo.list(".vise/blobs");
  expect(blobs).toEqual([repo.lockfile().calls.api.replace("sha256:", "")]);
  expect(repo.read(`.vise/blobs/${blobs[0]}`)).toContain('upper("x")\n  "X"\n');

  repo.write({ "api.calls.js": `${IMPORT}split('a,b') // moved\nupper( 'x' )\n` });
  expectOutcome(await repo.json("gate"), "green");
  repo.replace("index.js", "toUpperCase", "toLowerCase");
  const reply = await repo.json("verify");
  expectOutcome(reply, "behavior", [UPPER]);
  expect(reply.failures[UPPER].diff).toContain('- "X"\n+ "x"');
  expect((await repo.vise(["run", UPPER])).stdout).toBe('"x"\n');
});

test("--new and --probe record call by call, and the readers of history see that", async () => {
  const repo = await recorded(LIBRARY);
  repo.replace("index.js", "toUpperCase", "toLowerCase");
  repo.commit({ "api.calls.js": `${repo.read("api.calls.js")}split("");\n` });
  expectOutcome(await repo.json("record --new"), "green");
  expectOutcome(await repo.json("gate"), "behavior", [UPPER]);
  expectOutcome(await repo.json(["record", "--probe", UPPER, "--i-reviewed-the-diff"]), "green");
  expect(repo.list(".vise/blobs")).toHaveLength(1);

  const diff = await repo.json("diff");
  expect(diff.changed).toEqual(['api:split("")', UPPER]);
  expect(diff.review_diff).toMatch(/- "X"\n *\+ "x"/);
  expect(explanation(await repo.json("gate --against HEAD"))).toContain(`vise.lock (api:split(""), ${UPPER})`);
  repo.commit();
  expectOutcome(await repo.json("gate --against HEAD"), "green");
});

test("a review accepts one call and keeps the other's result", async () => {
  const repo = await recorded(LIBRARY);
  repo.write({ "index.js": 'export const split = () => [];\nexport const upper = () => "x";\n' });
  const decide = async (items) => items.map(({ ids }) => (ids.includes(UPPER) ? "accepted" : "rejected"));
  expect(await review({ cwd: repo.root, decide })).toMatchObject({ accepted: [UPPER], written: true });
  expectOutcome(await repo.json("gate"), "behavior", ['api:split("a,b")']);
});

test("a damaged list of calls is exit 2, and a reviewed recording repairs it", async () => {
  const repo = await recorded(LIBRARY);
  repo.replace(`.vise/blobs/${repo.list(".vise/blobs")[0]}`, '"X"', '"x"');
  expectOutcome(await repo.json("gate"), "human", ["vise.lock"]);
  const { candidate } = await repo.json("record --preview");
  await repo.json(["record", "--accept", candidate]);
  expectOutcome(await repo.json("gate"), "green");
});

test("a call that exits fails alone, a lost export is behavior, and a load failure is said once", async () => {
  const repo = await recorded(LIBRARY);
  repo.replace("index.js", "text.toUpperCase()", "process.exit(3)");
  const reply = await repo.json("gate");
  expectOutcome(reply, "fix_probe", [UPPER]);
  expect(reply.counts.pass).toBe(1);

  repo.replace("index.js", "const upper", "const shout");
  expectOutcome(await repo.json("gate"), "behavior", ["api", UPPER]);
  expect(explanation(await repo.json("record --preview"))).toContain('not exported: upper from "lib"');

  repo.write({ "api.calls.js": `${IMPORT}split("a,b");` });
  expectOutcome(await repo.json(["gate", "--probe", 'api:split("a,b")']), "behavior", ["api"]);

  repo.write({ ...LIBRARY, "index.js": 'throw new Error("broken");' });
  const broken = await repo.json("gate");
  expectOutcome(broken, "behavior", ["api"]);
  expect(explanation(broken)).toContain('cannot import "lib": Error: broken');
  expectOutcome(await repo.json("record --preview"), "fix_probe", ["api"]);
});

test("a module that Node no longer loads is red", async () => {
  const repo = await recorded(LIBRARY);
  repo.write({ "text.js": LIBRARY["index.js"], "index.js": 'export * from "./text";' });
  const reply = await repo.json("gate");
  expect(reply).toMatchObject({ exit: 1, verdict: "red" });
  expect(explanation(reply)).toContain("Cannot find module './text' imported from ./index.js");
});

const STATEFUL = "let last; export const split = (text) => last ?? text; export const upper = (text) => (last = text);";

test("calls that depend on their order do not record, not even one at a time", async () => {
  const repo = await recorded({ ...LIBRARY, "index.js": STATEFUL, "api.calls.js": `${IMPORT}split("a");` });
  repo.commit({ "api.calls.js": `${IMPORT}split("a"); upper("x");` });
  for (const command of ["record --preview", "record --new"]) {
    const { failures } = await repo.json(command);
    expect(Object.keys(failures)).toEqual(['api:split("a")']);
    expect(failures['api:split("a")'].detail).toContain("depends on which calls ran before it");
  }
});

test("state that a change leaks from one call to the next is behavior", async () => {
  const repo = await recorded(LIBRARY);
  repo.write({
    "index.js": `let tail = "";
      export const split = (text) => ((tail = "!"), text.split(","));
      export const upper = (text) => text.toUpperCase() + tail;`,
  });
  expectOutcome(await repo.json("gate"), "behavior", [UPPER]);
});

test("serializers, scrub and keep apply to each call", async () => {
  const repo = await recorded({
    ...LIBRARY,
    "vise.toml": manifest(
      { api: { calls: "api.calls.js", scrub: [{ pattern: "X", with: "<x>" }] } },
      { vise: { keep: 20 }, values: { serializers: "lists.js" } },
    ),
    "lists.js": 'export default { test: Array.isArray, serialize: (list) => list.join("+") };',
    "api.calls.js": `${IMPORT}upper("x"); split("a,b"); upper("a".repeat(30));`,
  });
  const list = repo.read(`.vise/blobs/${repo.list(".vise/blobs")[0]}`);
  for (const result of ['  "<x>"\n', "  a+b\n", "\\ too large to keep: sha256:"]) expect(list).toContain(result);
  expectOutcome(await repo.json("gate"), "green");
});

test("an ignored entry point needs a [setup]", async () => {
  const repo = project({ ...LIBRARY, ".gitignore": ".vise/\nindex.js\n" });
  const reply = await repo.json("record");
  expectOutcome(reply, "human", ["api"]);
  expect(explanation(reply)).toContain("there is no [setup] to build it");
});
