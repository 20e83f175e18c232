import fc from "fast-check";
import { expect, test } from "vitest";
import { verdictOf } from "../../src/compare/verdict.js";

const place = (more = {}) => ({
  path: "a.js",
  line: 1,
  kind: "code",
  witnesses: ["w"],
  why: "why",
  group: "f",
  text: "1",
  ...more,
});
const judged = (places, { witnessed = [], accepted = [], ...more } = {}) =>
  verdictOf({
    places,
    witnessed: new Set(witnessed),
    accepted: new Set(accepted),
    differences: 0,
    isComplete: true,
    ...more,
  });

test.for([
  ["a compared place", [place()], { witnessed: ["w"] }, "clear"],
  ["one that nothing met", [place()], { witnessed: ["v"] }, "indeterminate"],
  ["one that nothing can meet", [place({ witnesses: [] })], { witnessed: ["w"] }, "indeterminate"],
  ["what needs no comparing", ["harmless", "new", "asset"].map((kind) => place({ kind })), {}, "clear"],
  ["a difference beside an open place", [place()], { differences: 1 }, "red"],
  ["a run that was cut short", [place()], { witnessed: ["w"], isComplete: false }, "indeterminate"],
])("%s", ([, places, evidence, verdict]) => {
  expect(judged(places, evidence).verdict).toBe(verdict);
});

test("an id accepts its own group, wherever that moves and whatever else was reached, until it is edited", () => {
  const places = [place(), place({ line: 2, witnesses: ["v"] })];
  const accepted = judged(places).notCompared.map(({ id }) => id);
  const verdicts = [
    judged(
      places.map((each) => ({ ...each, line: each.line + 5 })),
      { accepted, witnessed: ["v"] },
    ),
    judged([...places, place({ group: "g" })], { accepted }),
    judged([place({ text: "2" }), places[1]], { accepted }),
    judged(places, { accepted, differences: 1 }),
  ];
  expect(verdicts.map(({ verdict }) => verdict)).toEqual(["clear", "indeterminate", "indeterminate", "red"]);
});

test("it is clear exactly when every place of code has a witness", () => {
  const witnesses = fc.subarray(["a", "b", "c"]);
  const places = fc.array(
    fc.record({ kind: fc.constantFrom("code", "new"), witnesses, group: fc.constantFrom("f", "g") }).map(place),
  );
  const holds = fc.property(places, witnesses, (all, witnessed) => {
    const isOpen = all.some((each) => each.kind === "code" && !each.witnesses.some((one) => witnessed.includes(one)));
    expect(judged(all, { witnessed }).verdict).toBe(isOpen ? "indeterminate" : "clear");
  });
  fc.assert(holds, { seed: 1 });
});
