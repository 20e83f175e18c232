// VISE_SCREENSHOTS=1 also rewrites the pictures in the manual.
import { fileURLToPath } from "node:url";
import { expect, test } from "vitest";
import { groupChanges } from "../../src/diff/groups.js";
import { writeReport } from "../../src/report/write.js";
import { GREETER, manifest, recorded, temporaryFolder } from "../support/index.js";
import { openReport } from "./open-report.js";

const picture = (name) => fileURLToPath(new URL(`../../docs/images/${name}.png`, import.meta.url));

async function openVerify(repo) {
  expect(await repo.vise("verify --report out/report.html")).toMatchObject({ exit: 1 });
  return openReport(repo.path("out/report.html"));
}

const svg = (body) => `<svg xmlns="http://www.w3.org/2000/svg" width="320" height="110">\n${body}\n</svg>\n`;
const CHART = { run: "mkdir -p out && cp chart.svg out/", files: ["out/chart.svg"] };

test("a script in output or in an SVG stays text, and nothing is fetched", async () => {
  const script = '<script>console.log("ran")</script>';
  const repo = await recorded({
    ...GREETER,
    "vise.toml": manifest({ greet: "cat greeting.txt", chart: CHART }),
    "chart.svg": svg(""),
  });
  repo.write({
    "greeting.txt": `</script><!--${script}<img src="beside.png">\n`,
    "chart.svg": svg(`${script}<image href="beside.png"/>`),
  });
  const { page, messages, fetched } = await openVerify(repo);
  expect(await page.locator("td.text.added").allTextContents()).toEqual([
    `</script><!--${script}<img src="beside.png">`,
    `${script}<image href="beside.png"/>`,
  ]);
  const widths = () => page.locator("img").evaluateAll((images) => images.map((image) => image.naturalWidth));
  await expect.poll(widths).toEqual([320, 320]);
  expect(await page.locator("main script, main svg").count()).toBe(0);
  expect(messages).toEqual([]);
  expect(fetched()).toEqual([]);
});

test("invisible changes are spelled out", async () => {
  const repo = await recorded({ ...GREETER, "greeting.txt": "a\nb\nc\n\u00e9\nend\n" });
  repo.write({ "greeting.txt": "a \nb\r\nc\u200b\ne\u0301\nend" });
  const { page } = await openVerify(repo);
  expect(await page.locator("ins").allTextContents()).toEqual(["·", "\\r", "\\u{200b}", "e\\u{301}"]);
  expect(await page.locator("del").allTextContents()).toEqual(["\\u{e9}", "\\n"]);
});

test("metrics show their change, in the page and in Markdown", async () => {
  const metric = [{ id: "bytes", run: "cat size.txt", direction: "down", enforce: "none" }];
  const repo = await recorded({ "vise.toml": manifest({ greet: "echo hi" }, { metric }), "size.txt": "482\n" });
  repo.write({ "size.txt": "458\n" });
  for (const name of ["out/report.html", "out/report.md"]) await repo.vise(`verify --report ${name}`);
  const { page } = await openReport(repo.path("out/report.html"));
  expect(await page.locator(".metric > *").allTextContents()).toEqual(["bytes", "482 → 458", "-24 better"]);
  expect(repo.read("out/report.md")).toContain("| `bytes` | 482 | 458 | -24 (better) |");
});

