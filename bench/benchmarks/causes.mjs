// What finding causes adds to a run, for ten edits that change behavior among ten that do not.
import { writeFileSync } from "node:fs";
import { join } from "node:path";
import { fuzz } from "../../dist/api.js";
import { commitAll } from "../detection/commands.mjs";
import { emptyFolder, ratioRow } from "../support.mjs";

const CAUSES = 10;
const NAMES = Array.from({ length: 2 * CAUSES }, (_, at) => `price${at}`);
const source = (isEdited) =>
  NAMES.map((name, at) => {
    const body = !isEdited ? `count * ${at + 2}` : at % 2 === 0 ? `count * ${at + 3}` : `${at + 2} * count`;
    return `exports.${name} = (count) => ${body};\n`;
  }).join("");
const TESTS = NAMES.map((name) => `require("node:test")("${name}", () => { require("./a.js").${name}(3); });\n`).join(
  "",
);

export default async function* causes() {
  yield await row(
    "Ten causes that tests show",
    { scripts: { test: "node --test" }, private: true },
    { "a.test.js": TESTS },
  );
  yield await row("Ten causes that calls show", { main: "a.js" }, {});
}

/** A later round counts as finding causes too, unless it is the run's one search. */
async function row(name, manifest, files) {
  const cwd = emptyFolder();
  const all = { ...files, "package.json": JSON.stringify({ name: "prices", ...manifest }), "a.js": source(false) };
  for (const [path, text] of Object.entries(all)) writeFileSync(join(cwd, path), text);
  await commitAll(cwd);
  writeFileSync(join(cwd, "a.js"), source(true));

  const began = performance.now();
  let [last, added, hasSearched, isAdded] = [began, 0, false, false];
  const onEvent = ({ stage }) => {
    if (isAdded) added += performance.now() - last;
    last = performance.now();
    isAdded = stage === "finding the causes" || (isAdded && hasSearched);
    if (/^(fuzzing|varying)/.test(stage) && added === 0) hasSearched = true;
  };
  const { differences } = await fuzz({ cwd, seed: 1, onEvent });
  onEvent({ stage: "" });
  const found = new Set(differences.map(({ id }) => id)).size;
  if (found !== CAUSES) throw new Error(`${found} causes were found`);
  return ratioRow(name, { time: last - began, floor: last - began - added, atMost: 1.5 });
}
