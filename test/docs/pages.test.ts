import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Project } from "../support/index.js";
import { runTranscript } from "./transcript.js";

const locate = (page: string) => new URL(`../../${page}`, import.meta.url);
const read = (page: string) => readFileSync(locate(page), "utf8");

const manual = readdirSync(locate("docs"))
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);
const examples = readdirSync(locate("examples"))
  .map((name) => `examples/${name}/README.md`)
  .filter((page) => existsSync(locate(page)));
const pages = ["README.md", ...manual, ...examples];

const proseOf = (file: URL) => readFileSync(file, "utf8").replace(/^```.*?^```$/gms, "");

/** The anchors that GitHub gives to a page's headings. */
function anchorsOf(file: URL) {
  return [...proseOf(file).matchAll(/^#+ (.+)$/gm)].map(([, heading]) => {
    const words = heading.toLowerCase().replace(/[^\w -]/g, "");
    return `#${words.replaceAll(" ", "-")}`;
  });
}

const leadsSomewhere = (link: URL) => existsSync(link) && (!link.hash || anchorsOf(link).includes(link.hash));

function emptyRepository() {
  const repo = new Project();
  repo.git("init", "--quiet");
  return repo;
}

test("the README's walkthrough is what vise really prints", () => runTranscript(read("README.md"), emptyRepository()));

test.each(manual.filter((page) => read(page).includes("```console")))("the transcripts in %s are true", (page) =>
  runTranscript(read(page), emptyRepository()),
);

test("the README lists every page of the manual", () => {
  expect(manual.filter((page) => !read("README.md").includes(`](${page})`))).toEqual([]);
});

test.each(pages)("every file and heading that %s links to exists", (page) => {
  const targets = [...proseOf(locate(page)).matchAll(/\]\((?!https?:)([^)]+)\)/g)].map(([, target]) => target);
  expect(targets.filter((target) => !leadsSomewhere(new URL(target, locate(page))))).toEqual([]);
});
