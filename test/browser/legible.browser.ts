// That each page shows what changed, in two browsers. VISE_SCREENSHOTS=FOLDER also saves a picture of each.
import { crc32, deflateSync } from "node:zlib";
import { describe, expect, test } from "vitest";
import { groupChanges } from "../../src/diff/groups.js";
import { writeReport } from "../../src/report/write.js";
import { bytesOf, observed } from "../diff/outputs.js";
import { BROWSERS } from "../support/browser.js";
import { GREETER, manifest, project, recorded, temporaryFolder } from "../support/index.js";
import { openReport } from "./open-report.js";

const change = (id, before, after) => ({ id, label: "behavior", before: observed(before), after: observed(after) });
const printing = (id, before, after) => change(id, { stdout: before }, { stdout: after });
const times = (length, make) => Array.from({ length }, (_, at) => make(at));

/** A gray picture of 300 by 200, with one black pixel if it is given. */
function png([x, y] = []) {
  const chunk = (type, data) => {
    const body = Buffer.concat([Buffer.from(type), data]);
    const [length, sum] = [Buffer.alloc(4), Buffer.alloc(4)];
    length.writeUInt32BE(data.length);
    sum.writeUInt32BE(crc32(body));
    return Buffer.concat([length, body, sum]);
  };
  const rows = times(200, (row) => Buffer.from([0, ...times(300, (column) => (column === x && row === y ? 0 : 180))]));
  const header = Buffer.from([0, 0, 1, 44, 0, 0, 0, 200, 8, 0, 0, 0, 0]);
  const chunks = [
    chunk("IHDR", header),
    chunk("IDAT", deflateSync(Buffer.concat(rows))),
    chunk("IEND", Buffer.alloc(0)),
  ];
  return Buffer.concat([Buffer.from("\x89PNG\r\n\x1a\n", "latin1"), ...chunks]);
}

const unreached = (number) =>
  times(47, (at) => `function idle${at}() {\n  return ${number};\n}\nif (process.env.NEVER) idle${at}();\n`).join("");
const slugs = (spaces, last, number) => `exports.slug = (text) => text.replace(/ ${spaces}/g, "-");
exports.long = () => "a".repeat(30000) + "${last}";\n${unreached(number)}`;

function fuzzed() {
  const calls = 'import { long, slug } from "./a.js";\n\nslug("0  -");\nlong();\n';
  const files = {
    "vise.toml": manifest({ api: { calls: "api.calls.js" } }),
    "api.calls.js": calls,
    ".gitignore": "out/\n",
  };
  const repo = project({ ...files, "package.json": '{ "name": "a", "main": "a.js" }', "a.js": slugs("+", "x", 1) });
  repo.write({ "a.js": slugs("", "y", 2) });
  return repo;
}

