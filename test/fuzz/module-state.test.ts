// State that a module keeps for itself, in an application with no tests.

import { expect, test } from "vitest";
import { project, temporaryFolder } from "../support/index.js";

const RUN = "fuzz --seed 1 --runs 500";

function changed(source, edit) {
  const repo = project({ "package.json": '{ "private": true, "type": "module" }', "app.js": source });
  repo.env.TMPDIR = temporaryFolder().root;
  repo.replace("app.js", ...edit);
  return repo;
}
const inputsIn = ({ differences }) => differences.map(({ input }) => input.replace(/\n */g, " "));

const STORE = `const items = new Map();
let nextId = 1;
export function addItem(name) { const id = nextId++; items.set(id, name); return id; }
export function removeItem(index) { return items.delete(index); }`;

test.for([
  [
    "a setting",
    "let rate = 2;\nexport function setRate(n) { rate = n ?? 2; }\nexport const tax = (amount) => amount + rate;",
    ["??", "||"],
    /^steps: \{ setRate\(0\); tax\(-?\d\); \}$/,
  ],
  [
    "a pattern that has moved to the top level, with its position",
    "export function hasSpace(text) { const SPACE = /\\s/g; return SPACE.test(text); }",
    [/.*/, "const SPACE = /\\s/g;\nexport function hasSpace(text) { return SPACE.test(text); }"],
    /^steps: \{ hasSpace\(".+"\); hasSpace\(".+"\); \}$/,
  ],
  [
    "what is stored once a timer has fired",
    `let saved = 1;
    export function saveSoon(n) { setTimeout(() => { saved = n; }, 50); }
    export const latest = () => saved;`,
    ["saved = n", "saved += n"],
    /^steps: \{ saveSoon\(\d\); await .*setTimeout.*; latest\(\); \}$/,
  ],
])("a change to %s shows in a later call", async ([, source, edit, input]) => {
  const reply = await changed(source, edit).json(RUN);
  expect([reply.verdict, inputsIn(reply)]).toEqual(["red", [expect.stringMatching(input)]]);
});

test("the next run tries such a finding first, and an honest change of the same line is clear", async () => {
  const repo = changed(STORE, ["nextId++", "items.size + 1"]);
  const found = [expect.stringMatching(/^steps: \{ addItem\(.*\); removeItem\(1\); addItem\(.*\); \}$/)];
  expect(inputsIn(await repo.json(RUN))).toEqual(found);
  expect(inputsIn(await repo.json("fuzz --runs 0"))).toEqual(found);
  repo.replace("app.js", "items.size + 1", "(nextId += 1) - 1");
  expect(await repo.json(RUN)).toMatchObject({ verdict: "clear" });
});
