import { expect, test } from "vitest";
import { answerHook } from "../../src/agents/hook/hook.js";
import { expectOutcome } from "../support/index.js";
import { expectFailures, recordedOnce, testFile, vitestConfig, vitestProject } from "../support/vitest.js";

const manifest = (path: string) =>
  `[vise]\nversion = 1\nprotect = ["spare/*"]\n\n[vitest]\n\n[values]\nserializers = "${path}"\n`;
/** A serializer that writes its own name for a value that lists it. */
const named = (name: string) => `{ test: (value) => value?.by?.includes("${name}"), serialize: () => "${name}" }`;

const FILES = {
  "vise.toml": manifest("serializers.ts"),
  "vitest.config.js": vitestConfig({ snapshotSerializers: ["./first.js", "./second.js"] }),
  "first.js": `export default ${named("first")};`,
  "second.js": `export default ${named("second")};`,
  "spare/one.js": "export default [];",
  "spare/two.js": "export default [];",
  "money.ts": "export class Money { #cents = 150; format(): string { return '$' + this.#cents / 100; } }",
  "serializers.ts": `import { Money } from "./money";
    export default [${named("module")}, { test: (value: unknown) => value instanceof Money, print: (money) => money.format() }];`,
  "a.test.js": testFile(`
    import { Money } from "./money";
    expect.addSnapshotSerializer(${named("added")});
    probe("order", () => [["first"], ["first", "second"], ["second", "added"], ["added", "module"]].map((by) => ({ by })));
    probe("class", () => new Money());
    probe("built-in", () => ({ $$typeof: Symbol.for("jest.asymmetricMatcher"), toAsymmetricMatcher: () => "theirs" }));
    test("late", () => {
      expect(new Money()).toMatchBaseline();
      expect(1).toMatchInlineSnapshot("1");
      expect.addSnapshotSerializer({ test: () => true, serialize: () => "anything" });
      expect(1).toMatchBaseline();
    });`),
};
const recorded = recordedOnce(FILES);

test("the manifest's serializers come first, then Vitest's from the latest on, and never its built-in ones", async () => {
  const repo = await recorded();
  const { probes } = repo.lockfile();
  const frozen = (id: string) => repo.read(`.vise/blobs/${probes[`a.test.js > ${id}`].value.replace("sha256:", "")}`);
  expect(frozen("order")).toBe("[\n  first,\n  second,\n  added,\n  module,\n]\n");
  expect(["class", "late > #1", "late > #2"].map(frozen)).toEqual(["$1.5\n", "$1.5\n", "anything\n"]);
  expect(frozen("built-in")).toContain("$$typeof");
  expect(repo.exists("__snapshots__")).toBe(false);

  repo.replace("money.ts", "150", "250");
  expectOutcome(await repo.json("gate"), "behavior", ["a.test.js > class", "a.test.js > late > #1"]);
});

test.for(["forks", "threads --no-isolate", "vmThreads", "vmForks --reporter=vise"])(
  "Vitest writes the same values with --pool=%s",
  async (pool) => {
    const { exit, output } = await (await recorded()).vitest(`run --pool=${pool}`);
    expect({ exit, output }).toEqual({ exit: 0, output: expect.stringContaining("4 passed") });
  },
);

test("the module is the operator's: the hook denies an edit, and the gate asks for a person", async () => {
  const repo = await recorded();
  const edit = {
    hook_event_name: "PreToolUse",
    tool_name: "Edit",
    tool_input: { file_path: repo.path("serializers.ts") },
  };
  expect(await answerHook([Buffer.from(JSON.stringify({ cwd: repo.root, ...edit }))])).toMatchObject({
    decision: { hookSpecificOutput: { permissionDecision: "deny" } },
  });
  repo.write({ "serializers.ts": "export default [];" });
  expectFailures(await repo.json("gate"), { "@protect": /^operator: .*serializers\.ts was edited/ });
});

test("the key is frozen, even when it moves between files that are protected anyway", async () => {
  const repo = vitestProject({
    ...FILES,
    "vise.toml": manifest("spare/one.js"),
    "a.test.js": testFile('probe("a", () => 1);'),
  });
  expectOutcome(await repo.json("record"), "green");
  repo.replace("vise.toml", "one.js", "two.js");
  expectFailures(await repo.json("gate"), {
    fingerprint: /^operator: .*values\.serializers was "spare\/one\.js", is "spare\/two\.js"/,
  });
});

test("record names a module that is missing or does not load, and a serializer that throws", async () => {
  const repo = vitestProject({
    ...FILES,
    "vise.toml": manifest("new.ts"),
    "a.test.js": testFile('probe("a", () => 1);'),
  });
  expectFailures(await repo.json("record"), { "@values": /^operator: new\.ts.* is not a file/ });
  repo.commit({ "new.ts": 'import "./nowhere";' });
  expectFailures(await repo.json("record"), { "a.test.js > a": /new\.ts.* does not load: .*nowhere/ });
  repo.commit({
    "new.ts": "export default [];",
    "first.js": "export default { test: () => true, print: () => oops };",
  });
  expectFailures(await repo.json("record"), { "a.test.js > a": /serializer of Vitest throw \(ReferenceError: oops/ });
});