test("a change is reviewed by keyboard", async () => {
  const bars = (heights) =>
    heights
      .map((height, at) => `  <path d="M${55 + at * 70} 110v-${height}" stroke="#4c7be8" stroke-width="44"/>`)
      .join("\n");
  const months = ["jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec"];
  const invoices = months.map((month) => [`invoice-${month}`, `echo Invoice for ${month}; cat footer.txt`]);
  const repo = await recorded({
    "vise.toml": manifest({
      ...Object.fromEntries(invoices),
      "revenue-chart": CHART,
      "refund-too-large": "sh refund.sh",
    }),
    "footer.txt": "Payment is due within 30 days.\n",
    "refund.sh": "echo refund of 120.00 refused: the order was 80.00; exit 2",
    "chart.svg": svg(bars([40, 62, 78, 96])),
  });
  repo.write({
    "footer.txt": "Payment is due within thirty days.\n",
    "refund.sh": "echo refund of 120.00 accepted: the order was 80.00",
    "chart.svg": svg(bars([40, 62, 78, 24])),
  });
  const { page, messages } = await openVerify(repo);
  const titles = () => page.locator("summary b").allTextContents();
  expect(await titles()).toEqual(["refund-too-large", "revenue-chart", "12 probes with the same edit"]);
  expect(await page.locator("ins").allTextContents()).toEqual(["0", "accepted", "24", "thirty"]);

  const backgrounds = new Set();
  for (const [colorScheme, name] of Object.entries({ dark: "report-dark", light: "report" })) {
    await page.emulateMedia({ colorScheme });
    backgrounds.add(await page.evaluate(() => getComputedStyle(document.body).backgroundColor));
    if (process.env.VISE_SCREENSHOTS) await page.screenshot({ path: picture(name), fullPage: true });
  }
  expect(backgrounds.size).toBe(2);

  for (const key of ["j", "j", "j", "k", "Enter"]) await page.keyboard.press(key);
  expect(await page.locator("details:not([open]) summary b").allTextContents()).toEqual(["revenue-chart"]);
  await page.keyboard.type("/JU");
  expect(await page.locator(".ids code").allTextContents()).toEqual(["invoice-jun", "invoice-jul"]);
  await page.keyboard.press("Tab");
  expect(await page.locator(":focus b").textContent()).toBe("12 probes with the same edit");
  expect(messages).toEqual([]);
});

test.each([
  ["5,000 groups", (at) => `new${at}`],
  ["1 group", () => "new"],
])("5,000 failures in %s draw a small page that can be filtered", async (groups, word) => {
  // Each text stands for its own hash.
  const bytesOf = (hash) => Buffer.from(hash);
  const printing = (hash) => ({ files: new Map(), stdout: { hash, large: false } });
  const changes = Array.from({ length: 5000 }, (_, at) => ({
    id: `case-${at}`,
    label: "behavior",
    before: printing("old\n"),
    after: printing(`${word(at)}\n`),
  }));
  const path = temporaryFolder().path("report.html");
  await writeReport(path, {
    command: "vise verify",
    headline: "GATE RED",
    tone: "red",
    next: { action: "revert", detail: "undo the change" },
    groups: groupChanges(changes, bytesOf),
    remarks: [],
    metrics: {},
    bytesOf,
  });
  const { page } = await openReport(path);
  expect(await page.getByRole("status").textContent()).toBe(`5,000 ids in ${groups}`);
  expect(await page.locator("*").count()).toBeLessThan(1000);
  await page.getByRole("button", { name: "Show more (4,960 left)" }).press("Enter");
  expect(await page.getByText("case-79", { exact: true }).count()).toBe(1);

  await page.getByRole("searchbox").fill("case-4999");
  expect(await page.getByRole("status").textContent()).toBe("1 id in 1 group");
  expect(await page.locator('summary b:text-is("case-4999"), .ids code').allTextContents()).toEqual(["case-4999"]);
  expect(await page.locator("ins").textContent()).toBe(word(4999));
});

test("the coverage page marks each changed line, and source stays text", async () => {
  const before = "const N = 1;\nexports.used = () => {\n  return N;\n};\nexports.unused = () => {\n  return 2;\n};\n";
  const repo = await recorded({
    "vise.toml": manifest({ used: "node -p 'require(\"./lib.js\").used()'" }),
    "lib.js": before,
  });
  repo.write({ "lib.js": before.replace("1", "+1").replace("n N", "n +N").replace("2", '"</script><img src=x>"') });
  await repo.vise("coverage --report out/report.html");
  const { page, messages, fetched } = await openReport(repo.path("out/report.html"));
  const textOf = (state) => page.locator(`.row.${state} > :nth-child(2)`).allTextContents();
  expect(await Promise.all(["load_only", "executed", "not_executed"].map(textOf))).toEqual([
    ["const N = +1;"],
    ["  return +N;"],
    ['  return "</script><img src=x>";'],
  ]);
  expect([messages, fetched()]).toEqual([[], []]);
});
