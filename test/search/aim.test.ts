import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { rewriter } from "../../src/languages/javascript/calls/trace/rewriter.js";
import { featureOf, placeOf, RAN } from "../../src/languages/javascript/calls/trace/sites.js";
import { aimAt } from "../../src/scenarios/calls/aim.js";
import { temporaryFolder } from "../support/index.js";

/** A statement that starts a line is taken to run as the file loads. */
function traced(source) {
  const path = join(temporaryFolder().root, "index.js");
  writeFileSync(path, source);
  const files = [];
  rewriter({ top: join(path, ".."), packages: [] }, 0, ([file]) => files.push(file))(source, path);
  const [{ key, sites }] = files;
  const loading = sites.flatMap(([, start], at) =>
    /^$|\n/.test(source.charAt(start - 1)) ? featureOf(key, at, RAN) : [],
  );
  return { files, loading };
}

const SOURCE = `const TITLE = /^# /;
const rules = {
  quote: /^> /,
  rule: /^---/,
};
export function kindOf(line) {
  const limit = 80;
  if (line.length > limit) return "long";
  if (TITLE.test(line)) return "title";
  const match = rules.quote.exec(line);
  if (match) return "quote";
  return rules.rule.test(line) ? "rule" : "text";
}`;

test.for([
  ["a pattern", ["/^# /", "/^#+ /"], ["TITLE.test(line)"], ["match", "line.length > limit"]],
  ["one entry of a table", ["/^> /", "/^>/"], ["const match = rules.quote.exec(line);", "match"], ["TITLE.test(line)"]],
  ["a variable of a function", ["= 80", "= 72"], ["const limit = 72;"], ["TITLE.test(line)", "line.length > limit"]],
])("a change to %s aims at what it should", ([, edit, aimed, others]) => {
  const source = SOURCE.replace(...edit);
  const [{ file, features }] = aimAt(traced(source), traced(SOURCE));
  const texts = features.map((feature) => source.slice(...file.sites[placeOf(feature).site].slice(1)));
  expect(texts).toEqual(expect.arrayContaining(aimed));
  expect(others.filter((text) => texts.includes(text))).toEqual([]);
});
