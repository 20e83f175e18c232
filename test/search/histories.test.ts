// Histories, on modules that are plain closures. A restart makes a module again.

import { expect, test } from "vitest";
import { printExpression } from "../../src/languages/javascript/calls/expression.js";
import { CallEditor } from "../../src/languages/javascript/inputs/call-editor.js";
import { Contract } from "../../src/languages/javascript/inputs/contract.js";
import { HistoryEditor } from "../../src/languages/javascript/inputs/history-editor.js";
import { compareResults } from "../../src/scenarios/calls/compare.js";
import { Histories, inputsOf } from "../../src/scenarios/calls/histories.js";
import { Random } from "../../src/search/random.js";

const NO_DEADLINE = { isNear: () => false, isPast: () => false };
const call = (name, ...args) => ({ call: { name }, args });

function hostOf(make) {
  let module = make();
  const answer = ({ call: { name }, args }) => {
    try {
      return { text: `${JSON.stringify(module[name](...args))}\n` };
    } catch (error) {
      return { text: `throws ${error.name} {\n  "message": ${JSON.stringify(error.message)},\n}\n` };
    }
  };
  const host = {
    starts: 0,
    restart: () => {
      [module, host.starts] = [make(), host.starts + 1];
    },
    run: async (calls) => calls.map(answer),
  };
  return host;
}

async function searched(modules, examples, { seed = 1, editor = undefined } = {}) {
  const contract = new Contract(examples);
  const hosts = modules.map(hostOf);
  const histories = new Histories(
    {
      hosts,
      compare: (_, old, now) => compareResults(old, now, [String, String]),
      allows: (each) => contract.allows(each),
      onSame: () => {},
    },
    false,
  );
  const { variator } = new CallEditor(contract, new Random(seed));
  const found = await histories.find(editor ?? new HistoryEditor(variator, examples, new Set()), NO_DEADLINE);
  return { found, shown: found?.input.map((each) => printExpression(each)).join("; "), starts: hosts[0].starts };
}

const settings = (orDefault) => () => {
  const state = new Map([["rate", 2]]);
  return { set: (value) => state.set("rate", orDefault(value)).size, tax: (amount) => amount * state.get("rate") };
};
const store = (idOf) => () => {
  const state = { items: new Set(), count: 0 };
  return {
    add: () => [idOf(state)].filter((id) => state.items.add(id))[0],
    remove: (id) => state.items.delete(id),
  };
};
const remembering = (keyOf) => () => {
  const known = new Map();
  return {
    pad: (text, width) => known.get(keyOf(text, width)) ?? known.set(keyOf(text, width), width).get(keyOf(text, width)),
  };
};

test.for([
  [
    "a setting of 0 that is lost",
    [settings((value) => value ?? 2), settings((value) => value || 2)],
    [call("set", 5), call("tax", 10)],
    /^set\(0\); tax\(-?\d\)$/,
  ],
  [
    "an id that is given twice",
    [store((state) => ++state.count), store(({ items }) => items.size + 1)],
    [call("add"), call("remove", 3)],
    /^add\(\); remove\(1\); add\(\)$/,
  ],
  [
    "a cache whose key lacks an argument",
    [remembering((text, width) => `${text} ${width}`), remembering((text) => text)],
    [call("pad", "text", 8)],
    /^pad\(("[^"]*"), -?\d\); pad\(\1, -?\d\)$/,
  ],
])(
  "over 100 seeds, %s is found, and nearly always shrunk to the fewest calls",
  async ([, modules, examples, smallest]) => {
    const shown = [];
    for (let seed = 0; seed < 100; seed++) shown.push((await searched(modules, examples, { seed })).shown);
    expect(shown).not.toContain(undefined);
    expect(shown.filter((each) => smallest.test(each)).length).toBeGreaterThanOrEqual(90);
  },
);

test("a module with no state costs one history, and an honest change to one with state shows nothing", async () => {
  const pure = () => ({ tax: (amount) => 2 * amount });
  expect(await searched([pure, pure], [call("tax", 1)])).toMatchObject({ found: undefined, starts: 1 });
  const honest = [store((state) => ++state.count), store((state) => state.count++ + 1)];
  const { found, starts } = await searched(honest, [call("add"), call("remove", 3)]);
  expect(found).toBeUndefined();
  expect(starts).toBeGreaterThan(1);
});

test("what a call of the wrong type leaves behind does not count", async () => {
  const counting = (isCountedFirst) => () => {
    let count = 0;
    const add = (name) => (isCountedFirst ? [++count, name.trim()] : [name.trim(), ++count].reverse());
    return { add };
  };
  const editor = { make: () => [call("add", 1), call("add", "a")] };
  const { found } = await searched([counting(true), counting(false)], [call("add", "a")], { editor });
  expect(found).toBeUndefined();
});

test("a history is written with the promises awaited, first without pauses and then with them", () => {
  const results = [{ text: "1\nin a promise\n" }, { text: "2\n" }];
  const written = inputsOf({ input: [call("load"), call("read")], results, symptoms: [] }).map((each) =>
    printExpression(each).replace(/\n */g, " "),
  );
  expect(written).toEqual([
    "steps: { await load(); read(); }",
    "steps: { await load(); await (new Promise((done) => setTimeout(done, 60000))); read(); }",
  ]);
});
