import { expect, test } from "vitest";
import { callListsOf, parseCallList } from "../../src/baseline/call-lists.js";
import { sha256 } from "../support/index.js";

const NAMES = ["f()", '"text".length', "# f", " f", "a\n\nb", "\\", "f(\ud800)", "a:b"];
const TEXTS = ["1\n", "", "\n", "a", "a\n\n\nb\n\n", "# {}\n", "\\ no line break at the end", "a\r\n", undefined];

test("any name and any result come back from a list as they went in", () => {
  const entryOf = (text, index) => ({
    runHash: sha256(String(index % 2)),
    rules: 2,
    deps: new Map(index % 3 ? [] : [["constructor", sha256("")]]),
    recordedCommit: "abc",
    observation: {
      files: new Map(),
      value: { hash: sha256(text ?? "large"), large: text === undefined, form: "call/2", text },
    },
  });
  for (const name of NAMES) {
    const probes = new Map(TEXTS.map((text, index) => [`api:${name}${index}`, entryOf(text, index)]));
    const { bytes } = callListsOf({ probes }).get("api");
    expect(new Map(parseCallList("api", bytes.toString()))).toEqual(probes);
  }
});
