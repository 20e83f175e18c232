import { manifest } from "../support/index.js";
import { recordedOnce, testFile } from "../support/vitest.js";

export const PRICE = "price.test.js > price";

/** The project of most tests here: a command, a metric, and five probes in two test files. Seven in all. */
export const shop = recordedOnce({
  "vise.toml": manifest(
    { greet: 'echo probe >> "$HOME/order"; cat greeting.txt' },
    { vitest: {}, metric: [{ id: "debt", run: "cat debt", enforce: "no-regress", version_cmd: "echo 1" }] },
  ),
  "greeting.txt": "hello\n",
  debt: "10\n",
  "rate.txt": "5\n",
  "lib.js": "export const price = () => 1;\nexport const unused = () => 0;\n",
  "price.test.js": testFile(`
    import { price } from "./lib.js";
    probe("price", () => price());
    probe("rate", { deps: ["rate.txt"] }, () => 5);`),
  "local.test.js": testFile(`
    probe("hour", () => new Date(0).getHours());
    probe("amount", () => (1234.5).toLocaleString());
    test("clock", () => { expect(new Date(0).getHours()).toMatchBaseline("hour"); });`),
});

/** A test file with no probe. */
export function ordinaryTest(body: string): string {
  return `import fs from "node:fs";\nimport { expect, test } from "vitest";\ntest("ordinary", async () => { ${body} });\n`;
}
