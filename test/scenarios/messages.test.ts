import { expect, test } from "vitest";
import { quoting } from "../../src/process/endings.js";
import { recorded } from "../support/index.js";

test.each([
  ["the last line", "compiling\nno such file\n", "no such file"],
  ["the error of a crashed Node", "x(\n\nSyntaxError: bad\n    at f (x.js:1)\n\nNode.js v20.1.0\n", "SyntaxError: bad"],
  ["the last line, though an error came earlier", "Error: retrying\ngave up\n", "gave up"],
])("a failed command's cause quotes %s", (_, output, line) => {
  expect(quoting(output, "failed", "fix it").cause).toBe(`failed (${line})`);
});

test("messages name what they are about, and nothing that was not selected", async () => {
  const repo = await recorded({
    "vise.toml": `[vise]\nversion = 1
[[probe]]\nid = "fine"\nrun = "sh fine.sh"
[[probe]]\nid = "failing"\nrun = "exit 3"
[[metric]]\nid = "size"\nrun = "echo 1"\n`,
    "fine.sh": "echo fine\n",
  });
  for (const command of ["run size", "gate --probe size", "record --preview --probe size"]) {
    expect((await repo.json(command)).next.detail).toMatch(/^"size" is a metric, not a probe/);
  }
  expect((await repo.json("record --preview --probe fine")).notes).toBeUndefined();
  expect((await repo.json("record --preview --probe failing")).notes).toEqual(["failing froze the failure exit 3"]);

  repo.write({ "fine.sh": "echo fine | tee junk.log\n" });
  expect((await repo.json("coverage")).next.detail).toMatch(/^fine: it changed the working tree: junk.log/);
});
