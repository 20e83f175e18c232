import { readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { parseLockfile } from "../../src/baseline/read-lockfile.js";
import { refusalFrom } from "../support/index.js";

const WHOLE = readFileSync(new URL("../fixtures/format-1/project/vise.lock", import.meta.url), "utf8");

test.each([
  ["nothing in it", "", /not valid JSON.*--preview/],
  ["only null", "null\n", /malformed at its top.*--preview/],
  ["its end cut off", WHOLE.slice(0, 200), /not valid JSON.*--preview/],
  ["a merge conflict", `<<<<<<< HEAD\n${WHOLE}=======\n>>>>>>> theirs\n`, /merge conflict.*--preview/],
  ["a key twice", WHOLE.replace('"exit": 0', '"exit": 1, "exit": 0'), /duplicate key.*--preview/],
  ["a newer version", WHOLE.replace('"v": 1', '"v": 2'), /version 2.*newer.*upgrade/],
  ["newer rules", WHOLE.replace('"exit": 0', '"rules": 4, "exit": 0'), /entry with rules 4.*newer.*upgrade vise/],
  ["rules that never were", WHOLE.replace('"exit": 0', '"rules": 0, "exit": 0'), /malformed at ".*rules".*--preview/],
  ["an unknown field", WHOLE.replace('"exit": 0', '"exit": 0, "hologram": true'), /hologram.*newer.*upgrade/],
  ["text for a number", WHOLE.replace('"exit": 0', '"exit": "0"'), /malformed at ".*exit"/],
  ["a path for a hash", WHOLE.replace(/(?<="stdout": "sha256:)\w+/, "../../greeting.txt"), /malformed at ".*stdout"/],
])("a lockfile with %s is refused with its cause", (_damage, text, detail) => {
  expect(refusalFrom(() => parseLockfile(text))).toEqual({
    key: "vise.lock",
    kind: "operator",
    detail: expect.stringMatching(detail),
  });
});
