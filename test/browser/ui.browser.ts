// VISE_SCREENSHOTS=1 also rewrites the picture in the manual.
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { recordedExample } from "../examples/copy.js";
import { freePort, LOOPBACK, openPage } from "../support/browser.js";

const SCREENSHOT = fileURLToPath(new URL("../../docs/images/vitest-ui.png", import.meta.url));

test("Vitest's UI shows the diff of a vise.toml probe", async () => {
  const repo = await recordedExample("library");
  repo.replace("src/notes.js", "Fixes", "Bug fixes");

  const flags = `--watch --ui --open=false --api.host=${LOOPBACK} --api.port=${await freePort()}`;
  const vitest = repo.spawn("sh", ["-c", `exec node node_modules/vitest/vitest.mjs ${flags} >&2`], {
    env: { NO_COLOR: "1" },
  });
  await expect.poll(vitest.stderrSoFar, { timeout: 60_000 }).toContain("GATE RED [behavior]");
  const [, address] = /UI started at (\S+)/.exec(vitest.stderrSoFar());

  const page = await openPage();
  await page.goto(address);
  await page.getByText("Fail", { exact: true }).first().click();
  await page.getByText("cli", { exact: true }).filter({ visible: true }).first().click();
  const report = page.getByTestId("diff");
  await expect.poll(() => report.innerText(), { timeout: 30_000 }).toMatch(/^- ## Fixes\n\+ ## Bug fixes$/m);
  await page.getByText("vise.toml:6").waitFor();

  if (process.env.VISE_SCREENSHOTS) await page.screenshot({ path: SCREENSHOT });
});
