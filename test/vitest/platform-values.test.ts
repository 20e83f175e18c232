import { join } from "node:path";
import { test } from "vitest";
import { expectOutcome, freeze } from "../support/index.js";
import { OWN_MODULES, testFile, vitestProject } from "../support/vitest.js";

const FILES = ["happy-dom", "jsdom"];
const PROBES = {
  input: 'Object.assign(document.createElement("input"), { value: word })',
  storage: '(localStorage.setItem("a", word), localStorage)',
  url: 'new URL(word, "http://localhost")',
  file: 'new File([word], "a.txt")',
  element: "createElement(function Row() {}, { key: word })",
  mock: "{ const send = vi.fn(); send(word); return { send }; }",
  response: "new Response(word)",
};

const probesIn = (environment) =>
  `// @vitest-${"environment"} ${environment}\n${testFile(`
    import { createElement } from "react";
    import { vi } from "vitest";
    import { word } from "./word.js";
    ${Object.entries(PROBES)
      .map(([name, body]) => `probe("${name}", () => ${body});`)
      .join("\n")}`)}`;

test("the platform's values record under both simulated browsers, and each is red on a change", async () => {
  const project = vitestProject({
    "word.js": 'export const word = "one";',
    ...Object.fromEntries(FILES.map((name) => [`${name}.test.js`, probesIn(name)])),
  });
  for (const name of [...FILES, "react"]) project.link(name, join(OWN_MODULES, name));
  const repo = await freeze(project);
  expectOutcome(await repo.json("gate"), "green");

  repo.write({ "word.js": 'export const word = "two";' });
  const ids = FILES.flatMap((file) => Object.keys(PROBES).map((name) => `${file}.test.js > ${name}`));
  expectOutcome(await repo.json("verify"), "behavior", ids);
});
