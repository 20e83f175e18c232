// Puts each mistake before each judge.
import { readFileSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { REPOSITORY } from "../support.mjs";
import { projectOf } from "./judges.mjs";
import { chosenMistakes } from "./mistakes.mjs";

/** Gives every mistake with its `library`, and `verdicts`, a map from the name of each judge that saw it to its answer. */
export async function trial(libraries, judges, settings) {
  const mistakes = libraries.flatMap((library) =>
    chosenMistakes(sourceOf(library), settings).map((mistake) => ({ ...mistake, library, verdicts: new Map() })),
  );
  const hearings = judges.flatMap((judge) =>
    libraries.filter(judge.appliesTo ?? (() => true)).map((library) => ({ judge, library })),
  );
  // A judge that fails everything would seem the best, so each must pass an edit that changes nothing.
  const casesOf = (library, among) => [
    ...among.filter((each) => each.library === library),
    { text: `${sourceOf(library)}\n// A comment.\n`, isHarmless: true },
  ];
  const open = async ({ judge, library }) => {
    const root = projectOf(library);
    const verdictOn = await judge.prepare(root, library, settings);
    return async (cases) => {
      for (const { text, isHarmless, verdicts } of cases) {
        writeFileSync(join(root, library.source), text);
        const verdict = await verdictOn();
        if (!isHarmless) verdicts.set(judge.name, verdict);
        else if (verdict.isCaught)
          throw new Error(`${library.name} fails "${judge.name}" unchanged: ${verdict.remark}`);
      }
    };
  };

  // Fuzz comes last among these, and can use both cores when it is left alone.
  await inLanes(
    settings.lanes,
    hearings.filter(({ judge }) => !judge.isQuickToPrepare),
    async (hearing) => {
      const { judge, library } = hearing;
      const start = performance.now();
      hearing.hear = await open(hearing);
      if (!judge.isReference) await hearing.hear(casesOf(library, mistakes));
      console.log(`  ${library.name}, ${judge.name}: ${((performance.now() - start) / 1000).toFixed(0)} s`);
    },
  );
  // These take one case at a time, so that the lanes end together.
  const singles = hearings
    .filter(({ judge }) => judge.isQuickToPrepare)
    .flatMap((hearing) => casesOf(hearing.library, mistakes).map((each) => [hearing, each]));
  await inLanes(settings.lanes, singles, async ([hearing, each]) => (await open(hearing))([each]));

  const untold = mistakes.filter((mistake) => !isTold(mistake));
  const references = hearings.filter(({ judge }) => judge.isReference);
  await inLanes(settings.lanes, references, ({ hear, library }) => hear(casesOf(library, untold)));
  return mistakes;
}

export const isTold = ({ verdicts }) => [...verdicts.values()].some(({ isCaught }) => isCaught);

const sourceOf = ({ name, source }) => readFileSync(join(REPOSITORY, "node_modules", name, source), "utf8");

async function inLanes(count, items, work) {
  const queue = items.values();
  const lane = async () => {
    for (const item of queue) await work(item);
  };
  await Promise.all(Array.from({ length: count }, lane));
}
