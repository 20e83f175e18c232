import { expect, test } from "vitest";
import { manifest, project } from "../support/index.js";

const BODY = `function sign(n) {
  if (n < 0) {
    return "negative";
  }
  if (n === 0) {
    return "zero";
  }
  return "positive";
}
const LIMIT = 1;
`;

test.each([
  ["lib.mjs", `export ${BODY}`],
  ["lib.cjs", `${BODY}module.exports = { sign };`],
  ["lib.ts", `export ${BODY.replace("(n)", "(n: number): string")}interface Unused { a: 1 }`],
])("each call is credited with the lines of %s that it ran", async (file, source) => {
  const repo = project({
    "vise.toml": manifest({ api: { calls: "api.calls.js" } }),
    "api.calls.js": `import { sign } from "./${file}";\nsign(-1);\nsign(1);\n`,
    [file]: source,
  });
  const { files } = await repo.json("coverage --all");
  expect(Object.keys(files)).toEqual([file]);
  expect(files[file]).toMatchObject({
    executed: [1, 2, 3, 5, 8],
    not_executed: [6],
    load_only: expect.arrayContaining([10]),
  });
  expect((await repo.json(`coverage --line ${file}:3`)).line.probes).toEqual(["api:sign(-1)"]);
  expect((await repo.json(`coverage --line ${file}:8`)).line.probes).toEqual(["api:sign(1)"]);
});
