// How many mistakes, planted mechanically in real libraries, a captured baseline catches, and fuzz without one.
// VISE_LIBRARIES and VISE_JUDGES take names with commas between them, for a partial run.
import { availableParallelism } from "node:os";
import { JUDGES } from "../detection/judges.mjs";
import { LIBRARIES } from "../detection/libraries.mjs";
import { isTold, trial } from "../detection/trial.mjs";

/**
 * `count` is the most mistakes for one library, and `seconds` is the default time of capture and fuzz.
 * With a lane for each core, a run of fuzz has one core, as fast-check does. VISE_LANES=1 gives it the whole machine.
 */
const SETTINGS = { count: 40, seed: 1, seconds: 10, lanes: Number(process.env.VISE_LANES ?? availableParallelism()) };

/** The percentages that a judge must catch. */
const TARGETS = [
  { judge: "baseline", title: "the baseline", ofAll: 70, ofTold: 90 },
  { judge: "fuzz", title: "fuzz", ofAll: 75, ofTold: 95 },
];

export default async function* detection(libraries = chosen(LIBRARIES, "VISE_LIBRARIES"), settings = SETTINGS) {
  const judges = chosen(JUDGES, "VISE_JUDGES");
  const targets = TARGETS.filter(({ judge }) => judges.some(({ name }) => name === judge));
  const mistakes = await trial(libraries, judges, settings);
  const groups = libraries.map((library) => [library.name, mistakes.filter((each) => each.library === library)]);
  const rows = [...groups, ["total", mistakes]].map(([name, group]) => [name, columnsOf(group, judges, targets)]);
  console.table(Object.fromEntries(rows));

  const told = mistakes.filter(isTold);
  for (const mistake of missedBy("baseline", told)) console.log(`  The baseline missed ${placeOf(mistake)}`);
  for (const mistake of missedBy("fuzz", mistakes)) console.log(accountOf(mistake).join("\n      "));
  yield {
    name: "Mistakes planted",
    measured: `${mistakes.length}`,
    target: "at least 150",
    holds: mistakes.length >= 150,
  };
  for (const { judge, title, ofAll, ofTold } of targets) {
    yield shareRow(`Caught by ${title}, of all`, shareOf(mistakes, judge), ofAll);
    // Fewer judges tell fewer mistakes, which would flatter those that are left.
    if (judges.length === JUDGES.length)
      yield shareRow(`Caught by ${title}, of those that can be told`, shareOf(told, judge), ofTold);
  }
}

function chosen(all, variable) {
  const known = all.map(({ name }) => name);
  const names = process.env[variable]?.split(",").map((name) => name.trim()) ?? known;
  const unknown = names.find((name) => !known.includes(name));
  if (unknown !== undefined) throw new Error(`${variable} names "${unknown}". Choose from: ${known.join(", ")}.`);
  return all.filter(({ name }) => names.includes(name));
}

const missedBy = (judge, mistakes) => mistakes.filter(({ verdicts }) => verdicts.get(judge)?.isCaught === false);

const placeOf = ({ library, line, kind }) => `${library.name}/${library.source}:${line}, ${kind}`;

function accountOf(mistake) {
  const verdicts = [...mistake.verdicts];
  const tellers = verdicts.filter(([, { isCaught }]) => isCaught).map(([name]) => name);
  return [
    `  Fuzz missed ${placeOf(mistake)}; told by ${tellers.join(", ") || "no other judge"}`,
    ...mistake.before.split("\n").map((line) => `- ${line}`),
    ...mistake.after.split("\n").map((line) => `+ ${line}`),
    ...verdicts.filter(([, { remark }]) => remark).map(([name, { remark }]) => `${name}: ${remark.slice(0, 400)}`),
  ];
}

function columnsOf(mistakes, judges, targets) {
  const shown = judges.filter(({ isReference }) => !isReference);
  const told = mistakes.filter(isTold);
  return Object.fromEntries([
    ...shown.map(({ name }) => [name, shareOf(mistakes, name).text]),
    ["can be told", share(told.length, mistakes.length).text],
    ...targets.map(({ judge }) => [`${judge}, of those`, shareOf(told, judge).text]),
  ]);
}

function shareOf(mistakes, judge) {
  const seen = mistakes.filter(({ verdicts }) => verdicts.has(judge));
  return share(seen.length - missedBy(judge, seen).length, seen.length);
}

function share(part, whole) {
  const percent = (100 * part) / whole;
  return { percent, text: whole === 0 ? "none" : `${Math.floor(percent)}% (${part}/${whole})` };
}

function shareRow(name, { percent, text }, atLeast) {
  return { name, measured: text, target: `at least ${atLeast}%`, holds: percent >= atLeast };
}
