// What a reviewer does after the overview, on a desktop and on a phone.
import { readFileSync } from "node:fs";
import { describe, expect, test } from "vitest";
import { groupChanges } from "../../src/diff/groups.js";
import { writeReport } from "../../src/report/write.js";
import { bytesOf, observed } from "../diff/outputs.js";
import { manifest, recorded, temporaryFolder } from "../support/index.js";
import { openReport } from "./open-report.js";

const change = (id, before, after) => ({ id, label: "behavior", before: observed(before), after: observed(after) });
const printing = (id, before, after) => change(id, { stdout: before }, { stdout: after });
const times = (length, make) => Array.from({ length }, (_, at) => make(at));
const svg = (width) => `<svg xmlns="http://www.w3.org/2000/svg" width="${width}" height="700"/>`;
const overflows = (page) => page.evaluate(() => document.documentElement.scrollWidth > innerWidth);

function written(changes, command = "vise verify") {
  const path = temporaryFolder().path("report.html");
  const groups = groupChanges(changes, bytesOf);
  const next = { action: "revert", detail: "undo the change" };
  writeReport(path, { command, headline: "GATE RED", tone: "red", next, groups, remarks: [], metrics: {}, bytesOf });
  return path;
}

describe.each([1200, 390])("at %i px", (width) => {
  const show = async (changes, command) => (await openReport(written(changes, command), width)).page;
  const added = (page) => page.locator("td.text.added").allTextContents();

  test("a probe that is chosen or filtered to shows its own diff", async () => {
    const page = await show(["a", "b2", "b"].map((id) => printing(id, `${id}: old\n`, `${id}: new\n`)));
    expect(await page.locator("summary b").allTextContents()).toEqual(["3 probes with the same edit"]);
    expect(await added(page)).toEqual(["a: new"]);
    await page.getByRole("button", { name: "b2" }).click();
    expect(await added(page)).toEqual(["b2: new"]);
    expect(await page.getByRole("button", { pressed: true }).allTextContents()).toEqual(["b2"]);
    await page.getByRole("searchbox").fill("b");
    expect(await added(page)).toEqual(["b: new"]);
  });

  test.each([
    ["vise verify", "vise verify --full --probe 'case 699'"],
    ["vise diff", "vise diff --full"],
  ])("past the size limit, a page of %s gives the command and no other probe's diff", async (command, full) => {
    const context = `${"x".repeat(1900)}\n`.repeat(3);
    const side = (word) => `${context}${word}\n${context}`;
    const page = await show(
      times(700, (at) => printing(`case ${at}`, side("old"), side("new"))),
      command,
    );
    await page.getByRole("searchbox").fill("case 699");
    expect(await page.locator(".notice").textContent()).toContain("size limit leaves out the details of case 699");
    expect(await page.locator(".notice code").textContent()).toBe(full);
    expect(await added(page)).toEqual([]);
  });

  test("text is shown as it is, and what is invisible is marked where it changed or could deceive", async () => {
    const flag = "🏴\u{e0067}\u{e0062}\u{e0073}\u{e0063}\u{e0074}\u{e007f}";
    const plain = ["std::vector", "::before", "##[group]", `👩🏽‍💻 ❤️ ${flag}`, "می‌خواهم PDF‌ها", "1\u00a0000\u202f€"];
    const lines = [
      ...plain.map((line) => [`${line} 1`, `${line} 2`, `${line} 2`]),
      ["crlf 1\r", "crlf 2\r", "crlf 2"],
      ["a b", "a\u00a0b", "a\\u{a0}b"],
      ["آنها", "آن\u200cها", "آن\\u{200c}ها"],
      ["\u202eadmin 1", "\u202eadmin 2", "\\u{202e}admin 2"],
      ["👩‍💻", "👩‍🔬", "👩‍🔬"],
    ];
    const side = (at) => lines.map((line) => `${line[at]}\n`).join("");
    const path = written([printing("::id", side(0), side(1))]);
    const { page } = await openReport(path, width);
    expect(await added(page)).toEqual(lines.map((line) => line[2]));
    expect(await page.locator("ins").last().textContent()).toBe("👩‍🔬");
    expect(await page.locator("summary b").textContent()).toBe("::id");
    expect(readFileSync(path, "utf8")).not.toMatch(/^\s*::|##\[/m);
  });

  test("a cut line and a cut diff can be opened", async () => {
    const long = "word ".repeat(1000);
    const many = (word) => times(300, (at) => `${word} ${at}\n`).join("");
    const page = await show([
      change("cut", { stdout: `${long}old\n`, stderr: many("old") }, { stdout: `${long}new\n`, stderr: many("new") }),
    ]);
    const openers = page.getByRole("button", { name: "Show the whole diff" });
    expect([(await added(page)).length, await openers.count()]).toEqual([201, 2]);
    expect((await added(page))[0]).toContain("unchanged)…");
    await openers.last().press("Enter");
    expect(await added(page)).toEqual([`${long}new`, ...times(300, (at) => `new ${at}`)]);
    expect(await page.locator(":focus h2").textContent()).toBe("stderr");
    expect(await overflows(page)).toBe(false);
  });

  test("a diff that is too long even when opened gives the command", async () => {
    const page = await show([printing("huge", "", "line\n".repeat(20_001))]);
    await page.getByRole("button", { name: "Show the whole diff" }).click();
    expect(await page.locator(".notice code").textContent()).toBe("vise verify --full --probe huge");
    await page.getByRole("button", { name: "Show more" }).click();
    expect(await page.locator("tr").count()).toBe(2000);
  });

  test("images show their sizes, and open at full size", async () => {
    const path = written([change("chart", { tree: { "a.svg": svg(1500) } }, { tree: { "a.svg": svg(1600) } })]);
    const { page, messages } = await openReport(path, width);
    await expect
      .poll(() => page.locator("figcaption").allTextContents())
      .toEqual(["Before · 1500 × 700 px", "After · 1600 × 700 px"]);
    expect(await overflows(page)).toBe(false);
    await page.getByRole("button", { name: "After" }).click();
    await expect.poll(() => page.locator("dialog img").boundingBox()).toMatchObject({ width: 1600, height: 700 });
    await page.keyboard.press("Escape");
    await expect.poll(() => page.locator("dialog").count()).toBe(0);
    expect(await page.locator(":focus img").getAttribute("alt")).toBe("After");
    expect(messages).toEqual([]);
  });

  test("an image over keep says that it must be recorded again", async () => {
    const chart = { run: "mkdir -p out && cp a.svg out/", files: ["out/a.svg"] };
    const padded = (size) => svg(size) + "\n".repeat(300_000);
    const repo = await recorded({ "vise.toml": manifest({ chart }), ".gitignore": "out/\n", "a.svg": padded(1) });
    repo.write({ "a.svg": padded(2) });
    await repo.vise("verify --report out/report.html");
    const { page } = await openReport(repo.path("out/report.html"), width);
    expect(await page.locator(".gap").textContent()).toContain("raise [vise] keep, then record the old output again");
  });

  test("the sides are in one column only on a phone", async () => {
    const page = await show([printing("one", "same\nold\n", "same\nnew\n")]);
    const [was, is] = await Promise.all(
      ["removed", "added"].map((side) => page.locator(`.text.${side}`).boundingBox()),
    );
    const isPhone = width === 390;
    expect([was.x === is.x, was.y < is.y]).toEqual([isPhone, isPhone]);
    expect(await page.locator(".unchanged .text:visible").count()).toBe(isPhone ? 1 : 2);
  });

  test("focus survives Show more, Escape leaves the filter, and j reaches every group", async () => {
    const page = await show([
      ...times(45, (at) => printing(`own-${at}`, "old\n", `new${at}\n`)),
      ...times(45, (at) => printing(`alike-${at}`, "old\n", "new\n")),
    ]);
    const focused = () => page.locator(":focus b, :focus code").textContent();
    for (let presses = 0; presses < 47; presses++) await page.keyboard.press("j");
    expect(await focused()).toBe("45 probes with the same edit");
    await page.keyboard.press("Enter");
    await page.getByRole("button", { name: "Show more (5 left)" }).press("Enter");
    expect(await focused()).toBe("alike-40");
    await page.keyboard.press("k");
    expect(await focused()).toBe("own-44");

    await page.keyboard.type("/own-3");
    for (const key of ["Escape", "j"]) await page.keyboard.press(key);
    expect([await page.getByRole("searchbox").inputValue(), await focused()]).toEqual(["own-3", "own-30"]);
  });

  test("the coverage page names the probes that reach a line", async () => {
    const call = (name) => `node -p 'require("./lib.js").${name}()'`;
    const repo = await recorded({
      "vise.toml": manifest({ first: call("a"), second: call("a"), other: call("b") }),
      "lib.js": "exports.a = () => {\n  return 1;\n};\nexports.b = () => {\n  return 2;\n};\n",
    });
    await repo.vise("coverage --all --report out/report.html");
    const { page } = await openReport(repo.path("out/report.html"), width);
    for (const [text, probes] of Object.entries({ "return 1": ["first", "second"], "return 2": ["other"] })) {
      const row = page.locator(".row", { hasText: text });
      await row.getByRole("button").click();
      expect(await row.locator("code").allTextContents()).toEqual(probes);
    }
    expect(await overflows(page)).toBe(false);
  });
});
