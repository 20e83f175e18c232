// How many mistakes, planted mechanically in real libraries, a captured baseline catches.
import { JUDGES } from "../detection/judges.mjs";
import { LIBRARIES } from "../detection/libraries.mjs";
import { isTold, trial } from "../detection/trial.mjs";

/** `count` is the most mistakes for one library, and `seconds` is capture's default. */
const SETTINGS = { count: 40, seed: 1, seconds: 10 };

export default async function* detection(libraries = LIBRARIES, settings = SETTINGS) {
  const mistakes = await trial(libraries, settings);
  const groups = libraries.map((library) => [library.name, mistakes.filter((each) => each.library === library)]);
  console.table(Object.fromEntries([...groups, ["total", mistakes]].map(([name, group]) => [name, columnsOf(group)])));

  const told = mistakes.filter(isTold);
  for (const { library, line, kind } of told.filter(({ caught }) => !caught.get("baseline"))) {
    console.log(`  The baseline missed ${library.name}/${library.source}:${line}, ${kind}`);
  }
  yield {
    name: "Mistakes planted",
    measured: `${mistakes.length}`,
    target: "at least 150",
    holds: mistakes.length >= 150,
  };
  yield shareRow("Caught by the baseline, of all", mistakes, 70);
  yield shareRow("Caught by the baseline, of those that can be told", told, 90);
}

function columnsOf(mistakes) {
  const shown = JUDGES.filter(({ isReference }) => !isReference);
  const told = mistakes.filter(isTold);
  return {
    ...Object.fromEntries(shown.map(({ name }) => [name, shareOf(mistakes, name).text])),
    "can be told": share(told.length, mistakes.length).text,
    "baseline, of those": shareOf(told, "baseline").text,
  };
}

function shareOf(mistakes, judge) {
  const seen = mistakes.filter(({ caught }) => caught.has(judge));
  return share(seen.filter(({ caught }) => caught.get(judge)).length, seen.length);
}

function share(part, whole) {
  const percent = (100 * part) / whole;
  return { percent, text: whole === 0 ? "none" : `${Math.floor(percent)}% (${part}/${whole})` };
}

function shareRow(name, mistakes, atLeast) {
  const { percent, text } = shareOf(mistakes, "baseline");
  return { name, measured: text, target: `at least ${atLeast}%`, holds: percent >= atLeast };
}
