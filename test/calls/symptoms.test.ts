import { expect, test } from "vitest";
import { narrowedTo, symptomsOf } from "../../src/languages/javascript/calls/symptoms.js";
import { gravestFirst, withoutEchoes } from "../../src/scenarios/calls/echoes.js";

const steps = (...texts) => texts.map((text, at) => `step ${at + 2}:\n${text}\n`).join("");
const thrown = (message) => `throws TypeError {\n  "message": "${message}",\n}`;
const called = (step) => `argument 1 of step ${step} was called with []\n`;

test.for([
  ["each step", steps("true", '"a"'), steps("undefined", '"b"'), ["a flag to nothing", "a text to a text"]],
  [
    "a result and the state",
    "1\nleaves its object with 1\n",
    "2\nleaves its object with 2\n",
    ["a number to a number", "state"],
  ],
  ["a callback that is lost", `1\n${called(2)}${called(3)}`, `1\n${called(2)}`, ["fewer callbacks"]],
  ["callbacks that change places", `1\n${called(2)}${called(3)}`, `1\n${called(3)}${called(2)}`, ["another order"]],
  [
    "an object that is no longer made",
    steps("1"),
    `step 1:\n${thrown("no")}\n`,
    ['a value to throws TypeError {\n  "message": "no'],
  ],
  [
    "what follows two errors of the engine's",
    steps(thrown("a is not a function"), "1"),
    steps(thrown("b is not a function"), "2"),
    ["a number to a number"],
  ],
])("the symptoms of %s", ([, before, after, symptoms]) => {
  expect(symptomsOf(before, after)).toEqual(symptoms);
});

test("a text is narrowed only where it has other symptoms too", () => {
  const before = steps("true", '"a"');
  expect(narrowedTo(["a text to a text"], before, steps("null", '"b"'))).toEqual(['step 3:\n"a"\n', 'step 3:\n"b"\n']);
  expect(narrowedTo(["a text to a text"], before, steps("true", '"b"'))).toEqual([before, steps("true", '"b"')]);
});

test("one fault makes one finding, and a fault behind it makes another", () => {
  const first = { symptoms: ["a flag to nothing"], path: [1] };
  const echo = { symptoms: ["a number to a number"], path: [1, 2] };
  const behind = { symptoms: ["a text to a text"], path: [1, 2], hasOtherSymptoms: true };
  expect(withoutEchoes([first, echo, behind])).toEqual([first, behind]);
});

test("every symptom comes once before any comes twice, and reworded errors come last", () => {
  const [reworded, one, again, other] = ["throws A to throws B", "state", "state", "fewer callbacks"].map(
    (symptom, at) => ({
      symptoms: [symptom],
      path: [at],
    }),
  );
  expect(gravestFirst([reworded, one, again, other])).toEqual([one, other, again, reworded]);
});
