// Puts each mistake before each judge.
import { readFileSync, writeFileSync } from "node:fs";
import { availableParallelism } from "node:os";
import { join } from "node:path";
import { REPOSITORY } from "../support.mjs";
import { JUDGES, projectOf } from "./judges.mjs";
import { chosenMistakes } from "./mistakes.mjs";

/** Gives every mistake with its `library`, and `caught`, a map from the name of each judge that saw it to its answer. */
export async function trial(libraries, settings) {
  const originals = new Map(
    libraries.map((each) => [each, readFileSync(join(REPOSITORY, "node_modules", each.name, each.source), "utf8")]),
  );
  const mistakes = libraries.flatMap((library) =>
    chosenMistakes(originals.get(library), settings).map((mistake) => ({ ...mistake, library, caught: new Map() })),
  );
  const hearings = JUDGES.flatMap((judge) =>
    libraries.filter(judge.appliesTo ?? (() => true)).map((library) => ({ judge, library, root: projectOf(library) })),
  );

  const hear = async ({ judge, library, root, passes }, cases) => {
    const passesWith = (text) => {
      writeFileSync(join(root, library.source), text);
      return passes();
    };
    for (const mistake of cases.filter((each) => each.library === library)) {
      mistake.caught.set(judge.name, !(await passesWith(mistake.text)));
    }
    // A judge that fails everything would seem the best.
    if (!(await passesWith(originals.get(library)))) throw new Error(`${library.name} fails "${judge.name}" unchanged`);
  };

  await onAllCores(hearings, async (hearing) => {
    hearing.passes = await hearing.judge.prepare(hearing.root, hearing.library, settings);
    if (!hearing.judge.isReference) await hear(hearing, mistakes);
  });
  const missed = mistakes.filter((mistake) => !isTold(mistake));
  const references = hearings.filter(({ judge }) => judge.isReference);
  await onAllCores(references, (hearing) => hear(hearing, missed));
  return mistakes;
}

export const isTold = ({ caught }) => [...caught.values()].includes(true);

async function onAllCores(items, work) {
  const queue = items.values();
  const lane = async () => {
    for (const item of queue) await work(item);
  };
  await Promise.all(Array.from({ length: availableParallelism() }, lane));
}