describe.each(BROWSERS)("in %s", (browser) => {
  const open = async (path, width = 1200) => {
    const { page } = await openReport(path, width, browser);
    const name = `${expect.getState().currentTestName.replace(/\W+/g, "-").slice(0, 40)}-${width}`;
    if (process.env.VISE_SCREENSHOTS?.includes("/"))
      await page.screenshot({ path: `${process.env.VISE_SCREENSHOTS}/${name}.png` });
    return page;
  };
  const show = (changes, width) => {
    const path = temporaryFolder().path("report.html");
    const banner = {
      command: "vise verify",
      headline: "GATE RED",
      tone: "red",
      next: { action: "revert", detail: "undo" },
    };
    writeReport(path, { ...banner, groups: groupChanges(changes, bytesOf), remarks: [], metrics: {}, bytesOf });
    return open(path, width);
  };
  const textsOf = (page, selector) => page.locator(selector).allInnerTexts();

  test("a cause has its line, its edit, its exact input, headed results and the ways on, before what was not compared", async () => {
    const repo = fuzzed();
    for (const name of ["out/a.html", "out/a.md"]) await repo.vise(`fuzz --runs 0 --seed 5 --report ${name}`);
    const page = await open(repo.path("out/a.html"));
    expect((await textsOf(page, "summary b")).slice(0, 3)).toEqual(["a.js:2", "a.js:1", "a.js:4"]);
    const card = page.locator("details", { hasText: "slug(" }).first();
    expect(await textsOf(card, ".sides b")).toEqual(["Old code", "New code", "Old result", "New result"]);
    expect(await card.locator(".input").innerText()).toContain('slug("  ")');
    expect(await textsOf(card, ".notice code")).toEqual([
      expect.stringMatching(/^vise fuzz --since \w+ --seed 5 --runs 0 --save$/),
      expect.stringMatching(/^Vise-Accept: \w{10}$/),
    ]);
    expect(await page.locator(".origin b").innerText()).toMatch(/^vise fuzz --since \w+ --seed 5 --runs 0$/);
    expect((await page.locator(".diff").first().boundingBox()).y).toBeLessThan(580);
    expect(await page.locator("details", { hasText: "not compared" }).first().locator("pre").innerText()).toContain(
      "return 2;",
    );

    // The results of `long` differ in their last character.
    expect(await page.locator("details").first().locator("ins").last().innerText()).toMatch(/y$/);
    expect(repo.read("out/a.md")).toMatch(/^\+ .*ay"/m);
    const phone = await open(repo.path("out/a.html"), 390);
    expect(await phone.evaluate(() => document.documentElement.scrollWidth > innerWidth)).toBe(false);
  });

  test.for(["fuzz --since unknown", "diff unknown", "record --preview --probe unknown"])(
    "`vise %s` leaves no earlier page",
    async (command) => {
      const repo = await recorded(GREETER);
      await repo.vise("verify --report out/a.html");
      expect(await repo.vise(`${command} --report out/a.html`)).toMatchObject({ exit: 2 });
      expect(await (await open(repo.path("out/a.html"))).locator("header").innerText()).toMatch(
        /INDETERMINATE.*unknown/s,
      );
    },
  );

  test("a new probe shows its output", async () => {
    const repo = await recorded(GREETER);
    repo.write({ "vise.toml": `${repo.read("vise.toml")}\n[[probe]]\nid = "more"\nrun = "echo brand new"\n` });
    await repo.vise("verify --report out/a.html");
    expect(await textsOf(await open(repo.path("out/a.html")), ".text.added")).toContain("brand new");
  });

  test("text is drawn so that its change can be seen", async () => {
    const hex = (digit) => `${"0123456789abcdef".repeat(50)}${digit}${"fedcba9876543210".repeat(50)}\n`;
    const page = await show([
      printing("a  b", 'Total: 10 ש"ח\n', 'Total: ש"ח 10\n'),
      printing("hex", hex(1), hex(2)),
      printing("zh", "您的订单已经发货请注意查收\n", "您的订单尚未发货请注意查收\n"),
    ]);
    expect(await textsOf(page, "summary b")).toContain("a  b");
    expect((await textsOf(page, "ins")).slice(-2)).toEqual(["2", "尚未"]);
    const isNumberFirst = (cell) => {
      const walker = document.createTreeWalker(cell, NodeFilter.SHOW_TEXT);
      const lefts = {};
      for (let node = walker.nextNode(); node; node = walker.nextNode())
        for (const character of ["1", "ש"].filter((each) => node.data.includes(each))) {
          const range = new Range();
          range.setStart(node, node.data.indexOf(character));
          range.setEnd(node, node.data.indexOf(character) + 1);
          lefts[character] = range.getBoundingClientRect().left;
        }
      return lefts[1] < lefts.ש;
    };
    const drawn = ["removed", "added"].map((side) => page.locator(`.text.${side}`).first().evaluate(isNumberFirst));
    expect(await Promise.all(drawn)).toEqual([true, false]);
  });

  test("a PNG shows where it changed, and an SVG has the size of its viewBox", async () => {
    const svg = (fill) =>
      `<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 400 200"><rect width="400" height="200" fill="${fill}"/></svg>`;
    const page = await show([
      change("png", { tree: { "a.png": png() } }, { tree: { "a.png": png([250, 40]) } }),
      change("svg", { tree: { "a.svg": svg("red") } }, { tree: { "a.svg": svg("blue") } }),
    ]);
    await expect
      .poll(() => textsOf(page, ".changed figcaption"))
      .toEqual(["Changed · 1 pixel, from 250, 40 to 250, 40"]);
    await expect.poll(() => page.locator("img").last().boundingBox()).toMatchObject({ width: 400, height: 200 });
  });

  test("on a phone the diff is on the first screen, and a filter puts the exact id first", async () => {
    const alike = times(40, (at) => printing(`invoice-for-customer-${at}`, "old\n", "new\n"));
    const page = await show(alike, 390);
    expect((await page.locator(".text.added").boundingBox()).y).toBeLessThan(560);
    const orders = await show(["order-30", "order-3"].map((id) => printing(id, "old\n", `${id.replace("-", "")}\n`)));
    await orders.getByRole("searchbox").fill("order-3");
    expect(await textsOf(orders, "summary b")).toEqual(["order-3", "order-30"]);
  });
});
