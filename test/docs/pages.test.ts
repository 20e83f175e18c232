import { existsSync, readdirSync, readFileSync } from "node:fs";
import { expect, test } from "vitest";
import { Project } from "../support/index.js";
import { runTranscript } from "./transcript.js";

const locate = (page: string) => new URL(`../../${page}`, import.meta.url);
const read = (page: string) => readFileSync(locate(page), "utf8");

const manual = readdirSync(locate("docs"))
  .filter((name) => name.endsWith(".md"))
  .map((name) => `docs/${name}`);
const pages = ["README.md", ...manual];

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

test.each(pages)("every file that %s links to exists", (page) => {
  const targets = [...read(page).matchAll(/\]\((?!https?:)([^)#]+)[^)]*\)/g)].map(([, target]) => target);
  expect(targets.filter((target) => !existsSync(new URL(target, locate(page))))).toEqual([]);
});
